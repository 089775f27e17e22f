"""The odds that the fairness tests are given: honest histories fit them, and cheats do not."""

import numpy as np
import pytest

from certification.certify.selftest.bulk import BulkSupplier, Crowd, Rig
from certification.core.interface.rounds import CARDS, NO_CARD
from certification.core.interface.solve_options import SolveOptions
from certification.families.table.odds import null_model
from specs.families.table.rules import TableRules
from tests.certification.audit.fairness.exports import failed, judged
from tests.certification.families.table.small_games import LISTED, small_game
from tests.table_games import BUNDLED, table_game

NO_VOIDS = Crowd(voids=0)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*BUNDLED, "texas-holdem-bonus", "oddities", *LISTED])
def test_an_honest_history_fits_the_odds_of_every_stage(name):
    spec = small_game(name) if name in LISTED else table_game(name)
    rounds = BulkSupplier(spec, "stages", crowd=NO_VOIDS).rounds(20_000)
    stages = list(null_model(spec, SolveOptions()).stages(rounds))
    for stage in stages:
        chances = np.broadcast_to(stage.chances, (len(stage.rows), len(stage.outcomes.lines)))
        assert chances.sum(axis=1) == pytest.approx(1)
        assert chances[np.arange(len(chances)), stage.ended].all()
        excess = np.bincount(stage.ended, minlength=chances.shape[1]) - chances.sum(axis=0)
        assert (excess**2 <= 4.5**2 * (1 + (chances * (1 - chances)).sum(axis=0))).all()
        if money := stage.money:
            paid = money.amounts_minor[np.arange(len(chances)), stage.ended]
            assert paid.tolist() == money.returned_minor.tolist()
    assert len(stages[0].rows) == len(rounds)
    assert not stages[0].money.wager

    fairness = judged(spec, rounds)
    assert failed(fairness) == []
    assert {x.id: x.verdict for x in fairness.findings}["history.return"] == "pass"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("three-card-poker", "dealer"),
        ("ultimate-texas-holdem", "dealer"),
        ("ultimate-texas-holdem", "community"),
        ("mississippi-stud", "community"),
    ],
)
def test_a_supplier_that_deals_the_unseen_cards_again_after_a_win_is_caught(name, question):
    spec, rig = table_game(name), Rig(lambda moment: 0.3 * moment.won, keeps_first_cards=True)
    rounds = BulkSupplier(spec, "cheat", rig).rounds(30_000)
    assert question in failed(judged(spec, rounds))


def test_an_export_that_drops_the_board_of_a_folded_hand_is_not_accused():
    spec = table_game("casino-holdem")
    rounds = BulkSupplier(spec, "dropped").rounds(10_000)
    (side_bet,) = TableRules.of(spec).side_bets
    is_dropped = rounds.outcome("folded") & (rounds.stakes(side_bet.id) == 0)
    columns = {}
    for column in ("dealer_cards", "community"):
        cards = rounds.cards(column)
        columns[CARDS + column] = np.where(is_dropped[:, None], np.int8(NO_CARD), cards)
    dropped = rounds.having(columns)
    assert failed(judged(spec, dropped)) == []


@pytest.mark.slow
def test_folds_between_the_cards_do_not_pass_for_repeated_rounds():
    spec = table_game("mississippi-stud")
    rounds = BulkSupplier(spec, "repeats").rounds(400_000)
    assert failed(judged(spec, rounds)) == []
