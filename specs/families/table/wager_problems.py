"""What can be wrong with a table game's wagers and pay tables."""

from collections.abc import Iterator

from specs.errors import Problem
from specs.families.table.play_problems import (
    card_names,
    ranks_in,
    repeated,
    size_problems,
    unknown,
)
from specs.families.table.rules import MAIN, TableRules, TableWager
from specs.families.table.vocabulary import ByTable, Ranking, TableGame, WagerEntry
from specs.model import Condition, PayLine, Spec
from specs.pays import exact_pay

_TAKEN_NAMES = (
    MAIN,
    *("step", "funds", "quick_replay"),
    *("player_cards", "dealer_cards", "community", "round_id", "paid", "staked", "currency"),
    *("balance_before", "balance_after", "player", "time", "game", "void"),
)
"""A wager's id names its stake's rule, and its column in a history."""


def wager_problems(spec: Spec, game: TableGame) -> Iterator[Problem]:
    yield from repeated([wager.id for wager in game.wagers], "$.game.wagers", "id")
    if not any(wager.stake == "ante" for wager in game.wagers):
        message = 'No wager has "stake": "ante", and the raises are multiples of it.'
        yield Problem("wager", "$.game.wagers", message, "Add one.")
    used = set()
    for index, wager in enumerate(game.wagers):
        path = f"$.game.wagers[{index}]"
        yield from _stake_problems(game, wager, path)
        yield from _hand_problems(game, wager, path)
        yield from _showdown_problems(spec, game, wager, index)
        for key, way in _tables_of(wager).items():
            used.add(way.table)
            yield from unknown("pay table", way.table, spec.pay_tables, f"{path}.{key}.table")
    for table in spec.pay_tables:
        if table not in used:
            message, mend = "No wager is paid by this table.", "Name it in a wager, or remove it."
            yield Problem("wager", f"$.pay_tables.{table}", message, mend)


def _tables_of(wager: WagerEntry) -> dict[str, ByTable]:
    ways: dict[str, object] = {"pays": wager.pays}
    if showdown := wager.showdown:
        ways |= {f"showdown.{key}": getattr(showdown, key) for key in showdown.__struct_fields__}
    return {key: way for key, way in ways.items() if isinstance(way, ByTable)}


def _stake_problems(game: TableGame, wager: WagerEntry, path: str) -> Iterator[Problem]:
    if wager.id in _TAKEN_NAMES or (wager.id == "ante" and wager.stake != "ante"):
        message = f"{wager.id} already has another meaning."
        yield Problem("duplicate_id", f"{path}.id", message, "Rename it.")
    raised = [decision.raise_.wager for decision in game.decisions if decision.raise_]
    if wager.stake == "raise" and wager.id not in raised:
        yield Problem("wager", path, f"No decision raises {wager.id}.", "Add one, or remove it.")
    if wager.stake == "bonus":
        hosts = [each.id for each in game.wagers if each.stake in ("ante", "raise")]
        yield from unknown("ante or raise", wager.rides_on, hosts, f"{path}.rides_on")
    elif wager.rides_on:
        message = "Only a bonus rides on another wager."
        yield Problem("wager", f"{path}.rides_on", message, 'Remove it, or use "stake": "bonus".')
    # Any other bet would return more or less alone than the maths gives for it.
    is_apart = wager.stake == "side" and wager.on_fold == "stands" and not wager.showdown
    if not wager.needs_ante and not is_apart:
        message = "Only a side bet that has pays, and stands on a fold, can be played with no ante."
        yield Problem("wager", f"{path}.needs_ante", message, "Remove it.")


def _hand_problems(game: TableGame, wager: WagerEntry, path: str) -> Iterator[Problem]:
    name = wager.ranking or game.ranking
    found = list(unknown("ranking", name, game.rankings, f"{path}.ranking"))
    for place, cards in enumerate(wager.cards):
        found += unknown("cards named", cards, card_names(game), f"{path}.cards[{place}]")
    count = len(game.places(*(wager.cards or ("player", "community"))))
    yield from found or size_problems(f"The hand of {wager.id}", count, game.rankings[name], path)


