"""Histories of live tables that must not pass."""

import numpy as np

from certification.core.interface.rounds import CARDS
from tests.certification.audit.fairness import exports
from tests.certification.audit.fairness.clocks import without
from tests.certification.audit.fairness.live_tables import LiveTables, live_rounds
from tests.planting import planted

GAME = "three-card-poker"


@planted("history.shared_cards")
def one_player_who_is_shown_another_dealers_hand():
    rounds = live_rounds(GAME, 200, "planted", LiveTables(own_seats=False))
    cards = rounds.cards("dealer_cards").copy()
    cards[1] = np.setdiff1d(range(52), rounds.deal(exports.dealer_of(GAME).layout)[1])[:3]
    return exports.judged(GAME, rounds.having({CARDS + "dealer_cards": cards})).findings


@planted("history.deal_id", verdict="inconclusive")
def a_live_table_with_no_deal_ids():
    rounds = live_rounds(GAME, 200, "planted", LiveTables(own_seats=True))
    return exports.judged(GAME, without("deal_id", rounds)).findings
