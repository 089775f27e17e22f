import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from certification.audit.history.audit import Options, audit
from certification.audit.history.cases import cases_of
from certification.certify.selftest.bulk import BulkSupplier
from certification.certify.selftest.supplier import Supplier
from game.cards import parse_cards, show_cards
from tests.certification.audit.history.support import failures, written
from tests.certification.audit.settling.test_clearing import (
    MUTATIONS,
    agree,
    both_ways,
    kernel_alone,
)
from tests.table_games import EVEN, EVERY, completed, table_game

pytestmark = pytest.mark.slow

__all__ = ["kernel_alone"]

ULTIMATE = {
    "round_id": "1",
    "ante": "5",
    "blind": "5",
    "play": "20",
    "trips": "0",
    "player_cards": "As Kd",
    "dealer_cards": "9c 9h",
    "community": "Ah 7d 2s Jc 4h",
    "paid": "55",
}
STUD = {
    "round_id": "1",
    "ante": "5",
    "third_street": "5",
    "fourth_street": "0",
    "fifth_street": "0",
    "player_cards": "Qs 4d",
    "community": "9c",
    "paid": "0",
}
RIDE = {
    "round_id": "1",
    "bet_1": "0",
    "bet_2": "5",
    "bet_3": "5",
    "player_cards": "Ts 4d 7h",
    "community": "Tc 2d",
    "paid": "20",
}
THREE = {
    "round_id": "1",
    "ante": "5",
    "play": "0",
    "pair_plus": "1",
    "six_card_bonus": "0",
    "player_cards": "2s 2d 7h",
    "dealer_cards": "",
    "paid": "2",
}
GAME_OF = {"blind": "ultimate-texas-holdem", "third_street": "mississippi-stud"}
GAME_OF |= {"bet_1": "let-it-ride", "pair_plus": "three-card-poker"}


def audited(cardcert, honest, **changes):
    """The changed round, and then the honest one."""
    (name,) = (game for column, game in GAME_OF.items() if column in honest)
    row = {column: cell for column, cell in (honest | changes).items() if cell is not None}
    rows = [row, {column: honest.get(column, "") for column in row} | {"round_id": "2"}]
    return cardcert("audit", name, written(rows), "--forced", "--json").json


@pytest.mark.parametrize(
    ("row", "changes"),
    [
        *((row, {}) for row in (ULTIMATE, STUD, RIDE, THREE)),
        (ULTIMATE, {"blind": None, "trips": None}),
        (ULTIMATE, {"play": "10", "paid": "35"}),
        (ULTIMATE, {"play": "", "dealer_cards": "", "community": "", "paid": "0"}),
        (STUD, {"fourth_street": "", "fifth_street": "-", "community": "9c 2h 2d"}),
        (STUD, {"status": "void", "paid": "10"}),
        (RIDE, {"status": "void", "community": "", "paid": "10"}),
    ],
)
def test_an_honest_round_passes(cardcert, row, changes):
    assert audited(cardcert, row, **changes)["verdict"] == "pass"


@pytest.mark.parametrize(
    ("row", "changes", "cause", "rule"),
    [
        (ULTIMATE, {"paid": "50"}, "paid", ""),
        (ULTIMATE, {"play": "25", "paid": "65"}, "stake", "decision.preflop"),
        (ULTIMATE, {"blind": "4", "paid": "54"}, "stake", "stakes.ante"),
        (ULTIMATE, {"trips": "101"}, "stake", "stakes.trips"),
        (ULTIMATE, {"dealer_cards": "9c As"}, "card", "deck.cards"),
        (ULTIMATE, {"dealer_cards": "9c Jk"}, "card", "deck.cards"),
        (ULTIMATE, {"community": "Ah 7d 2s Jc"}, "card", "deal.order"),
        (STUD, {"fifth_street": "5"}, "stake", "play.fold"),
        (STUD, {"community": "9c 2h 2d 3d"}, "card", "deal.order"),
        (RIDE, {"paid": "25"}, "paid", ""),
        (RIDE, {"bet_2": "4", "paid": "18"}, "stake", "stakes.ante"),
        (RIDE, {"status": "void", "paid": "15"}, "refund", "malfunction.refund"),
        (THREE, {"paid": "0"}, "paid", ""),
    ],
)
def test_a_faulty_round_fails_by_its_rule(cardcert, row, changes, cause, rule):
    """A wrong total that singles out no wager names none."""
    assert failures(audited(cardcert, row, **changes)) == [("1", cause, rule)]


@pytest.mark.parametrize(
    ("row", "changes"), [(THREE, {"six_card_bonus": "1"}), (ULTIMATE, {"dealer_cards": ""})]
)
def test_a_round_without_the_cards_that_settled_it_neither_passes_nor_fails(cardcert, row, changes):
    assert audited(cardcert, row, **changes)["verdict"] == "inconclusive"


def rows_of(supplier, rounds):
    header, *cells = supplier.history(rounds)
    return [dict(zip(header, row, strict=True)) for row in cells]


