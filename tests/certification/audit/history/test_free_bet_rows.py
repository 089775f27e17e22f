"""In a history of transactions, a free bet debits nothing and may have no row for its stake."""

from decimal import Decimal

import pytest

from tests.certification.audit.history.support import audited, failures, message_of, said
from tests.certification.families.table.test_played_alone import GAME, history

LEDGER = {"transactions": {"type": "Type", "amount": "Amount", "stake": "BET", "win": "WIN"}}
PAIR = {"round_id": "1", "ante": "10", "play": "10", "pair_plus": "5", "free_bet": "Yes"}
PAIR |= {"player_cards": "Ks Kd 4c", "dealer_cards": "Qh 9s 2d", "Type": "WIN", "Amount": "50"}


def test_it_is_settled_on_the_stakes_in_its_own_columns(cardcert):
    result = audited(cardcert, GAME, [PAIR], mapping=LEDGER).json
    assert (result["verdict"], result["staked_minor"], result["paid_minor"]) == ("pass", 2500, 5000)
    result = audited(cardcert, GAME, [PAIR | {"Amount": "49"}], mapping=LEDGER).json
    assert [cause for _, cause, _ in failures(result)] == ["paid"]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"free_bet": "no"}, "no row for its stake"),
        ({"free_bet": ""}, "no row for its stake"),
        ({"ante": "0", "play": "0", "pair_plus": "0"}, "what the bet was worth"),
    ],
)
def test_it_must_be_marked_and_have_its_worth(cardcert, cells, words):
    rows = [PAIR | cells, PAIR | {"round_id": "2"}]
    result = audited(cardcert, GAME, rows, mapping=LEDGER).json
    assert words in message_of(result, "unreadable")


def test_a_stake_that_only_its_row_gives_is_not_guessed(cardcert):
    row = {name: cell for name, cell in PAIR.items() if name != "ante"}
    rows = [row, row | {"round_id": "2", "Type": "BET"}]
    result = audited(cardcert, GAME, rows, mapping=LEDGER | {"columns": {"ante": "Amount"}}).json
    assert "only that gives the ante" in message_of(result, "unreadable")


@pytest.mark.slow
@pytest.mark.parametrize("lists_losers", [True, False])
def test_free_bets_that_are_listed_only_if_they_win_accuse_nobody(cardcert, lists_losers):
    rows, tested = [], 0
    for at, each in enumerate(history(6_000, alone=0)):
        is_free, paid = at % 2 == 0, each.pop("paid")
        staked = sum(Decimal(each[column]) for column in ("ante", "play", "pair_plus"))
        each["free_bet"] = str(is_free)
        if not is_free:
            rows.append(each | {"Type": "BET", "Amount": str(staked)})
        if lists_losers or paid != "0":
            rows.append(each | {"Type": "WIN", "Amount": paid})
        tested += lists_losers or not is_free
    result = audited(cardcert, GAME, rows, "--extract", mapping=LEDGER).json
    assert (result["verdict"], result["fairness"]["rounds"]) == ("pass", tested)
    assert ("free_bets" in said(result, "not_assessed")) != lists_losers
