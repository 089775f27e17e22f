"""The rules of a table game, as the engine and the maths read them.

A round takes `cards_dealt` cards from one shuffle. A card is known by its place among them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Self, get_args

from specs.families.table.vocabulary import (
    HOLDERS,
    Action,
    ByTable,
    DecisionEntry,
    Holder,
    Ranking,
    TableGame,
    Threshold,
    WagerEntry,
    game_of,
)
from specs.kickers import KICKERS
from specs.model import Currency, PayLine, Spec, one_copy_of
from specs.pays import Rounding
from specs.settings import values_of

MAIN = "main"
"""Every wager but the side bets, taken together."""

Places = tuple[int, ...]
Result = Literal["win", "tie", "loss", "unqualified_win", "unqualified_tie", "unqualified_loss"]
"""How the player's hand stands against the dealer's. With no dealer it is always a win."""
RESULTS: tuple[Result, ...] = get_args(Result)


class RuleId(StrEnum):
    """The rules that the engine cites, beside one for each decision, wager and side stake."""

    DECK = "deck.cards"
    ORDER = "round.order"
    ANTE = "stakes.ante"
    STEP = "stakes.step"
    FUNDS = "stakes.funds"
    FOLD = "play.fold"
    QUALIFY = "dealer.qualify"
    MAX_PAYOUT = "payout.maximum"


@dataclass(frozen=True)
class Hand:
    """The best hand that the cards in these places make."""

    places: Places
    ranking: Ranking


@dataclass(frozen=True)
class Payoff:
    """The first of `lines` that the wager's hand hits is paid. If none is, `otherwise` applies."""

    otherwise: Action
    table: str = ""
    lines: tuple[PayLine, ...] = ()


@dataclass(frozen=True)
class TableWager:
    id: str
    text: str
    stake: Literal["ante", "raise", "side", "bonus"]
    """One ante before the deal, a decision's raise, an optional side bet, or none of its own."""
    rides_on: str
    """For a bonus: the wager whose stake it is paid on. It pays winnings, and returns nothing."""
    hand: Hand
    dealer_hand: Hand | None
    """What a line's `when.dealer` is judged on: the same, with his cards for the player's."""
    payoffs: dict[Result, Payoff]
    stands_on_fold: bool
    """If so, it is settled as though she had not folded. If not, a fold loses it."""
    fixed_prizes: bool
    """Its lines pay so many whole units of the currency, whatever the stake."""
    stake_returned: bool
    """Whether the stake comes back beside what a line pays. With a win or a push it always does."""
    needs_ante: bool
    """If not, it is a side bet that may be played alone, in a round that has no decision."""
    min_minor: int
    max_minor: int
    """The limits of a side bet, and 0 for the rest."""

    @property
    def rule(self) -> str:
        return f"wager.{self.id}"

    @property
    def stake_rule(self) -> str:
        return f"stakes.{self.id}"

    @property
    def on_showdown(self) -> bool:
        return len(set(self.payoffs.values())) > 1

    @property
    def tables(self) -> dict[str, tuple[PayLine, ...]]:
        return {payoff.table: payoff.lines for payoff in self.payoffs.values() if payoff.table}


@dataclass(frozen=True)
class Decision:
    """Raise `wager` or decline to, or else take `wager` back or leave it.

    A raise is passed over if an earlier decision has already placed its wager.
    """

    id: str
    seen: Places
    """All that is face up by now."""
    wager: str
    takes_back: bool
    raises: dict[int, Threshold | None]
    """By multiple of the ante, rising: what the seen part of her hand must reach for it."""
    otherwise: Literal["fold", "check"]

    @property
    def rule(self) -> str:
        return f"decision.{self.id}"


