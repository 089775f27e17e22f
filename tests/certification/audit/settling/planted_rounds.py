"""Histories that the checks which every family shares must not pass."""

from certification.certify.selftest.supplier import Supplier
from tests.certification.audit.history.support import audit_findings, dealt_by, honest
from tests.certification.audit.settling.test_rounds import DEUCES, ROYAL, WILD_FIVE
from tests.planting import planted


def of_one_round(**changes):
    return audit_findings("deuces-wild", [DEUCES | changes])


def numbered(*round_ids):
    return audit_findings("wild-five", [WILD_FIVE | {"round_id": x} for x in round_ids])


@planted("history.rounds", "history.unreadable", verdict="inconclusive")
def no_round_that_can_be_read():
    return of_one_round(paid="?")


@planted("history.stake")
def a_price_that_is_not_offered():
    return of_one_round(price="0.30", win="1.50", paid="3")


@planted("history.move")
def a_held_card_that_was_not_dealt():
    return of_one_round(held="9c 9d 9h 7d")


@planted("history.card")
def a_card_dealt_twice():
    return of_one_round(dealt="9c 9d 9h 4s 4s")


@planted("history.win")
def a_win_that_is_short():
    return of_one_round(win="2.00")


@planted("history.paid")
def a_tied_double_that_loses():
    return of_one_round(doubles="5c>5d", paid="0")


@planted("history.refund")
def a_void_that_keeps_the_stake():
    return of_one_round(status="void", paid="0")


@planted("history.meter")
def a_meter_below_its_floor():
    return of_one_round(jackpot_meter="3999.99")


@planted("history.awards", verdict="not_assessed")
def a_jackpot_with_no_meter():
    return of_one_round(**ROYAL, jackpot_meter="", win="", paid="512.34")


@planted("history.coverage", verdict="not_assessed")
def too_few_rounds_to_exercise_the_rules():
    return of_one_round()


@planted("history.repeated_id")
def a_round_given_twice():
    return numbered(1, 2, 2, 3)


@planted("history.rounded_ids", verdict="inconclusive")
def ids_that_a_spreadsheet_has_rounded():
    return numbered(*["1.23457E+17"] * 4)


@planted("history.gap")
def a_round_left_out():
    return numbered(1, 2, 4, 5)


class DealsNoTwoOfClubs(Supplier):
    def shuffle(self, use, pool, count):
        return super().shuffle(use, tuple(card for card in pool if card.name != "2c"), count)


class VoidsHalfOfAllWins(Supplier):
    def voids(self, staked_minor, paid_minor):
        return paid_minor > staked_minor and self.chance.random() < 0.5


@planted("history.deal")
def a_card_that_is_never_dealt():
    return audit_findings("wild-five", dealt_by(DealsNoTwoOfClubs, "wild-five"))


@planted("history.voids")
def voids_that_fall_on_wins():
    return audit_findings("wild-five", dealt_by(VoidsHalfOfAllWins, "wild-five", 1_400))


@planted("history.periods", "history.voids.unplayed", verdict="not_assessed")
def a_round_with_no_time_and_a_void_with_no_cards():
    rows = honest("deuces-wild", 1_100)
    next(row for row in rows if row["status"] == "complete")["time"] = ""
    next(row for row in rows if row["status"] == "void").update(held="", final="", doubles="")
    return audit_findings("deuces-wild", rows)


@planted("history.cases", verdict="inconclusive")
def one_forced_deal_of_all_that_were_sent():
    return of_one_round(round_id="sheet-example", forced="yes")
