"""One pass over a history in its order of play, which sums all that a family says of each stage."""

from collections import defaultdict
from concurrent.futures import Executor
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certification.histories.fairness.cards import CardCounts
from certification.histories.fairness.dealing import Choice, Dealing, Draw, Stage, trials_of
from certification.histories.fairness.endings import DealWorth, ending_events, endings_of
from certification.histories.fairness.events import Counted, EventCounts, Residuals
from certification.histories.fairness.factors import Factor, of_choice
from certification.histories.fairness.repeats import Fingerprints
from certification.histories.fairness.returns import Returns
from certification.histories.fairness.sequence import PlayOrder
from certification.ingest.times import NO_TIME
from certification.rounds import UNNAMED, Rounds
from rng.battery.tails import Array

ROUND = "round"
_ROUNDS_AT_A_TIME = 8_192
_STAKE_WEIGHT, _BET_WEIGHT = 3, 2


class Amounts(NamedTuple):
    """Of each round, without the wagers that have bands of their own."""

    staked_minor: Array
    returned_minor: Array
    expected_minor: Array
    usual_wins: Array
    """Its chance of a win before its deal."""


class ResidualTally:
    """Everything here that has a value for each round is in the order of play."""

    def __init__(
        self, dealing: Dealing, rounds: Rounds, order: PlayOrder, only_deals: bool, pool: Executor
    ) -> None:
        self._dealing, rows = dealing, order.rows
        bets = dealing.bets(rounds)
        self.bets = [
            of_choice(x._replace(values=x.values[rows]), _BET_WEIGHT if at else _STAKE_WEIGHT)
            for at, x in enumerate(bets)
        ]
        times = rounds.time[rows] if order.timed else np.full(len(rows), NO_TIME)
        self.own_currency = rounds.currency.codes[rows] == UNNAMED
        first_cards = dealing.first_cards(rounds)[rows]
        self.returns = Returns(self.stake, times, self.own_currency)
        del times
        self.fingerprints = Fingerprints(first_cards, dealing.deck_size)
        self.counts: dict[str, EventCounts] = {}
        self.cards: dict[str, CardCounts] = {}
        self.paying: set[str] = set()
        """The stages that have money on them."""
        self.amounts = Amounts(*(np.zeros(len(rows), np.float32) for _ in Amounts._fields))
        self._pieces: dict[str, list[Residuals]] = defaultdict(list)
        self._choices: dict[str, list[list[Choice]]] = defaultdict(list)
        self._deals = np.zeros(len(rows), np.int16)

        def described(first: int) -> tuple[list[Stage], list[Draw]]:
            if only_deals or first >= len(rows):
                return [], []
            some = rounds[rows[first : first + _ROUNDS_AT_A_TIME]]
            return list(dealing.stages(some)), list(dealing.draws(some))

        coming = pool.submit(described, 0)
        for first in range(0, len(rows), _ROUNDS_AT_A_TIME):
            # The family works out the odds of the next rounds while these are summed.
            rest, coming = coming.result(), pool.submit(described, first + _ROUNDS_AT_A_TIME)
            some = slice(first, first + _ROUNDS_AT_A_TIME)
            cards = first_cards[some]
            deal = dealing.deal(cards)
            self._deals[some] = deal.ended
            self._add_stage(deal, first)
            self._add_draw(Draw("deal", deal.rows, cards[:, :0], cards), first)
            self._add_rest(*rest, first)

        self.stages = {name: _joined(self._pieces.pop(name)) for name in list(self._pieces)}
        self.choices = {name: _as_factors(self._choices.pop(name)) for name in list(self._choices)}
        if ROUND in self.stages:
            worth = DealWorth(deal.chances[0], self._deals, dealing.kinds(rounds)[rows])
            self._value_deals(worth, bets[0].values[rows].clip(1))

    @property
    def stake(self) -> Factor:
        return self.bets[0]

    @cached_property
    def win_moments(self) -> Array:
        """Of each round's being a win."""
        return self.stages[ROUND].only(slice(None), 0).moments()[:, 0]

    def _add_rest(self, stages: list[Stage], draws: list[Draw], first: int) -> None:
        decided = False
        for stage in stages:
            if not len(stage.rows):
                continue
            decides = bool(stage.money and not stage.money.wager and not decided)
            self._add_stage(stage, first, decides)
            decided |= decides
        for draw in draws:
            if len(draw.rows):
                self._add_draw(draw, first)

    def _add_stage(self, stage: Stage, first: int, decides: bool = False) -> None:
        name, rows, times = stage.outcomes.id, first + stage.rows, trials_of(stage)
        if name not in self.counts:
            self.counts[name] = EventCounts(stage.outcomes, self.stake.levels)
        counted = self.counts[name].add(stage, times, self.stake.codes[rows])
        surplus = None
        if money := stage.money:
            self.paying.add(name)
            expected = self.returns.add(stage, rows, times, decides or bool(money.wager))
            surplus = ((money.returned_minor - expected) * self.own_currency[rows]).astype("f4")
            if not money.wager:
                np.add.at(self.amounts.staked_minor, rows, money.staked_minor.astype("f4"))
                np.add.at(self.amounts.returned_minor, rows, money.returned_minor.astype("f4"))
                np.add.at(self.amounts.expected_minor, rows, expected.astype("f4"))
        rows = rows.astype(np.int32)
        self._pieces[name].append(Residuals(name, self.counts[name].chief, rows, counted, surplus))
        self._choices[name].append([_narrowed(choice) for choice in stage.choices])
        if decides:
            endings = endings_of(self._dealing, stage, times)
            self._pieces[ROUND].append(
                Residuals(ROUND, ending_events(self._dealing), rows, endings, None)
            )

    def _add_draw(self, draw: Draw, first: int) -> None:
        rows, times = first + draw.rows, trials_of(draw)
        if draw.id not in self.cards:
            deck_size = draw.own_deck_size or self._dealing.deck_size
            self.cards[draw.id] = CardCounts(deck_size, self.stake.levels)
        counts, hashes = self.cards[draw.id].add(draw, times, self.stake.codes[rows])
        if draw.is_from_the_dealt_deck:
            self.fingerprints.add(draw, rows, times, counts, hashes)

    def _value_deals(self, worth: DealWorth, stakes: Array) -> None:
        """Add what the first cards did for each round to what its later stages did."""
        endings, deal = self.stages[ROUND], self.stages["deal"]
        staked, returned, expected, usual_wins = self.amounts
        surplus = worth.above_usual((expected - staked) / stakes)
        surplus *= stakes
        surplus *= self.own_currency
        of_deal = surplus.astype("f4")
        surplus += (returned - expected) * self.own_currency
        of_round = surplus.astype("f4")
        head_start = worth.head_start(endings.counted.chances)
        self.stages["deal"] = Residuals("deal", deal.events, deal.rows, deal.counted, of_deal)
        self.stages[ROUND] = Residuals(
            ROUND, endings.events, endings.rows, endings.counted, of_round, head_start
        )
        usual_wins[:] = worth.usual(endings.counted.chances[:, 0])


def _narrowed(choice: Choice) -> Choice:
    """Most choices fit a byte, and are kept for every round."""
    values = choice.values
    fits = values.dtype.kind in "iu" and values.min() >= 0 and values.max() <= 127
    return choice._replace(values=values.astype(np.int8)) if fits else choice


def _joined(pieces: list[Residuals]) -> Residuals:
    first, rows = pieces[0], np.concatenate([piece.rows for piece in pieces])
    counted = Counted(*map(np.concatenate, zip(*(x.counted for x in pieces), strict=True)))
    sums = [piece.surplus_minor for piece in pieces if piece.surplus_minor is not None]
    return Residuals(first.id, first.events, rows, counted, np.concatenate(sums) if sums else None)


def _as_factors(pieces: list[list[Choice]]) -> list[Factor]:
    return [
        of_choice(each[0]._replace(values=np.concatenate([x.values for x in each])), _BET_WEIGHT)
        for each in zip(*pieces, strict=True)
    ]
