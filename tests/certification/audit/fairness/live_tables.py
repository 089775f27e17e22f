"""Honest live tables, at which the rows of one deal share cards."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.certify.selftest.bulk import as_audited
from certification.certify.selftest.dealer import filled
from certification.core.interface.rounds import NO_CARD, Names
from tests.certification.audit.fairness import plays
from tests.certification.audit.fairness.casino import Habits, shown
from tests.certification.audit.fairness.stakes import Stakes

_TABLES, _SECONDS_A_DEAL, _SEATS_TAKEN, _VOIDS = 3, 45, 0.6, 0.003


class LiveTables(NamedTuple):
    own_seats: bool
    """Whether each player has first cards of her own. If not, all bet on one hand."""
    shows_folds: bool = True
    seconds_apart: int = 0
    """The most by which the times of one deal's rows differ."""


def live_rounds(game, count, seed, tables):
    """The players double after a loss, so those who lost together also raise together."""
    dealer, chance = plays.dealer_of(game), plays.generator(seed)
    habits = Habits(side_bets=True, large_bets=0.02, shows_folds=tables.shows_folds)
    seats = 7 if tables.own_seats else 15
    taken = np.cumsum(chance.geometric(_SEATS_TAKEN, count)) - 1
    deal, seat = np.divmod(taken, seats)
    turn, table = np.divmod(deal, _TABLES)
    players = table * seats + seat

    stakes = Stakes(dealer, count, habits, chance)
    cards = _cards(dealer.layout, deal, seat * tables.own_seats, chance)
    deals = dealer.play(stakes.bets, cards, plays.CARELESS, chance)
    levels, bets = [0] * (_TABLES * seats), []
    margins = plays.Returns.of(dealer, deals).margin.tolist()
    for number, player in enumerate(players.tolist()):
        bets.append(stakes.of(number, levels[player]))
        levels[player] = 0 if margins[number] > 0 else min(levels[player] + 1, stakes.levels - 1)
    antes_minor, sides_minor = (np.array(x, np.int64) for x in zip(*bets, strict=True))
    settled = shown(dealer, deals.having(stakes.side_columns(sides_minor)), antes_minor, habits)

    seconds = turn * _SECONDS_A_DEAL + table * _SECONDS_A_DEAL // _TABLES
    seconds += chance.integers(tables.seconds_apart + 1, size=count)
    void = (chance.random(deal[-1] + 1) < _VOIDS)[deal]
    origins = {
        "table": Names(table.astype(np.int32), [f"T{x}" for x in range(_TABLES)]),
        "deal_id": pa.array(deal).cast(pa.large_string()),
    }
    return as_audited(settled, players, seconds, void).having(origins)


def _cards(layout, deal, hand, chance):
    """The first hand lies in its usual places, and the others follow the rest of the deal."""
    own, usual = list(layout.holders[0].places), layout.cards_dealt
    blank = np.full((deal[-1] + 1, usual + hand.max() * len(own)), NO_CARD, np.int8)
    places = np.tile(np.arange(usual), (hand.max() + 1, 1))
    places[1:, own] = np.arange(usual, blank.shape[1]).reshape(-1, len(own))
    return filled(blank, layout.deck, chance)[deal[:, None], places[hand]]