def _showdown_problems(
    spec: Spec, game: TableGame, wager: WagerEntry, index: int
) -> Iterator[Problem]:
    path = f"$.game.wagers[{index}]"
    if (wager.showdown is None) == (wager.pays is None):
        message = "A wager is settled either by the showdown or by its own cards."
        yield Problem("wager", path, message, "Give it showdown or pays, and not both.")
    elif wager.showdown and not game.places("dealer"):
        message = "The dealer gets no cards, so there is no showdown."
        yield Problem("wager", f"{path}.showdown", message, "Use pays.")
    elif wager.showdown:
        written = [key for key in spec.game["wagers"][index]["showdown"] if "unqualified" in key]
        if game.dealer_qualifies_with and "unqualified" not in written:
            message = "Say what this wager does when the dealer does not qualify."
            mend = "Use win, push, lose, a table, or compare if that makes no difference."
            yield Problem("wager", f"{path}.showdown.unqualified", message, mend)
        elif written and not game.dealer_qualifies_with:
            message, mend = "The dealer always qualifies.", "Remove it, or say what he needs."
            yield Problem("wager", f"{path}.showdown.{written[0]}", message, mend)


def line_problems(rules: TableRules) -> Iterator[Problem]:
    rankings: dict[str, Ranking] = {}
    for wager in rules.wagers.values():
        for table, lines in wager.tables.items():
            path = f"$.pay_tables.{table}"
            if rankings.setdefault(table, wager.hand.ranking) != wager.hand.ranking:
                message = "Wagers with different rankings share this table."
                yield Problem("pay_line", path, message, "Give each its own.")
            yield from _royal_problems(wager, table, path)
            for index, line in enumerate(lines):
                yield from _line_problems(rules, wager, line, f"{path}[{index}]")


def _royal_problems(wager: TableWager, table: str, path: str) -> Iterator[Problem]:
    """Where the royal flush is a category of its own, a line for straight flushes leaves it out."""
    whens = [line.when for line in wager.tables[table]]
    categories = {when.category for when in whens}
    is_paid = categories & {"royal_flush", None} or any(when.or_better for when in whens)
    # A table that pays only a beaten hand has no need of the best one.
    can_win = table in (wager.payoffs["win"].table, wager.payoffs["unqualified_win"].table)
    is_apart = "royal_flush" in wager.hand.ranking.order
    if is_apart and can_win and "straight_flush" in categories and not is_paid:
        message = "This table pays a straight flush, and a royal flush would hit no line."
        mend = 'Add a line for it, or give the straight flush "or_better": true.'
        yield Problem("pay_line", path, message, mend)


def _line_problems(
    rules: TableRules, wager: TableWager, line: PayLine, path: str
) -> Iterator[Problem]:
    yield from _condition_problems(line.when, wager.hand.ranking, f"{path}.when")
    if line.when.dealer:
        here, places = f"{path}.when.dealer", set(wager.hand.places)
        yield from _condition_problems(line.when.dealer, wager.hand.ranking, here)
        his = rules.places["dealer"]
        if wager.stake != "side" or not his or places.intersection(his):
            message = "Only a side bet on cards that are not the dealer's can also ask about his."
            yield Problem("pay_line", here, message, "Remove it.")
        elif hand := wager.dealer_hand:
            yield from size_problems("The dealer's hand", len(hand.places), hand.ranking, here)
    prize_minor = exact_pay(line.pay) * rules.currency.minor_per_unit
    if wager.fixed_prizes and prize_minor.denominator != 1:
        message = f"A prize of {line.pay} has a part of the minor unit."
        yield Problem("pay_line", f"{path}.pay", message, "Give a sum that can be paid.")


def _condition_problems(when: Condition, ranking: Ranking, path: str) -> Iterator[Problem]:
    if when.category is None:
        if when.ranks or when.kickers or when.or_better:
            yield Problem("pay_line", f"{path}.category", "The other keys need this.", "Add it.")
        return
    yield from unknown(
        "category in this ranking:", when.category, ranking.order, f"{path}.category"
    )
    if when.kickers and ranks_in(when.category, ranking.size) < 2:
        message = f"A {when.category} of {ranking.size} cards has no second rank."
        yield Problem("pay_line", f"{path}.kickers", message, "Remove it.")
