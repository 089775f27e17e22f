"""Winnings or net amounts in place of `paid`, and free bets, by the engine and by the kernel."""

from decimal import Decimal

import pytest

from certification.audit.settling.batches import RowSettler
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Row
from tests.certification.audit.history.support import audited, failures, honest, said
from tests.certification.audit.settling.test_clearing import agree, both_ways, kernel_alone
from tests.support import spec

__all__ = ["kernel_alone"]

RIDE = {"bet_1": "0", "bet_2": "5", "bet_3": "5", "player_cards": "Jc 4d 9h", "community": "Js 2c"}
THREE = {"ante": "5", "play": "5", "pair_plus": "2", "player_cards": "Ac 9d 4h"}
DRAW = {"price": "1", "dealt": "Jh Jd 4c 8s 2d", "held": "Jh Jd"}
FIVE = {"ante": "5", "wild_5": "0", "wild_7": "1", "play": "5", "discard": ""}
FIVE |= {"player_cards": "9c 9d 9h 9s 2d", "dealer_cards": "Kc Kd Qh Qs 3d", "community": "Jk 4c"}

# Each with its stakes, all that goes back, and the winnings among that, from the rule sheets.
ROUNDS = {
    "a bet taken back": ("let-it-ride", RIDE, 10, 20, 10),
    "a loss": ("let-it-ride", RIDE | {"community": "3s 2c"}, 10, 0, 0),
    "a side bet lost": ("three-card-poker", THREE | {"dealer_cards": "Kc 9s 3h"}, 12, 20, 10),
    "a push beside a win": ("three-card-poker", THREE | {"dealer_cards": "Jc 9s 3h"}, 12, 15, 5),
    "a tie": ("three-card-poker", THREE | {"dealer_cards": "Ad 9s 4s"}, 12, 10, 0),
    "a bonus on a loss": (
        "three-card-poker",
        THREE | {"player_cards": "4c 5d 6h", "dealer_cards": "7c 8s 9h", "pair_plus": "0"},
        *(10, 5, 5),
    ),
    "the price back": ("jacks-or-better", DRAW | {"final": "Jh Jd 9c 7s 3d"}, 1, 1, 0),
    "three of a kind": ("jacks-or-better", DRAW | {"final": "Jh Jd Jc 7s 3d"}, 1, 3, 2),
}
WILD = {"price": "1", "dealt": "Jh Jd 4c 8s 9d", "held": "Jh Jd"}
WILD["final"] = "Jh Jd Jc Js 3d|Jh Jd 9c 7s 3d|Jh Jd 9c 7s 4d"


def settled(name, row, **keys):
    cells = {column: str(cell) for column, cell in row.items()}
    return RowSettler(spec(name), Mapping(**keys)).settle(Row(2, {"round_id": "1"} | cells))


def causes(name, row, **keys):
    checked = settled(name, row, **keys)
    return checked.unreadable or [(fault.cause, fault.at_stake_minor) for fault in checked.faults]


def moved_by(amount):
    return {"balance_before": 100, "balance_after": 100 + amount}


@pytest.mark.parametrize(("name", "row", "stakes", "total", "won"), ROUNDS.values(), ids=ROUNDS)
def test_each_meaning_of_paid_is_held_to_the_penny(name, row, stakes, total, won):
    penny, books = Decimal("0.01"), moved_by(total - stakes)
    for paid_is, paid in (("total", total), ("winnings", won), ("net", total - stakes)):
        checked = settled(name, row | books | {"paid": paid}, paid_is=paid_is)
        assert (checked.unreadable, checked.faults, checked.paid_minor) == ("", [], total * 100)
        assert causes(name, row | {"paid": paid - penny}, paid_is=paid_is) == [("paid", -1)]
        assert causes(name, row | {"paid": paid + penny}, paid_is=paid_is) == [("paid", 1)]


def test_a_fault_is_told_in_the_file_s_terms():
    (fault,) = settled("let-it-ride", RIDE | {"paid": 9}, paid_is="winnings").faults
    assert (fault.expected, fault.found) == ("$10.00 in winnings", "$9.00")
    assert fault.due_on_each == "with their stakes: Bet 2 $10.00, Bet 3 $10.00"


def test_each_hand_s_win_holds_its_own_stake_until_a_double_is_lost():
    won = settled("deuces-wild", WILD | {"paid": 0}).due_minor // 100
    for doubles, winnings in (("", won - 1), ("5c>Kd", 2 * won - 1), ("Kd>5c", 0)):
        row = WILD | {"doubles": doubles, "paid": winnings}
        assert causes("deuces-wild", row, paid_is="winnings") == []


