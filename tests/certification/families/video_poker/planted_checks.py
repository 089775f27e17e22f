"""Games and histories that video poker's own checks must not pass."""

from certification.families.video_poker.planted import KeepsWildsAndPairs, SharesOneDeck
from game.families.video_poker.model import Draw
from rng.keys import double_use
from specs.loader import spec_from_document
from specs.standard import load_standard
from tests.certification.audit.history.support import audit_findings, dealt_by
from tests.certification.certify.checks.support import found_by, game_of
from tests.planting import planted
from tests.support import restated, spec


def with_assumed(check, *limits):
    document = spec("deuces-wild-amended").document()
    for limit in limits:
        document["limits"][limit]["basis"] = "assumed"
    return found_by(game_of(spec_from_document(document, "edited")), check)


@planted("rtp.double")
def a_tie_that_loses():
    return found_by(game_of(restated("deuces-wild", {"double_tie": "lose"})), "rtp.double")


@planted("rules.double_limit")
def no_word_of_any_limit_on_the_double():
    return with_assumed("rules.double_limit", "double_count_max", "double_win_max_minor")


@planted("rules.jackpot_stated")
def no_word_of_what_feeds_the_jackpot():
    return with_assumed("rules.jackpot_stated", "jackpot_contribution_basis_points")


@planted("rules.jackpot_reset")
def a_reset_to_the_floor_after_a_part_of_the_jackpot_is_won():
    losing = restated("deuces-wild", {"jackpot_reset": "to_floor"})
    return found_by(game_of(losing), "rules.jackpot_reset")


@planted("rtp.falls")
def a_large_jackpot_that_many_hands_must_share():
    shared = restated("deuces-wild-amended", {"jackpot_floor_minor": 4_000_000})
    return found_by(game_of(shared, standard=load_standard("new-jersey")), "rtp.falls")


class DrawsNoDeuces(KeepsWildsAndPairs):
    def shuffle(self, use, pool, count):
        if isinstance(self.moves[-1], Draw):
            pool = tuple(card for card in pool if card.rank != 2)
        return super().shuffle(use, pool, count)


class ShowsTheHighestCard(KeepsWildsAndPairs):
    def shuffle(self, use, pool, count):
        cards = super().shuffle(use, pool, count)
        return tuple(sorted(cards, reverse=True)) if use >= double_use(1) else cards


@planted("history.draws", "history.return")
def draws_with_no_wild_card():
    return audit_findings("deuces-wild", dealt_by(DrawsNoDeuces, "deuces-wild"))


@planted("history.double")
def a_double_that_cannot_be_won():
    return audit_findings("deuces-wild", dealt_by(ShowsTheHighestCard, "deuces-wild"))


@planted("history.independence")
def hands_that_draw_from_one_deck():
    return audit_findings("deuces-wild", dealt_by(SharesOneDeck, "deuces-wild", 1_200))
