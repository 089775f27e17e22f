"""Histories whose stakes, balances or currency must not pass."""

from decimal import Decimal
from pathlib import Path

from certification.audit.history.audit import Options, audit
from certification.ingest.mapping import Mapping, Transactions
from tests.certification.audit.history.support import (
    audit_findings,
    honest,
    staked,
    with_books,
    written,
)
from tests.certification.audit.history.test_money import JACKS, add
from tests.planting import planted
from tests.support import spec


def with_one_win_spoilt(name, column, change):
    rows = with_books(honest(name), spec(name))
    won = next(row for row in rows if Decimal(row["paid"]) > staked(row))
    add(won, column, change(won))
    return audit_findings(name, rows)


@planted("history.staked")
def a_stake_debited_twice():
    return with_one_win_spoilt("deuces-wild", "staked", staked)


@planted("history.balance")
def a_balance_that_is_a_penny_short():
    return with_one_win_spoilt("deuces-wild", "balance_after", lambda _: Decimal("-0.01"))


@planted("history.wallet", verdict="inconclusive")
def a_stake_that_never_left_the_balance():
    return with_one_win_spoilt("wild-five", "balance_after", staked)


@planted("history.bonus_wallet", verdict="not_assessed")
def a_win_that_may_have_gone_to_the_bonus_wallet():
    return with_one_win_spoilt("deuces-wild", "balance_after", lambda row: -Decimal(row["paid"]))


@planted("history.stakes_back", verdict="not_assessed")
def a_refund_that_a_file_of_winnings_cannot_show():
    path = Path(written([JACKS | {"status": "void", "paid": "0"}]))
    options = Options(Mapping(paid_is="winnings"), solve=False)
    return audit(spec("jacks-or-better"), [path], options).grouped_findings()


@planted("history.free_bets", verdict="not_assessed")
def a_free_bet_that_may_be_listed_only_because_it_won():
    row = JACKS | {"free_bet": "yes", "Type": "WIN"}
    row["Amount"] = row.pop("paid")
    options = Options(Mapping(transactions=Transactions("Type", "Amount", "BET", "WIN")))
    return audit(spec("jacks-or-better"), [Path(written([row]))], options).grouped_findings()


@planted("history.currency", verdict="inconclusive")
def a_currency_that_the_spec_has_no_limits_in():
    return audit_findings("jacks-or-better", [JACKS | {"currency": "SEK"}])
