"""What must hold of every bundled spec, whatever its family. A new game gets these for nothing."""

from functools import reduce
from itertools import accumulate
from pathlib import Path

import pytest

from certification.core.family import analyse, layout_of
from certification.core.viewing import view_of
from certification.play.players import RandomPlayer
from certification.play.simulation.bet import with_every_side_bet
from certification.play.simulation.player import optimal_player
from certification.play.simulation.shards import prepared
from game.card_source import KeyedCards
from game.cards import deck_with
from game.money import MICRO_PER_MINOR, Paid, Staked
from game.round import Step
from game.seat import AMPLE_MINOR, Seat
from game.void import RoundMoney, tally
from rng.keys import DEAL, child_key, seed_key
from specs.loader import bundled_specs
from tests.certification.play.logs.support import assert_the_money_balances, played

pytestmark = pytest.mark.parametrize("spec", bundled_specs(), ids=lambda spec: spec.id)

KEY = seed_key("every game")


class WatchedCards(KeyedCards):
    """Remembers the cards that each shuffle was made from."""

    def __init__(self, round_number):
        super().__init__(child_key(KEY, round_number))
        self.pools, self.given = {}, {}

    def top(self, use, pool, count):
        self.pools[use], self.given[use] = pool, super().top(use, pool, count)
        return self.given[use]


def random_rounds(spec, rounds=300):
    """Each with its steps, its cards, and the books after it."""
    seat, choose = Seat.at(spec, 100 * AMPLE_MINOR), RandomPlayer(spec, "every game")
    for number in range(1, rounds + 1):
        steps, cards = [], WatchedCards(number)
        while not steps or seat.in_round:
            move = choose(seat.state)
            seat, events = seat.play(move, cards)
            steps.append(Step(move, events))
        yield steps, cards, seat.books


def amounts(steps, kind):
    return [x.amount_minor for step in steps for x in step.events if isinstance(x, kind)]


def test_random_legal_play_conserves_money(spec):
    opening = Seat.at(spec, 100 * AMPLE_MINOR).books
    due_minor = opening.real_minor
    for steps, _, books in random_rounds(spec):
        (paid_minor,) = amounts(steps, Paid)
        stakes_minor = amounts(steps, Staked)
        assert paid_minor >= 0 < min(accumulate(stakes_minor))  # a bet may be taken back
        due_minor += paid_minor - sum(stakes_minor)
        assert books.real_minor + books.bonus_minor == due_minor
        assert (
            due_minor * MICRO_PER_MINOR + books.meter_micro + books.house_micro
            == opening.real_minor * MICRO_PER_MINOR + opening.meter_micro
        )


def test_random_legal_play_deals_no_card_twice(spec):
    deck = set(deck_with(spec.deck.jokers))
    shuffles = {use: x for x in Seat.at(spec, 0).engine.shuffles() for use in x.uses}
    for steps, cards, _ in random_rounds(spec):
        for use, pool in cards.pools.items():
            assert len(pool) == len(deck.intersection(pool)) == shuffles[use].size
            if shuffles[use].purpose == "draw":
                assert set(pool).isdisjoint(cards.given[DEAL])
        rows = [row for step in view_of(spec, steps).steps for row in step.cards]
        assert rows
        dealt = {card.name for given in cards.given.values() for card in given}
        for row in rows:
            shown = row.cards.split()
            assert len(shown) == len(dealt.intersection(shown)), row


@pytest.mark.slow
def test_random_legal_play_logs_replays_exports_and_audits_clean(spec, cardcert):
    # The audit also refuses a card that is in two places of one round.
    log = played(Path("log"), spec.id, rounds=120, faults=0.1)
    assert_the_money_balances(log)
    replayed = cardcert("replay", log, "--spec", spec.id, "--export", "history.csv", "--json").json
    audited = cardcert("audit", spec.id, "history.csv", "--json").json
    for result in (replayed, audited):
        assert (result["verdict"], result["rounds"]) == ("pass", 120)
    assert (audited["unreadable"], audited["voids"]) == (0, replayed["voids"])


@pytest.mark.slow
def test_the_kernel_agrees_with_the_engine_to_the_penny(spec, request):
    if layout_of(spec).slow_solve:
        request.getfixturevalue("slow_solves")
    analysis, rounds = analyse(spec), 1_000
    player = optimal_player(analysis, with_every_side_bet(spec))
    in_bulk = prepared(player.plan())(KEY, 1, rounds)

    idle = Seat.at(spec, AMPLE_MINOR)
    for number in range(1, rounds + 1):
        seat, cards, events = idle, KeyedCards(child_key(KEY, number)), []
        while not events or seat.in_round:
            # A kernel plays with the meter held at its floor.
            seat = seat.given(AMPLE_MINOR, idle.books.meter_micro)
            seat, more = seat.play(player(seat.state), cards)
            events += more
        money = reduce(tally, events, RoundMoney())
        assert money.staked_minor == in_bulk.staked_minor[number - 1], number
        assert money.paid_minor == in_bulk.returned_minor[number - 1], number
