import pytest

from certification.play.logs.writing.capacity import LogFullError, fits
from certification.play.logs.writing.journal import Journal
from certification.play.logs.writing.recovery import recover
from certification.play.logs.writing.session import Session
from specs.errors import InputError
from specs.loader import spec_from_document
from tests.certification.play.logs.support import (
    JUNK,
    ROYAL,
    assert_the_money_balances,
    rechained,
    records_of,
    stand_on,
    verdict,
)
from tests.support import spec


def with_floor(floor_minor):
    document = spec("deuces-wild-amended").document()
    document["limits"]["jackpot_floor_minor"]["value"] = floor_minor
    document["limits"]["price_max_minor"]["value"] = 2_000_000
    return spec_from_document(document, "the test")


def seated_at(log, floor_minor):
    session = Session(Journal(log, with_floor(floor_minor), seed="big"), "ann")
    session.deposit(2_000_000)
    return session


def assert_it_seals_as_rfc_8785(log):
    recover(log)
    assert verdict(log) == "pass"
    assert_the_money_balances(log)
    assert rechained(log.with_name("copy"), records_of(log)).read_bytes() == log.read_bytes()


def test_a_floor_that_no_log_could_hold_is_refused_before_there_is_a_file(tmp_path):
    with pytest.raises(
        InputError, match=r"floor is £10,000,000,000\.01.* up to £9,007,199,254\.74"
    ):
        Journal(tmp_path / "log", with_floor(1_000_000_000_001))
    assert not list(tmp_path.iterdir())


def test_a_meter_stops_at_the_last_stake_that_fits(tmp_path):
    session = seated_at(log := tmp_path / "log", 2**53 // 10_000 - 2)
    for _ in range(2):  # Each adds 1p to the meter.
        stand_on(session, JUNK, price_minor=100)
    with pytest.raises(LogFullError, match="go on in a new log"):
        stand_on(session, JUNK, price_minor=100)
    assert_it_seals_as_rfc_8785(log)
    assert (records_of(log)[-1]["totals"]["rounds"], session.journal.ledger.open) == (2, {})


def test_a_round_whose_win_would_overflow_the_totals_is_void(tmp_path):
    session = seated_at(log := tmp_path / "log", 2**53 // 10_000 * 2 // 3)
    with pytest.raises(LogFullError):
        stand_on(session, ROYAL, price_minor=2_000_000)
    assert_it_seals_as_rfc_8785(log)
    assert session.books.real_minor == 2_000_000


def test_deposits_cannot_add_up_to_too_much(tmp_path):
    session = seated_at(log := tmp_path / "log", 400_000)
    stand_on(session, JUNK, price_minor=100)
    session.deposit(2**52)
    with pytest.raises(LogFullError):
        session.deposit(2**52)
    assert_it_seals_as_rfc_8785(log)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (b'{"a":9007199254740991}', True),
        (b'{"a":9007199254740992}', False),
        (b'{"a":[1,-9007199254740992]}', False),
        (b'{"a":"\\":99999999999999999999"}', True),
        (b'{"a":"\\\\","b":99999999999999999999}', False),
    ],
)
def test_only_numbers_are_limited_and_not_digits_in_text(line, expected):
    assert fits(line) == expected
