"""A session notices a faulty engine by itself, with no drill and no part of the machine swapped."""

import pytest
from msgspec.structs import replace

from certification.play.players import RandomPlayer
from game import seat as seat_module
from game.money import Paid
from game.seat import AMPLE_MINOR, Seat
from tests.certification.play.logs.support import assert_the_money_balances, seated, verdict
from tests.support import one_spec_of_each_family

pytestmark = pytest.mark.parametrize("spec", one_spec_of_each_family(), ids=lambda spec: spec.id)


@pytest.fixture
def session(spec, tmp_path):
    return seated(tmp_path / "log", name=spec.id, deposit_minor=AMPLE_MINOR)


def assert_the_round_is_voided(session, spec, cause):
    choose = RandomPlayer(spec, "malfunctions")
    result = session.play(choose(session.seat.state))
    while session.seat.in_round:
        result = session.play(choose(session.seat.state))
    assert (result.events, result.void.cause) == ((), cause)
    assert (session.books.real_minor, session.books.bonus_minor) == (AMPLE_MINOR, 0)
    return result.void


def assert_the_log_is_sound(session):
    session.journal.seal()
    assert verdict(session.journal.path) == "pass"
    assert_the_money_balances(session.journal.path)


def test_an_engine_that_runs_another_spec_than_the_log_s(spec, session):
    other = replace(spec, title="Another version")
    session.seat = Seat.at(other, 0)
    void = assert_the_round_is_voided(session, spec, "spec_changed")
    assert other.sha256() in void.reason
    assert_the_log_is_sound(session)


def test_an_engine_that_pays_a_penny_more_than_the_wins_that_it_lists(spec, session, monkeypatch):
    engine = type(session.seat.engine)
    sound = engine.decide

    def generous(*arguments):
        return [
            replace(x, amount_minor=x.amount_minor + 1) if isinstance(x, Paid) else x
            for x in sound(*arguments)
        ]

    with monkeypatch.context() as patch:
        patch.setattr(engine, "decide", generous)
        assert_the_round_is_voided(session, spec, "amounts_disagree")
    assert_the_log_is_sound(session)


def test_books_that_credit_a_penny_less_than_was_paid(spec, session, monkeypatch):
    sound = seat_module.post

    def short(books, event):
        books = sound(books, event)
        return replace(books, real_minor=books.real_minor - isinstance(event, Paid))

    with monkeypatch.context() as patch:
        patch.setattr(seat_module, "post", short)
        assert_the_round_is_voided(session, spec, "amounts_disagree")
    assert_the_log_is_sound(session)
