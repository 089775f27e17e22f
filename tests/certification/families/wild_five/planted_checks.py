"""Games and histories that Wild Five's own checks must not pass."""

from msgspec.structs import replace

from certification.certify.selftest.supplier import Supplier
from tests.certification.audit.history.support import audit_findings, dealt_by
from tests.certification.audit.settling.test_rounds import WILD_FIVE
from tests.certification.certify.checks.support import found_by, game_of
from tests.planting import planted
from tests.support import spec


@planted("rules.cap")
def a_maximum_that_the_sheet_does_not_disclose():
    game = spec("wild-five")
    cap = replace(game.limits["max_payout_minor"], basis="assumed")
    hidden = replace(game, limits=game.limits | {"max_payout_minor": cap})
    return found_by(game_of(hidden), "rules.cap")


@planted("history.dealer_discard")
def a_dealer_who_keeps_his_lowest_card():
    return audit_findings("wild-five", [WILD_FIVE | {"dealer_discard": "6s"}])


class GivesTheDealerTheHighCards(Supplier):
    """The player's five are fair. Of the other seven, the two lowest go to the community."""

    def shuffle(self, use, pool, count):
        cards = super().shuffle(use, pool, count)
        return (*cards[:5], *sorted(cards[5:], reverse=True))


@planted("history.dealer", "history.community")
def cards_sorted_between_the_dealer_and_the_community():
    return audit_findings("wild-five", dealt_by(GivesTheDealerTheHighCards, "wild-five"))
