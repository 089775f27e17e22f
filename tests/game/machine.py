"""What the two games' state machines share: any move is tried, and the books are kept apart."""

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant

from game.card_source import KeyedCards
from game.errors import RefusedError
from game.money import MICRO_PER_MINOR, Paid, Staked
from game.seat import Seat
from rng.keys import child_key
from tests.support import spec

KEYS = st.binary(min_size=32, max_size=32)


def any_readings(name):
    options = {key: st.sampled_from(list(x.options)) for key, x in spec(name).readings.items()}
    return st.fixed_dictionaries(options)


class SeatMachine(RuleBasedStateMachine):
    def sit(self, game, balance_minor, key):
        self.rule_ids = {rule.id for rule in game.rules}
        self.seat, self.key, self.round = Seat.at(game, balance_minor), key, 1
        self.opening = self.seat.books
        self.staked_minor = self.paid_minor = 0

    def play(self, move):
        """The events, or none if the move was refused."""
        cards = KeyedCards(child_key(self.key, self.round))
        try:
            seat, events = self.seat.play(move, cards)
        except RefusedError as refusal:
            refused_by = refusal.rule
        else:
            assert self.seat.play(move, cards) == (seat, events)  # so the old seat is untouched
            payments = [event.amount_minor for event in events if isinstance(event, Paid)]
            assert len(payments) == (not seat.in_round)
            self.paid_minor += sum(payments)
            self.staked_minor += sum(x.amount_minor for x in events if isinstance(x, Staked))
            self.seat, self.round = seat, self.round + len(payments)
            return events
        assert refused_by in self.rule_ids
        return []

    @invariant()
    def money_is_conserved(self):
        books = self.seat.books
        wallets_minor = books.real_minor + books.bonus_minor
        assert books.real_minor >= 0
        assert wallets_minor == self.opening.real_minor - self.staked_minor + self.paid_minor
        assert (
            wallets_minor * MICRO_PER_MINOR + books.meter_micro + books.house_micro
            == self.opening.real_minor * MICRO_PER_MINOR + self.opening.meter_micro
        )
