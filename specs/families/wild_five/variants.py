"""The games that differ from a Wild Five spec in one rule, as suppliers' games often do."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from specs.families.wild_five import slips
from specs.families.wild_five.rules import RuleId
from specs.family import Dial, Variant
from specs.model import DealerStep, Spec
from specs.pays import Figure, won_minor
from specs.variants import (
    CAPS,
    RANKS,
    PaidTable,
    hand_in_words,
    other_kickers,
    other_readings,
    table_dials,
    table_variants,
    with_reading,
)

_READINGS = {
    "ties": {"kickers": "All five cards are compared.", "category": "Hands of one category tie."},
    "unqualified_dealer": {
        "ante_pushes": "The Ante is returned. Play and Bonus follow the comparison.",
        "all_push": "Ante, Bonus and Play are all returned.",
    },
    "wild_7_stake": {
        "kept": "The prize is all that comes back.",
        "returned": "The stake comes back with the prize.",
    },
    "max_payout": CAPS,
    "high_singleton": {
        "stand": "With only high singletons, the dealer stands.",
        "discard": "The dealer discards his lowest singleton whatever its rank.",
    },
    "outside_straight": {
        "open_ended": "Four ranks in a row, from 2-3-4-5 to T-J-Q-K.",
        "any_four": "Also A-2-3-4 and J-Q-K-A.",
    },
}
_RULES = {"bonus": RuleId.BONUS, "wild_5": RuleId.WILD_5, "wild_7": RuleId.WILD_7}
_STEPS = {
    "stand": "standing",
    "discard_singleton": "discarding a singleton",
    "keep_flush_draw": "keeping four to a flush",
    "keep_straight_draw": "keeping four to a straight",
}
_QUALIFIERS = ("high_card", "pair", "two_pair", "three_of_a_kind", "straight")
_RISING = (*_QUALIFIERS, "flush", "full_house", "four_of_a_kind", "straight_flush")
_IF_UNQUALIFIED = {
    "tie,tie,tie": ("pushes", 1),
    "win,tie,loss": ("follows the hands", 1),
    "win,tie,tie": ("wins with the better hand and otherwise pushes", 1),
    "tie,tie,loss": ("loses with the worse hand and otherwise pushes", 1),
    "win,win,win": ("wins whatever the hands", 2),
    "loss,loss,loss": ("loses whatever the hands", 2),
}
"""What a wager may do against a dealer who does not qualify, with the size of that change."""


def variants(spec: Spec) -> Iterator[Variant]:
    yield from other_readings(spec, _READINGS)
    yield from _of_the_dealer(spec)
    yield from _qualifying_ranks(spec)
    yield from _against_the_unqualified(spec)
    yield from _other_orders(spec)
    for variant in other_kickers(spec, hand_size=5):
        if variant.value != "none":  # The reading `ties` says that.
            yield variant
    yield from table_variants(spec, _tables(spec))


def dials(spec: Spec) -> Iterator[Dial]:
    return table_dials(spec, _tables(spec))


def _tables(spec: Spec) -> Iterator[PaidTable]:
    def prize(figure: Figure) -> str:
        return spec.currency.format(won_minor(figure, spec.currency.minor_per_unit))

    for name in spec.pay_tables:
        wager = name.replace("_", " ").capitalize()
        yield PaidTable(
            id=name,
            payer=wager,
            wager=wager,
            rule=_RULES.get(name, RuleId.WIN),
            pay_in_words=prize if name == "wild_7" else "{} to 1".format,
            returns_the_stake=name == "wild_5",
            takes_fractions=False,
        )


def _of_the_dealer(spec: Spec) -> Iterator[Variant]:
    dealer = spec.dealer
    assert dealer, "the schema gives this family one"
    for category in _QUALIFIERS:
        if category != dealer.qualifies_with:
            changed = replace(spec, dealer=replace(dealer, qualifies_with=category))
            needs = "any hand" if category == "high_card" else hand_in_words(category)
            says = (
                f"The dealer qualifies with {needs}, where the rules ask for"
                f" {hand_in_words(dealer.qualifies_with)}."
            )
            yield Variant("dealer.qualifies_with", category, changed, says, RuleId.QUALIFY)
    for place, step in enumerate(dealer.way):
        before, after = dealer.way[:place], dealer.way[place + 1 :]
        ways = [(key, x, (*before, y, *after), words) for key, x, y, words in _other_steps(step)]
        if before or after:
            words = f"leaves out the step of {_in_words(step)}"
            ways.append(("step", "none", (*before, *after), words))
        if after:
            words = f"puts {_in_words(after[0])} before {_in_words(step)}"
            ways.append(("after", after[0].rule, (*before, after[0], step, *after[1:]), words))
        for key, value, way, words in ways:
            changed = replace(spec, dealer=replace(dealer, way=way))
            size = 1 if key in ("step", "after") else 2
            says = f"The dealer {words}."
            yield Variant(f"{step.rule}.{key}", value, changed, says, step.rule, size=size)


def _qualifying_ranks(spec: Spec) -> Iterator[Variant]:
    assert spec.dealer, "the schema gives this family one"
    written = f"where the rules ask for {hand_in_words(spec.dealer.qualifies_with)}."
    # No five cards without a pair have a top card under a seven.
    for category, ranks, words in (
        ("high_card", RANKS[6:], "{} high"),
        ("pair", RANKS[1:], "a pair of {}s"),
    ):
        other = replace(spec, dealer=replace(spec.dealer, qualifies_with=category))
        for rank in ranks:
            number = str(RANKS.index(rank) + 2)
            changed = with_reading(other, slips.QUALIFYING_RANK, number, RuleId.QUALIFY)
            hand = words.format(rank.replace("T", "10"))
            says, value = (
                f"The dealer qualifies with {hand} or better, {written}",
                f"{category}:{rank}",
            )
            yield Variant("dealer.qualifies_with", value, changed, says, RuleId.QUALIFY, size=2)


def _against_the_unqualified(spec: Spec) -> Iterator[Variant]:
    all_push = spec.readings["unqualified_dealer"].value == "all_push"
    for wager in ("ante", "play", "bonus"):
        written = "tie,tie,tie" if all_push or wager == "ante" else "win,tie,loss"
        for results, (does, size) in _IF_UNQUALIFIED.items():
            if results != written:
                text, rule = wager.capitalize(), RuleId.QUALIFY
                changed = with_reading(spec, slips.UNQUALIFIED, f"{wager}:{results}", rule)
                says = (
                    f"{text} {does} when the dealer does not qualify, where the rules say that it"
                    f" {_IF_UNQUALIFIED[written][0]}."
                )
                yield Variant(f"{wager}.unqualified", results, changed, says, rule, text, size)


def _other_orders(spec: Spec) -> Iterator[Variant]:
    for lower, higher in pairwise(_RISING):
        changed = with_reading(spec, slips.OUTRANKED, higher, "ranking.order")
        says = f"{hand_in_words(lower).capitalize()} ranks above {hand_in_words(higher)}."
        yield Variant(slips.OUTRANKED, higher, changed, says, "ranking.order")


def _other_steps(step: DealerStep) -> Iterator[tuple[str, str, DealerStep, str]]:
    for rank in RANKS[1:] if step.below else ():
        if rank != step.below:
            words = f"discards a singleton only below {rank}, where the rules say {step.below}"
            yield "below", rank, replace(step, below=rank), words
    for category in step.categories if step.categories[1:] else ():
        others = tuple(x for x in step.categories if x != category)
        words = f"passes over the step of {_STEPS[step.action]} with {hand_in_words(category)}"
        yield "without", category, replace(step, categories=others), words


def _in_words(step: DealerStep) -> str:
    hands = ", ".join(map(hand_in_words, step.categories))
    return f"{_STEPS[step.action]} with {hands}" if hands else _STEPS[step.action]