@dataclass(frozen=True)
class TableRules:
    currency: Currency
    places: dict[Holder, Places]
    """Each holder's cards, which are turned in this order."""
    player_hand: Hand
    dealer_hand: Hand | None
    qualifies_with: Threshold | None
    decisions: tuple[Decision, ...]
    wagers: dict[str, TableWager]
    stake_step_minor: int
    ante_min_minor: int
    ante_max_minor: int
    max_payout: Literal["per_round", "per_wager", "none"]
    max_payout_minor: int
    """It caps winnings: each wager's, or their sum. Stakes that come back are not counted."""
    rounding: Rounding
    """Of each wager's winnings."""
    kickers: str = ""
    """A wrong way to compare hands, while it is tried as the cause of wrong rounds."""

    @classmethod
    def of(cls, spec: Spec) -> Self:
        game, values = game_of(spec), values_of(spec)
        ranking = game.rankings[game.ranking]
        has_dealer = bool(game.places("dealer"))
        return cls(
            currency=spec.currency,
            places={holder: game.places(holder) for holder in HOLDERS},
            player_hand=Hand(game.places("player", "community"), ranking),
            dealer_hand=Hand(game.places("dealer", "community"), ranking) if has_dealer else None,
            qualifies_with=game.dealer_qualifies_with,
            decisions=tuple(_decision(game, entry) for entry in game.decisions),
            wagers={entry.id: _wager(spec, game, entry) for entry in game.wagers},
            stake_step_minor=values["stake_step_minor"],
            ante_min_minor=values["ante_min_minor"],
            ante_max_minor=values["ante_max_minor"],
            max_payout=values.get("max_payout", "none"),
            max_payout_minor=values.get("max_payout_minor", 0),
            rounding=values.get("rounding", "down"),
            kickers=values.get(KICKERS, ""),
        )

    @property
    def cards_dealt(self) -> int:
        return sum(map(len, self.places.values()))

    def decision(self, name: str) -> Decision:
        return next(decision for decision in self.decisions if decision.id == name)

    @property
    def results(self) -> tuple[Result, ...]:
        """Those that this game has."""
        if self.dealer_hand is None:
            return ("win",)
        return RESULTS if self.qualifies_with else RESULTS[:3]

    @property
    def antes(self) -> list[TableWager]:
        return self._staked_as("ante")

    @property
    def base_wager(self) -> TableWager:
        """The first ante that cannot be taken back, from which a history gives the ante."""
        loose = [decision.wager for decision in self.decisions if decision.takes_back]
        return next(wager for wager in self.antes if wager.id not in loose)

    @property
    def side_bets(self) -> list[TableWager]:
        return self._staked_as("side")

    @property
    def bets_played_alone(self) -> list[TableWager]:
        """The side bets that need no ante."""
        return [wager for wager in self.wagers.values() if not wager.needs_ante]

    @property
    def main_wagers(self) -> list[TableWager]:
        return self._staked_as("ante", "raise", "bonus")

    @property
    def staked_wagers(self) -> list[TableWager]:
        return self._staked_as("ante", "raise", "side")

    def _staked_as(self, *stakes: str) -> list[TableWager]:
        return [wager for wager in self.wagers.values() if wager.stake in stakes]


def _decision(game: TableGame, entry: DecisionEntry) -> Decision:
    so_far = game.decisions[: game.decisions.index(entry) + 1]
    seen = game.places(*(name for decision in so_far for name in decision.sees))
    if entry.raise_ is None:
        return Decision(entry.id, seen, entry.take_back, True, {}, "check")
    needs = {times: need.hand for need in entry.raise_.needs for times in need.times}
    raises = {times: needs.get(times) for times in sorted(entry.raise_.times)}
    return Decision(entry.id, seen, entry.raise_.wager, False, raises, entry.otherwise)


def _wager(spec: Spec, game: TableGame, entry: WagerEntry) -> TableWager:
    places = game.places(*(entry.cards or ("player", "community")))
    ranking = game.rankings[entry.ranking or game.ranking]
    payoffs = {result: _payoff(spec, way) for result, way in _ways(entry)}
    dealer_hand = None
    if any(line.when.dealer for payoff in payoffs.values() for line in payoff.lines):
        shared = set(places) - set(game.places("player"))
        dealer_hand = Hand(tuple(sorted(shared.union(game.places("dealer")))), ranking)
    values = values_of(spec) if entry.stake == "side" else {}
    return TableWager(
        id=entry.id,
        text=entry.text,
        stake=entry.stake,
        rides_on=entry.rides_on,
        hand=Hand(places, ranking),
        dealer_hand=dealer_hand,
        payoffs=payoffs,
        stands_on_fold=entry.on_fold == "stands",
        fixed_prizes=entry.prizes == "fixed",
        stake_returned=entry.stake_returned,
        needs_ante=entry.needs_ante,
        min_minor=values.get(f"{entry.id}_min_minor", 0),
        max_minor=values.get(f"{entry.id}_max_minor", 0),
    )


def _ways(entry: WagerEntry) -> Iterable[tuple[Result, Action | ByTable]]:
    if (showdown := entry.showdown) is None:
        assert entry.pays, "a wager has one or the other"
        return [(result, entry.pays) for result in RESULTS]
    compared = (showdown.win, showdown.tie, showdown.loss)
    win, tie, loss = compared if showdown.unqualified == "compare" else (showdown.unqualified,) * 3
    unqualified = (win, showdown.unqualified_tie or tie, showdown.unqualified_loss or loss)
    return zip(RESULTS, compared + unqualified, strict=True)


def _payoff(spec: Spec, way: Action | ByTable) -> Payoff:
    if isinstance(way, ByTable):
        return Payoff(way.otherwise, way.table, one_copy_of(spec.pay_tables[way.table]))
    return Payoff(way)
