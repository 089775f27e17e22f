"""The games that differ from a table game's spec in one rule, as suppliers' games often do."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from specs.families.table.play_problems import RUNS, ranking_problems, ranks_in
from specs.families.table.rules import RuleId, TableRules, TableWager
from specs.families.table.vocabulary import Ranking, Threshold, game_of
from specs.families.table.wager_variants import wager_variants
from specs.family import Dial, Variant
from specs.model import Spec
from specs.pays import ROUNDINGS, Figure, won_minor
from specs.variants import (
    CAPS,
    RANKS,
    PaidTable,
    hand_in_words,
    other_kickers,
    other_readings,
    table_dials,
    table_variants,
)

_ACE_LOW = {
    "never": "is not taken for a straight",
    "lowest": "is taken for the lowest straight",
    "second": "is taken for the second highest straight",
    "highest": "is taken for the highest straight",
}
_OF_FIVE_CARDS = (
    *("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight"),
    *("three_of_a_kind", "two_pair", "pair", "high_card"),
)


def variants(spec: Spec) -> Iterator[Variant]:
    game = game_of(spec)
    yield from other_readings(spec, {"rounding": ROUNDINGS, "max_payout": CAPS})
    yield from wager_variants(spec)
    yield from _qualifiers(spec)
    yield from _rankings(spec)
    if game.places("dealer"):
        yield from other_kickers(spec, game.rankings[game.ranking].size)
    yield from table_variants(spec, _tables(spec))


def dials(spec: Spec) -> Iterator[Dial]:
    return table_dials(spec, _tables(spec))


def _tables(spec: Spec) -> Iterator[PaidTable]:
    wagers = TableRules.of(spec).wagers.values()
    for name in spec.pay_tables:
        if not (paid := [wager for wager in wagers if name in wager.tables]):
            continue
        first, is_shared = paid[0], len(paid) > 1
        yield PaidTable(
            id=name,
            payer=f"The {name.replace('_', ' ')} table" if is_shared else first.text,
            wager="" if is_shared else first.text,
            rule="pay.one_line" if is_shared else first.rule,
            pay_in_words=partial(_pay_in_words, spec, first),
            returns_the_stake=first.stake != "bonus" and first.stake_returned,
            takes_fractions=not first.fixed_prizes,
        )


def _pay_in_words(spec: Spec, wager: TableWager, figure: Figure) -> str:
    if wager.fixed_prizes:
        return spec.currency.format(won_minor(figure, spec.currency.minor_per_unit))
    word = "to" if wager.stake_returned else "for"
    return f"{figure}{'' if ':' in str(figure) else ':1'}".replace(":", f" {word} ")


def _qualifiers(spec: Spec) -> Iterator[Variant]:
    game = game_of(spec)
    if not (needs := game.dealer_qualifies_with):
        return
    written = f"where the rules ask for {needs.in_words()}."
    always = {key: value for key, value in spec.game.items() if key != "dealer_qualifies_with"}
    says = f"The dealer always qualifies, {written}"
    yield Variant("dealer_qualifies_with", "none", replace(spec, game=always), says, RuleId.QUALIFY)
    for other in _thresholds(game.rankings[game.ranking], needs):
        threshold = {"category": other.category, "at_least": list(other.at_least)}
        yield Variant(
            "dealer_qualifies_with",
            ":".join(filter(None, [other.category, "-".join(other.at_least)])),
            replace(spec, game=spec.game | {"dealer_qualifies_with": threshold}),
            f"The dealer qualifies with {other.in_words()} or better, {written}",
            RuleId.QUALIFY,
            size=1 if _is_near(other, needs) else 2,
        )


def _thresholds(ranking: Ranking, needs: Threshold) -> Iterator[Threshold]:
    rising = ranking.order[::-1]
    leading: list[tuple[str, tuple[str, ...]]] = []
    for category in rising[: rising.index(needs.category) + 2]:
        # No hand of three cards or more has a top card under a five.
        lowest = 3 if category == "high_card" else 1
        if category != "high_card":
            leading.append((category, ()))
        if category in ("high_card", "pair", needs.category):
            leading += [(category, (rank,)) for rank in RANKS[lowest:]]
    if ranks_in("high_card", ranking.size) > 1:
        leading.append(("high_card", ("A", "K")))
    if len(needs.at_least) > 1:
        kept = needs.at_least[:-1]
        leading += [(needs.category, (*kept, x)) for x in RANKS[: RANKS.index(kept[-1])]]
    for category, ranks in dict.fromkeys(leading):
        if (other := Threshold(category=category, at_least=ranks)) != needs:
            yield other


def _is_near(other: Threshold, needs: Threshold) -> bool:
    """With a rank left out, or one off."""
    if not other.at_least or other.at_least == needs.at_least[:-1]:
        return True
    if (other.category, other.at_least[:-1]) != (needs.category, needs.at_least[:-1]):
        return False
    last = needs.at_least[-1] if needs.at_least else RANKS[0]
    return abs(RANKS.index(other.at_least[-1]) - RANKS.index(last)) == 1


def _rankings(spec: Spec) -> Iterator[Variant]:
    game = game_of(spec)
    used = dict.fromkeys([game.ranking, *(x.ranking for x in game.wagers if x.ranking)])
    with_runs = [name for name in used if set(RUNS) & set(game.rankings[name].order)]
    for way, words in _ACE_LOW.items():
        others = [name for name in with_runs if game.rankings[name].ace_low_straight != way]
        for names in [*([name] for name in others), *([others] if others[1:] else [])]:
            runs = ("-".join(["A", *RANKS[: game.rankings[x].size - 1]]) for x in names)
            yield Variant(
                f"rankings.{names[0] + '.' if len(names) == 1 else ''}ace_low_straight",
                way,
                _with_rankings(spec, names, {"ace_low_straight": way}),
                f"{' or '.join(dict.fromkeys(runs))} {words}.",
                "ranking.ace",
                size=len(names),
            )
    for name in used:
        for order, says, size in _other_orders(game.rankings[name]):
            changed = _with_rankings(spec, [name], {"order": order})
            if not any(ranking_problems(game_of(changed))):
                value, rule = ", ".join(order), "ranking.order"
                yield Variant(f"rankings.{name}.order", value, changed, says, rule, size=size)


def _other_orders(ranking: Ranking) -> Iterator[tuple[list[str], str, int]]:
    for higher, lower in pairwise(ranking.order):
        order = [{higher: lower, lower: higher}.get(x, x) for x in ranking.order]
        says = f"{hand_in_words(lower).capitalize()} ranks above {hand_in_words(higher)}"
        yield order, f"{says} among hands of {ranking.size} cards.", 1
    usual = sorted(ranking.order, key=_OF_FIVE_CARDS.index)
    if sum(x != y for x, y in zip(usual, ranking.order, strict=True)) > 2:
        yield usual, "The categories rank as they do in ordinary five-card poker.", 1


def _with_rankings(spec: Spec, names: list[str], changes: dict[str, Any]) -> Spec:
    rankings = spec.game["rankings"]
    changed = rankings | {name: rankings[name] | changes for name in names}
    return replace(spec, game=spec.game | {"rankings": changed})
