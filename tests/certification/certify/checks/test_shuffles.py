import pytest

from certification.analysis.randomness import generated
from certification.certify.checks import cross_checks, subject
from certification.certify.checks.shuffles import uses_of
from certification.certify.checks.subject import SampleSizes
from game.card_source import KeyedCards
from game.families.video_poker.model import Deal, Draw
from game.seat import Seat
from rng import bulk
from rng.keys import child_key, seed_key
from tests.certification.certify.checks.support import found_by, games_in_a_run
from tests.support import spec

pytestmark = pytest.mark.slow

SIZES = SampleSizes(deals=20_000, bits=1_000_000, simulated_rounds=0, logged_rounds=0)
CHECKS = ("rng.bits", "rng.cards", "rng.same_cards", "rng.scaling", "rng.key_size")


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    monkeypatch.setattr(subject, "FULL", SIZES)


def not_passed(names=("deuces-wild", "wild-five")):
    games = games_in_a_run(*map(spec, names), seed="shuffles")
    return {
        (game.name, x.id, x.verdict)
        for game in games
        for x in found_by(game, *CHECKS)
        if x.verdict != "pass"
    }


def test_every_use_passes():
    assert not_passed() == set()


def test_too_few_rows_are_no_pass(monkeypatch):
    monkeypatch.setattr(subject, "FULL", SampleSizes(500, 1_000_000, 0, 0))
    assert ("wild-five", "rng.cards.deal", "inconclusive") in not_passed()


def test_the_draw_that_is_tested_is_the_one_that_the_engine_makes():
    key, game = seed_key("same"), spec("deuces-wild")
    for number, row in enumerate(uses_of(game)["draw"].rows(key, 1, 50).tolist(), start=1):
        cards = KeyedCards(child_key(key, number))
        seat, (*_, dealt) = Seat.at(game, 500).play(Deal(500, 1), cards)
        assert [*dealt.cards, *seat.play(Draw(()), cards)[1][0].hands[0].cards] == row


@pytest.mark.parametrize(
    ("same_key", "uses"), [({2: 1}, {"draws_in_turn", "draws_across"}), ({1002: 1001}, {"double"})]
)
def test_two_uses_that_share_a_key_are_found(monkeypatch, same_key, uses):
    def faulty(key, first, rounds, size, use, count):
        return bulk.shuffles(key, first, rounds, size, same_key.get(use, use), count)

    monkeypatch.setattr(generated, "shuffles", faulty)
    found = not_passed(["deuces-wild"])
    assert found == {("deuces-wild", f"rng.cards.{use}", "fail") for use in uses}


def test_a_draw_that_never_gives_one_card_is_found(monkeypatch):
    def faulty(key, first, rounds, size, use, count):
        return bulk.shuffles(key, first, rounds, size - (use == 1), use, count)

    monkeypatch.setattr(generated, "shuffles", faulty)
    assert ("deuces-wild", "rng.cards.draw", "fail") in not_passed()


@pytest.mark.parametrize(
    ("name", "faulty", "check"),
    [
        ("below", lambda bound, words: next(words) % bound, "rng.scaling"),
        ("KeyedCards", lambda key: KeyedCards(key[::-1]), "rng.same_cards"),
        ("KEY_BYTES", 16, "rng.key_size"),
    ],
)
def test_the_checks_that_need_no_statistics(monkeypatch, name, faulty, check):
    monkeypatch.setattr(cross_checks, name, faulty)
    assert not_passed(["wild-five"]) == {("wild-five", check, "fail")}
