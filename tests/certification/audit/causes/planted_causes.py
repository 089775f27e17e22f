"""Histories with a cause that must be told."""

from certification.audit.history.audit import Options, audit
from tests.certification.audit.causes.test_card_order import HOLDEM, sorted_export
from tests.certification.audit.causes.test_causes import GAME, SAMPLES, WINNINGS
from tests.certification.audit.history.support import audit_findings
from tests.planting import planted
from tests.support import spec


@planted("history.explanation")
def an_ante_that_pushes():
    return audit(spec(GAME), [SAMPLES / "ante-pushes.csv"], Options()).findings()


@planted("history.mapping", verdict="inconclusive")
def winnings_in_place_of_all_that_was_paid():
    return audit(spec("let-it-ride"), [WINNINGS], Options()).findings()


@planted("history.card_order", verdict="inconclusive")
def a_board_that_the_export_has_sorted():
    return audit_findings(HOLDEM, sorted_export())
