"""Histories that the checks of adaptation, repeats, near misses and thinning must not pass."""

import numpy as np

from certification.audit.fairness.assessment import Timing
from certification.certify.selftest.bulk import Rig
from certification.certify.selftest.cheats import StartsAgainFromItsSeed
from certification.core.interface.rounds import BY, Names
from certification.families.video_poker import planted as video_poker
from tests.benchmarks.fairness.rigs import RIGS
from tests.certification.audit.fairness import exports
from tests.certification.audit.history.support import audit_findings, dealt_by, honest, without
from tests.planting import planted


@planted("history.adaptation")
def a_player_who_seldom_wins():
    rounds = exports.dealt("deuces-wild", 3_000, rig=Rig(lambda x: x.won and x.player < 5))
    return exports.judged("deuces-wild", rounds).findings


@planted("history.unseen")
def players_who_see_the_dealers_first_card():
    rig = RIGS["all players know the dealer's first card"]
    rounds = rig.deal("three-card-poker", 1_100, "planted", 1).rounds
    return exports.judged("three-card-poker", rounds).findings


@planted("history.last_round")
def a_deck_that_is_not_shuffled_between_a_players_rounds():
    rounds = RIGS["no shuffle, each player"].deal("three-card-poker", 1_100, "planted", 1).rounds
    return exports.judged("three-card-poker", rounds).findings


@planted("history.leads", verdict="inconclusive")
def a_column_that_reflects_the_results():
    rounds = exports.dealt("deuces-wild", 1_100)
    tiers = Names.of(np.where(rounds.paid_minor > 0, "gold", "tin").tolist())
    return exports.judged("deuces-wild", rounds.having({BY + "tier": tiers})).findings


@planted("history.adaptation.sequence", "history.order", verdict="not_assessed")
def sorted_cards_in_no_known_order():
    rounds = exports.no_order(exports.sorted_cards(exports.dealt("deuces-wild", 1_100)))
    return exports.judged("deuces-wild", rounds).findings


@planted("history.adaptation.pause", verdict="not_assessed")
def rounds_that_are_said_to_be_timed_at_their_end():
    rounds = exports.dealt("deuces-wild", 1_100)
    return exports.judged("deuces-wild", rounds, timing=Timing(timed_at="end")).findings


@planted("history.adaptation.players", verdict="not_assessed")
def players_who_are_named_only_when_paid():
    rounds = exports.names_of_payouts(exports.dealt("deuces-wild", 1_100))
    return exports.judged("deuces-wild", rounds).findings


@planted("history.repeats")
def a_seed_that_is_used_again():
    return audit_findings("deuces-wild", dealt_by(StartsAgainFromItsSeed, "deuces-wild", 1_200))


@planted("history.near_misses")
def losers_that_are_made_to_look_close():
    return audit_findings("deuces-wild", dealt_by(video_poker.Teases, "deuces-wild"))


@planted("history.thinned")
def winners_that_are_cut_down():
    return audit_findings("deuces-wild", dealt_by(video_poker.ThinsWinners, "deuces-wild"))


@planted("history.side_bets")
def a_side_bet_that_hardly_wins():
    rig = Rig(lambda x: x.first_deals.outcome("wild_5_back_minor")[x.number] > 0)
    header, *rows = exports.supplier_of("wild-five", "planted", rig).history(2_000)
    return audit_findings("wild-five", [dict(zip(header, row, strict=True)) for row in rows])


@planted("history.voids.rare")
def a_dealt_royal_that_is_voided():
    rows = honest("jacks-or-better")
    rows[9] |= {"dealt": "Ts Js Qs Ks As", "held": "", "final": "", "status": "void"}
    return audit_findings("jacks-or-better", rows)


@planted("history.columns", verdict="not_assessed")
def an_export_with_no_players():
    return audit_findings("jacks-or-better", without(honest("jacks-or-better"), "player"))


@planted("history.forced", verdict="not_assessed")
def rounds_that_the_export_calls_forced():
    rows = [row | {"forced": "yes"} for row in honest("jacks-or-better", 30)]
    others = [row | {"forced": "no"} for row in honest("jacks-or-better")[30:]]
    return audit_findings("jacks-or-better", rows + others)
