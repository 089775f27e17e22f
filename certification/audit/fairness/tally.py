"""One pass over a history in its order of play, which sums all that a family says of each stage."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from certification.audit.fairness.cards import CardCounts
from certification.audit.fairness.endings import DealWorth, ending_events, endings_of
from certification.audit.fairness.events import Counted, EventCounts, Residuals
from certification.audit.fairness.factors import Factor, of_covariate
from certification.audit.fairness.repeats import Fingerprints
from certification.audit.fairness.returns import Returns
from certification.audit.fairness.sequence import PlayOrder
from certification.audit.fairness.weights import FACTORS
from certification.core.interface.odds import Array, Covariate, Draw, NullModel, Stage, trials_of
from certification.core.interface.rounds import UNNAMED, Rounds
from certification.core.workers import Workers
from certification.ingest.times import NO_TIME

ROUND = "round"
_ROUNDS_AT_A_TIME = 8_192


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
        self, model: NullModel, rounds: Rounds, order: PlayOrder, only_deals: bool, workers: Workers
    ) -> None:
        self._model, rows = model, order.rows
        bets = model.bets(rounds)
        self.bets = [
            of_covariate(x._replace(values=x.values[rows]), FACTORS["choice" if at else "stake"])
            for at, x in enumerate(bets)
        ]
        self.own_currency = rounds.currency.codes[rows] == UNNAMED
        first_cards = model.first_cards(rounds)[rows]
        times = rounds.time[rows] if order.timed else np.full(len(rows), NO_TIME)
        self.returns = Returns(self.stake, times, self.own_currency)
        del times  # What follows needs the memory.
        self.fingerprints = Fingerprints(first_cards, model.deck_size)
        self.counts: dict[str, EventCounts] = {}
        self.cards: dict[str, CardCounts] = {}
        self.paying: set[str] = set()
        """The stages that have money on them."""
        self.amounts = Amounts(*(np.zeros(len(rows), np.float32) for _ in Amounts._fields))
        self._pieces: dict[str, list[Residuals]] = defaultdict(list)
        self._covariates: dict[str, list[list[Covariate]]] = defaultdict(list)
        self._deals = np.zeros(len(rows), np.int16)

        def later_odds(first: int) -> tuple[list[Stage], list[Draw]]:
            if only_deals or first >= len(rows):
                return [], []
            some = rounds[rows[first : first + _ROUNDS_AT_A_TIME]]
            return list(model.stages(some)), list(model.draws(some))

        later = later_odds(0)
        for first in range(0, len(rows), _ROUNDS_AT_A_TIME):
            end = first + _ROUNDS_AT_A_TIME
            # A second thread works out the odds of the next rounds while these are summed. More
            # would cost memory, since one thread cannot use what another has freed.
            with workers.begun(later_odds, [end], threads=True) as coming:
                self._add_deals(first_cards[first:end], first)
                self._add_later(*later, first)
                (later,) = coming()

        self.stages = {name: _joined(self._pieces.pop(name)) for name in list(self._pieces)}
        self.covariates = {
            name: _as_factors(self._covariates.pop(name)) for name in list(self._covariates)
        }
        if ROUND in self.stages:
            worth = DealWorth(model.deals.chances, self._deals, model.strata(rounds)[rows])
            self._value_deals(worth, bets[0].values[rows].clip(1))

    @property
    def stake(self) -> Factor:
        return self.bets[0]

    @cached_property
    def win_moments(self) -> Array:
        """By round: the moments of the event that it was won."""
        return self.stages[ROUND].only(slice(None), 0).moments()[:, 0]

    def _add_deals(self, cards: Array, first: int) -> None:
        deal = self._model.deals.stage(cards)
        self._deals[first : first + len(cards)] = deal.ended
        self._add_stage(deal, first)
        self._add_draw(Draw("deal", deal.rows, cards[:, :0], cards), first)

    def _add_later(self, stages: list[Stage], draws: list[Draw], first: int) -> None:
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
        name, rows, trials = stage.outcomes.id, first + stage.rows, trials_of(stage)
        if name not in self.counts:
            self.counts[name] = EventCounts(stage.outcomes, self.stake.levels)
        counted = self.counts[name].add(stage, trials, self.stake.codes[rows])
        surplus = None
        if money := stage.money:
            self.paying.add(name)
            expected = self.returns.add(stage, rows, trials, decides or bool(money.wager))
            surplus = ((money.returned_minor - expected) * self.own_currency[rows]).astype("f4")
            if not money.wager:
                np.add.at(self.amounts.staked_minor, rows, money.staked_minor.astype("f4"))
                np.add.at(self.amounts.returned_minor, rows, money.returned_minor.astype("f4"))
                np.add.at(self.amounts.expected_minor, rows, expected.astype("f4"))
        rows = rows.astype(np.int32)
        self._pieces[name].append(Residuals(name, self.counts[name].chief, rows, counted, surplus))
        self._covariates[name].append([_narrowed(covariate) for covariate in stage.covariates])
        if decides:
            endings = endings_of(self._model, stage, trials)
            self._pieces[ROUND].append(
                Residuals(ROUND, ending_events(self._model), rows, endings, None)
            )

    def _add_draw(self, draw: Draw, first: int) -> None:
        rows, trials = first + draw.rows, trials_of(draw)
        if draw.id not in self.cards:
            deck_size = draw.own_deck_size or self._model.deck_size
            self.cards[draw.id] = CardCounts(deck_size, self.stake.levels)
        counts, hashes = self.cards[draw.id].add(draw, trials, self.stake.codes[rows])
        if draw.is_from_the_dealt_deck:
            self.fingerprints.add(draw, rows, trials, counts, hashes)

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
        deal_term = worth.deal_term(endings.counted.chances)
        self.stages["deal"] = replace(deal, surplus_minor=of_deal)
        self.stages[ROUND] = replace(endings, surplus_minor=of_round, deal_term=deal_term)
        usual_wins[:] = worth.usual(endings.counted.chances[:, 0])


def _narrowed(covariate: Covariate) -> Covariate:
    """A covariate is kept for every round, and most fit in a byte."""
    values = covariate.values
    fits = values.dtype.kind in "iu" and values.min() >= 0 and values.max() <= 127
    return covariate._replace(values=values.astype(np.int8)) if fits else covariate


def _joined(pieces: list[Residuals]) -> Residuals:
    first, rows = pieces[0], np.concatenate([piece.rows for piece in pieces])
    counted = Counted(*map(np.concatenate, zip(*(x.counted for x in pieces), strict=True)))
    sums = [piece.surplus_minor for piece in pieces if piece.surplus_minor is not None]
    return Residuals(first.id, first.events, rows, counted, np.concatenate(sums) if sums else None)


def _as_factors(pieces: list[list[Covariate]]) -> list[Factor]:
    return [
        of_covariate(
            each[0]._replace(values=np.concatenate([x.values for x in each])), FACTORS["choice"]
        )
        for each in zip(*pieces, strict=True)
    ]
