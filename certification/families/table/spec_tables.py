"""The key `game` of a spec in words, so that a person can hold it against the rule sheet."""

from collections.abc import Iterator, Sequence

from certification.core.wording import counted, in_words, listed
from certification.report.table import Table
from specs.families.table.vocabulary import (
    Action,
    ByTable,
    DecisionEntry,
    Ranking,
    TableGame,
    Threshold,
    WagerEntry,
    game_of,
)
from specs.model import Spec

_ACTIONS = {"win": "wins 1 to 1", "push": "pushes", "lose": "loses"}
_STAKES = {"ante": "One ante", "raise": "A raise", "side": "A side bet"}
_HOLDERS = {
    "player": "the player's cards",
    "dealer": "the dealer's cards",
    "community": "the community cards",
}
_ACE_LOW = {
    "lowest": "An ace is also low, in the lowest straight.",
    "second": "An ace is also low, in the second highest straight.",
    "highest": "An ace is also low, in the highest straight.",
    "never": "An ace is never low.",
}


def game_tables(spec: Spec) -> list[Table]:
    game = game_of(spec)
    rankings = [[name, _ranking(ranking)] for name, ranking in game.rankings.items()]
    wagers = [[x.text, _stake(game, x), " ".join(_settled(game, x))] for x in game.wagers]
    return [
        Table("A round", ("Step", "What happens"), list(_round(game))),
        Table("Rankings", ("Ranking", "Hands, best first"), rankings),
        Table("Wagers", ("Wager", "Stake", "How it is settled"), wagers),
    ]


def _round(game: TableGame) -> Iterator[list[str]]:
    packets = (
        f"{counted(x.count, 'card')} to the {x.to}" + (f" ({x.name})" if x.name else "")
        for x in game.deal
    )
    yield ["The deal", f"In this order: {listed(packets)}."]
    offered = set()
    for decision in game.decisions:
        words = [f"Turned: {_cards(decision.sees)}."] if decision.sees else []
        if decision.raise_:
            if decision.raise_.wager in offered:
                words.append(f"Passed over if {_text(game, decision.raise_.wager)} is placed.")
            offered.add(decision.raise_.wager)
        yield [in_words(decision.id), " ".join([*words, *_choices(game, decision)])]
    if game.places("dealer"):
        needs = game.dealer_qualifies_with
        qualifies = f"qualifies with {_threshold(needs)}" if needs else "always qualifies"
        yield ["The showdown", f"By the ranking {game.ranking}. The dealer {qualifies}."]


def _choices(game: TableGame, decision: DecisionEntry) -> Iterator[str]:
    if not (offer := decision.raise_):
        yield f"The player takes back {_text(game, decision.take_back)}, or leaves it."
        return
    wager = _text(game, offer.wager)
    yield f"The player {decision.otherwise}s, or bets {_times(offer.times)} the ante on {wager}."
    for need in offer.needs:
        yield f"{_times(need.times)} needs {_threshold(need.hand)}."


def _ranking(ranking: Ranking) -> str:
    order = ", ".join(in_words(category).lower() for category in ranking.order)
    has_straights = {"straight", "straight_flush"}.intersection(ranking.order)
    ace = f" {_ACE_LOW[ranking.ace_low_straight]}" if has_straights else ""
    return f"Of {ranking.size} cards: {order}.{ace}"


def _stake(game: TableGame, wager: WagerEntry) -> str:
    return f"That of {_text(game, wager.rides_on)}" if wager.rides_on else _STAKES[wager.stake]


def _settled(game: TableGame, wager: WagerEntry) -> Iterator[str]:
    cases: dict[str, Action | ByTable | None] = {"It": wager.pays}
    if showdown := wager.showdown:
        unqualified = None if showdown.unqualified == "compare" else showdown.unqualified
        cases = {
            "On a win it": showdown.win,
            "On a tie it": showdown.tie,
            "On a loss it": showdown.loss,
            "If the dealer does not qualify it": unqualified,
            "But on a tie with an unqualified dealer it": showdown.unqualified_tie,
            "But on a loss to an unqualified dealer it": showdown.unqualified_loss,
        }
    for case, payoff in cases.items():
        if payoff:
            yield f"{case} {_payoff(wager, payoff)}."
    if any(isinstance(payoff, ByTable) for payoff in cases.values()):
        cards = wager.cards or [x for x in ("player", "community") if game.places(x)]
        yield f"Its hand is made from {_cards(cards)}, ranked by {wager.ranking or game.ranking}."
        if wager.prizes == "fixed":
            yield "Its pays are fixed sums."
        if not wager.stake_returned:
            yield "A line's pay takes in the stake."
    if any(decision.otherwise == "fold" for decision in game.decisions):
        yield "It stands after a fold." if wager.on_fold == "stands" else "A fold forfeits it."


def _payoff(wager: WagerEntry, payoff: Action | ByTable) -> str:
    if isinstance(payoff, ByTable):
        return f"is paid by the table {payoff.table}, or else {_payoff(wager, payoff.otherwise)}"
    return "pays nothing" if wager.rides_on and payoff != "win" else _ACTIONS[payoff]


def _threshold(threshold: Threshold) -> str:
    ranks = f" ({'-'.join(threshold.at_least)})" if threshold.at_least else ""
    return f"{in_words(threshold.category).lower()}{ranks} or better"


def _cards(names: Sequence[str]) -> str:
    return listed(_HOLDERS.get(name, f"the packet {name}") for name in names)


def _times(multiples: Sequence[int]) -> str:
    *lower, highest = (f"{times}x" for times in sorted(multiples))
    return f"{', '.join(lower)} or {highest}" if lower else highest


def _text(game: TableGame, wager: str) -> str:
    return next(each.text for each in game.wagers if each.id == wager)
