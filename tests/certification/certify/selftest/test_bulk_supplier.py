"""The supplier that deals on arrays, for any game."""

import numpy as np
import pytest

from certification.audit.history.audit import Options
from certification.certify.selftest.bulk import BulkSupplier, Crowd
from certification.certify.selftest.dealer import Dealer, filled
from certification.certify.selftest.planted import audited
from certification.core.family import layout_of
from certification.core.interface.rounds import NO_CARD
from game.cards import parse_cards
from specs.loader import bundled_specs
from tests.support import spec


@pytest.mark.slow
@pytest.mark.parametrize("game", bundled_specs(), ids=lambda game: game.id)
def test_an_audit_finds_every_round_legal_and_rightly_paid(game):
    supplier = BulkSupplier(game, "every game", crowd=Crowd(careless=0.5))
    result = audited(supplier, game, 400, Options(solve=False))
    verdicts = {finding.id: finding.verdict for finding in result.grouped_findings()}
    assert (result.summary.rounds, verdicts["history.rounds"]) == (400, "pass")


def test_a_card_is_drawn_as_often_as_the_deck_has_copies_of_it_left():
    (ace,), (king,) = parse_cards("As"), parse_cards("Kd")
    rows = np.tile(np.array([ace, NO_CARD, NO_CARD, NO_CARD], np.int8), (30_000, 1))
    cards = filled(rows, (ace, king, ace, ace), np.random.default_rng(1))
    assert (np.sort(cards) == sorted([ace, ace, ace, king])).all()
    assert (cards == king).mean(axis=0) == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3], abs=0.015)


def test_a_second_deal_can_keep_what_the_player_saw_and_chose():
    game, chance = spec("wild-five"), np.random.default_rng(1)
    dealer = Dealer(game)
    first = dealer.deal(dealer.bets(200, chance), 0.1, chance)
    second = dealer.deal_the_unseen_again(first, chance)
    assert first.agree(second, ["cards player_cards", "cards discard", "stake play"]).all()
    assert not first.agree(second, ["cards dealer_cards"]).any()
    assert all(len(set(deal)) == 12 for deal in second.deal(layout_of(game)).tolist())