def test_a_prize_whose_stake_the_house_keeps_is_all_winnings():
    def left_out(reading):
        game = spec("wild-five", {"wild_7_stake": reading})
        row = Row(2, FIVE | {"round_id": "1", "paid": "0"})
        return RowSettler(game, Mapping(paid_is="winnings")).settle(row).paid_minor

    readings = spec("wild-five").readings["wild_7_stake"].options
    assert {x: left_out(x) for x in readings} == {
        x: 1_600 if x == "returned" else 1_500 for x in readings
    }


def test_only_a_balance_shows_that_stakes_came_back():
    tie = THREE | {"dealer_cards": "Ad 9s 4s", "paid": 0}
    assert settled("three-card-poker", tie, paid_is="winnings").stakes_unseen
    assert not settled("three-card-poker", tie | moved_by(-2), paid_is="winnings").stakes_unseen
    kept = causes("three-card-poker", tie | moved_by(-12), paid_is="winnings")
    assert kept == [("balance", -1_000)]


@pytest.mark.parametrize("paid_is", ["winnings", "net"])
def test_a_void_that_shows_its_stake_is_asked_about(paid_is):
    def void(paid, **keys):
        return causes(
            "let-it-ride", RIDE | {"status": "void", "paid": paid}, paid_is=paid_is, **keys
        )

    assert (void(0), void(-10), void(3)) == ([], [("refund", -1_000)], [("refund", 300)])
    assert '"void_paid_is"' in void(10)
    assert void(10, void_paid_is="total") == []
    assert void(0, void_paid_is="total") == [("refund", -1_000)]
    assert void(10, void_paid_is=paid_is) == [("refund", 1_000)]


def test_transactions_may_hold_winnings_and_a_refund_is_still_whole(cardcert):
    rows = [
        {"round_id": "1", "Type": "BET", "Amount": "10"} | RIDE,
        {"round_id": "1", "Type": "WIN", "Amount": "10"} | RIDE,
        {"round_id": "2", "Type": "BET", "Amount": "10"} | RIDE | {"player_cards": "Qc 5d 8h"},
        {"round_id": "2", "Type": "BACK", "Amount": "10"} | RIDE | {"player_cards": "Qc 5d 8h"},
    ]
    shape = {"type": "Type", "amount": "Amount", "stake": "BET", "win": "WIN", "refund": "BACK"}
    mapping = {"transactions": shape, "paid_is": "winnings"}
    assert audited(cardcert, "let-it-ride", rows, mapping=mapping).code == 0
    rows[3]["Amount"] = "0"
    result = audited(cardcert, "let-it-ride", rows, mapping=mapping).json
    assert [x[:2] for x in failures(result)] == [("2", "refund")]
    run = audited(cardcert, "let-it-ride", rows, mapping=mapping | {"paid_is": "net"})
    assert (run.code, 'cannot be "net"' in run.err) == (2, True)


def test_a_row_of_totals_adds_up_what_is_written_and_the_audit_gives_the_total(cardcert):
    lost = RIDE | {"player_cards": "Qc 5d 8h", "bet_1": "5"}
    rows = [{"round_id": "1", "paid": "10"} | RIDE, {"round_id": "2", "paid": "-15"} | lost]
    rows.append(dict.fromkeys(RIDE, "") | {"round_id": "Total", "paid": "-5"})
    result = audited(cardcert, "let-it-ride", rows, mapping={"paid_is": "net"}).json
    assert (result["verdict"], result["paid_minor"]) == ("pass", 2_000)
    rows[-1]["paid"] = "-6"
    assert audited(cardcert, "let-it-ride", rows, mapping={"paid_is": "net"}).code == 3


@pytest.mark.parametrize(
    ("stakes_are", "paid", "moved", "found"),
    [
        (None, 20, 20, []),
        (None, 20, 10, "ask"),
        (None, 10, 10, "ask"),
        (None, 19, 19, [("paid", -100)]),
        (None, 20, 19, [("balance", -100)]),
        ("returned", 20, 20, []),
        ("returned", 10, 10, [("paid", -1_000)]),
        ("returned", 20, 10, [("balance", -1_000)]),
        ("kept", 10, 10, []),
        ("kept", 20, 20, [("paid", 1_000)]),
        ("kept", 10, 0, [("balance", -1_000)]),
        ("deducted", 20, 10, []),
        ("deducted", 20, 20, [("balance", 1_000)]),
    ],
)
def test_whether_a_free_bet_s_stakes_come_back_is_never_guessed(stakes_are, paid, moved, found):
    row = RIDE | moved_by(moved) | {"free_bet": "yes", "paid": paid}
    told = causes("let-it-ride", row, free_bet_stakes=stakes_are)
    assert '"free_bet_stakes"' in told if found == "ask" else told == found