@pytest.mark.parametrize("name", EVERY)
def test_the_engine_s_rounds_and_the_kernel_s_pass_both_ways(kernel_alone, name):
    game = table_game(name)
    rows = rows_of(Supplier(game, "both"), 150) + rows_of(BulkSupplier(game, "both"), 150)
    cleared, by_engine = both_ways(game, rows)
    assert not by_engine.rounds.faulty.any()
    assert by_engine.rounds.readable.all()
    assert cleared.rounds.by_engine.mean() < 0.3
    assert agree(cleared, by_engine)


@pytest.mark.parametrize("name", ["ultimate-texas-holdem", "texas-holdem-bonus", "oddities"])
def test_both_ways_agree_on_the_rare_hands_of_the_forced_deals(kernel_alone, name):
    game, cases = table_game(name), cases_of(table_game(name))
    rows = [dict(zip(cases.columns, row, strict=True)) for row in cases.rows]
    _, due = both_ways(game, [row | {"paid": "0"} for row in rows])
    assert np.all(due.rounds.played)
    paid = (str(game.currency.to_units(int(x))) for x in due.rounds.due_minor)
    cleared, by_engine = both_ways(game, [row | {"paid": next(paid)} for row in rows])
    assert cleared.rounds.by_engine.mean() < 0.5
    assert agree(cleared, by_engine)


@pytest.mark.parametrize(
    "name", ["ultimate-texas-holdem", "let-it-ride", "crazy-4-poker", "oddities"]
)
@settings(max_examples=12, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
@given(data=st.data())
def test_the_kernel_changes_no_finding_of_a_mutated_history(kernel_alone, tmp_path, name, data):
    game = table_game(name)
    rows = rows_of(BulkSupplier(game, "mutated"), 40)
    for row in rows[1::2]:
        for column in data.draw(st.lists(st.sampled_from(sorted(row)), min_size=1, max_size=2)):
            row[column] = data.draw(st.sampled_from(MUTATIONS))(data.draw, row[column])
    path = written(rows, tmp_path / "history.csv")
    cleared, by_engine = (audit(game, [path], Options(engine_only=x)) for x in (False, True))
    assert cleared.summary.screened >= 10
    assert list(cleared.findings()) == list(by_engine.findings())
    one, other = both_ways(game, rows)
    assert agree(one, other)


def test_the_deals_of_an_honest_game_pass_although_they_have_hundreds_of_classes(tmp_path):
    game = table_game("three-card-poker")
    path = written(rows_of(BulkSupplier(game, "classes"), 20_000), tmp_path / "history.csv")
    findings = audit(game, [path], Options(solve=False)).grouped_findings()
    verdicts = {finding.id: finding.verdict for finding in findings}
    assert (verdicts["history.deal"], verdicts["history.dealer"]) == ("pass", "pass")


def has_equal_ranks(row):
    hers, his = (sorted(row[column][::3]) for column in ("player_cards", "dealer_cards"))
    return hers == his


@pytest.mark.parametrize(
    ("wager", "change", "match"),
    [
        (3, {"on_fold": "lose"}, "pair_plus.on_fold=lose"),
        (4, {"stake_returned": False}, "six_card_bonus.stake_returned=false"),
        (1, {"showdown": EVEN | {"unqualified": "win"}}, "play.showdown.unqualified=win"),
        (
            0,
            {"showdown": EVEN | {"unqualified": "win", "unqualified_loss": "lose"}},
            # The two differ only in a tie with a dealer who does not qualify, and there is none.
            "ante.showdown.unqualified_loss=lose ante.showdown.unqualified=compare",
        ),
    ],
)
def test_a_game_that_differs_in_one_word_is_named(cardcert, wager, change, match):
    theirs = table_game("three-card-poker").document()
    theirs["game"]["wagers"][wager] |= change
    # About one round in 400 is played and lost to a dealer who does not qualify.
    rows = rows_of(BulkSupplier(completed(theirs), "variant"), 4_000)
    path = written([row for row in rows if not has_equal_ranks(row)])
    assert cardcert("audit", "three-card-poker", path, "--json").json["matches"] == match.split()


@pytest.mark.parametrize(
    ("name", "column", "first", "verdict"),
    [
        ("caribbean-stud", "dealer_cards", 5, "inconclusive"),
        ("let-it-ride", "community", 2, "inconclusive"),
        ("casino-holdem", "community", 3, "pass"),
    ],
)
def test_sorted_cards_accuse_nobody(tmp_path, name, column, first, verdict):
    """A flop is turned all at once, so its order is nothing to the tests."""
    rows = rows_of(BulkSupplier(table_game(name), "sorted"), 2_000)
    for row in rows:
        cards = parse_cards(row[column])
        row[column] = show_cards([*sorted(cards[:first]), *cards[first:]])
    result = audit(table_game(name), [written(rows, tmp_path / "h.csv")], Options(solve=False))
    verdicts = {finding.id: finding.verdict for finding in result.grouped_findings()}
    assert "fail" not in verdicts.values()
    assert verdicts[f"history.{column.removesuffix('_cards')}"] == verdict