def test_a_free_bet_takes_nothing_from_the_player():
    lost = RIDE | {"community": "3s 2c", "free_bet": "TRUE", "paid": 0}
    assert causes("let-it-ride", lost | moved_by(0) | {"staked": 0}) == []
    assert causes("let-it-ride", lost | moved_by(0) | {"staked": 10}) == []
    assert causes("let-it-ride", lost | {"staked": 5}) == [("staked", -500)]
    assert causes("let-it-ride", lost | moved_by(-10)) == [("balance", -1_000)]
    assert causes("let-it-ride", lost | moved_by(0) | {"free_bet": ""}) == [("wallet", 1_000)]
    assert "was worth" in causes("let-it-ride", lost | {"bet_2": 0, "bet_3": 0})
    assert "neither yes nor no" in causes("let-it-ride", lost | {"free_bet": "half"})
    assert causes("let-it-ride", lost | {"community": "Jc 2c"})[0][0] == "card"


def test_the_refund_of_a_free_bet_is_the_house_s():
    void = RIDE | {"free_bet": "1", "status": "void"}
    for paid in (0, 10):
        assert causes("let-it-ride", void | moved_by(0) | {"paid": paid}) == []
    assert causes("let-it-ride", void | {"paid": 4}) == [("refund", 400)]
    assert causes("let-it-ride", void | moved_by(10) | {"paid": 10}) == [("wallet", 1_000)]
    assert causes("let-it-ride", void | moved_by(-10) | {"paid": 0}) == [("balance", -1_000)]


def test_a_history_with_free_bets_passes(cardcert):
    row = {"round_id": "1", "Free Bet": "Y", "paid": "20"} | RIDE | moved_by(20)
    result = audited(cardcert, "let-it-ride", [row]).json
    assert (result["verdict"], "balance" in said(result, "pass")) == ("pass", True)


def in_other_terms(game, rows, mapping):
    """A third are free bets, and half have balances. Some follow other terms than the mapping's."""
    settler = RowSettler(game, Mapping(paid_is="winnings"))
    for at, row in enumerate(rows):
        checked = settler.settle(Row(2, row | {"paid": "0"}))
        total, staked = Decimal(row["paid"]), Decimal(checked.staked_minor) / 100
        back, is_free = Decimal(checked.paid_minor) / 100, at % 3 == 0
        paid = {"total": total, "winnings": total - back, "net": total - staked}
        moved = total - staked
        if is_free and not checked.void:
            moved = total - back * (mapping.free_bet_stakes in ("kept", "deducted"))
        paid_is = "winnings" if is_free and mapping.free_bet_stakes == "kept" else mapping.paid_is
        if at % 11 == 0:
            paid_is, moved = list(paid)[at % 4 % 3], moved - back * (at % 2)
        books = {x: str(y + 10_000) if at % 4 < 2 else "" for x, y in moved_by(moved).items()}
        yield row | books | {"paid": str(paid[paid_is]), "free_bet": str(is_free)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("deuces-wild", {}),
        ("deuces-wild", {"base.three_of_a_kind": "1:2"}),
        ("bonus-poker", {}),
        ("wild-five", {}),
        ("wild-five", {"wild_7_stake": "returned", "unqualified_dealer": "all_push"}),
        ("three-card-poker", {}),
        ("let-it-ride", {}),
        ("caribbean-stud", {}),
    ],
)
def test_the_kernel_reads_them_as_the_engine_does(kernel_alone, name, values):
    game, rows = spec(name, values), honest(name, 300)
    for paid_is, stakes_are in zip(
        ("winnings", "winnings", "net", "total", "total"),
        (None, "deducted", "returned", "kept", None),
        strict=True,
    ):
        mapping = Mapping(paid_is=paid_is, free_bet_stakes=stakes_are)
        cleared, by_engine = both_ways(game, list(in_other_terms(game, rows, mapping)), mapping)
        assert agree(cleared, by_engine)
        is_right = by_engine.rounds.readable & ~by_engine.rounds.faulty
        assert is_right.sum() > 100
        assert (cleared.rounds.by_engine & is_right).sum() <= 3
