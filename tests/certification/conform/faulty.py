"""Faulty games for the tests: `python -m tests.certification.conform.faulty FAULT CAN [NUMBER]`.

Each is the reference adapter with one fault, and gives only the facts that the protocol requires.
"""

import random
import sys

from certification.conform.examples.reference import ReferenceAdapter
from game.cards import show_cards
from game.codec import encode
from game.money import Staked

KEPT = ("refused", "malfunction", "stack", "shown", "paid_minor", "real_minor")


class Game(ReferenceAdapter):
    def __init__(self, fault, can, number="0"):
        super().__init__()
        self.fault, self.can, self.number = fault, can.split(","), int(number)
        self.error = 0
        """What the balance has gained by the fault."""
        self.rounds = self.rounds_since_reset = self.own_rounds = 0
        self.staked = self.last_staked = self.most_staked = self.last_paid = 0
        self.opening = {}

    def answer(self, request):
        if request["move"] == "hello":
            super().answer(request)
            return {"name": "Faulty", "version": 1, "can": self.can}
        assert all(key in self.can for key in ("stack", "given") if key in request), request
        if request["move"] == "reset":
            self.error = self.rounds_since_reset = self.most_staked = 0
            return super().answer(request)
        if "real_minor" in request.get("given", {}):
            self.error = 0
        if not self.game.seat.in_round:
            self.opening, self.staked = request, 0
            self.own_rounds += "stack" not in request and request["move"] == "deal"
        if self.fault == "dies" and self.own_rounds > self.number:
            raise SystemExit(3)
        self.request, moves = request, len(self.game.accepted)
        facts = super().answer(request)
        for move in self.game.accepted[moves:]:
            for event in move.step.events:
                if isinstance(event, Staked):
                    self.staked += event.amount_minor
                    self.error += self.spared(event.wager) * event.amount_minor
            if "paid_minor" in facts:
                self.settle(facts)
        facts["real_minor"] += self.error
        return {key: facts[key] for key in KEPT if key in facts}

    def spared(self, wager):
        if self.fault == f"free:{wager}":
            return not self.number or (self.rounds + 1) % self.number == 0
        return -(self.fault == f"twice:{wager}")

    def settle(self, facts):
        self.rounds += 1
        self.rounds_since_reset += 1
        is_short = facts["paid_minor"] > 0 and self.pays_short(
            facts["real_minor"] + self.error, facts["paid_minor"]
        )
        self.last_paid, self.last_staked = facts["paid_minor"], self.staked
        self.most_staked = max(self.most_staked, self.staked)
        facts["paid_minor"] -= is_short
        self.error -= is_short

    def pays_short(self, balance, paid):
        match self.fault:
            case "every":
                return self.rounds % self.number == 0
            case "every_since_reset":
                return self.rounds_since_reset % self.number == 0
            case "after_a_win":
                return self.last_paid > self.last_staked
            case "after_a_large_bet":
                return self.most_staked >= self.number > self.staked
            case "below_a_balance":
                return balance < self.number
            case "above_a_balance":
                return balance - paid > self.number
            case "at_random":
                return random.SystemRandom().randrange(self.number) == 0
            case "once":
                # A replay stacks its cards, so it never comes this far.
                is_due = self.own_rounds >= self.number
                self.fault = "" if is_due else self.fault
                return is_due
        return False

    def shuffle(self, use, pool, count):
        """From a stake, it deals again once if the player would win by playing on."""
        cards = super().shuffle(use, pool, count)
        if self.fault.startswith("rigged:") and self.is_at_stake() and self.wins(cards):
            return super().shuffle(use, pool, count)
        return cards

    def is_at_stake(self):
        stakes = self.opening | self.opening.get("side_bets_minor", {})
        return stakes.get(self.fault.partition(":")[2], 0) >= self.number

    def wins(self, cards):
        """Only a round's first shuffle is looked at."""
        if self.game.seat.in_round:
            return False
        trial = self.game.afresh()
        move = self.request | {"given": {"real_minor": 10**10}}
        facts = trial.answer(move | {"stack": [show_cards(cards)]})
        while trial.seat.in_round:
            moves = map(encode, trial.seat.engine.legal_moves(trial.seat.state))
            move = [x for x in moves if x["move"] not in ("fold", "double")][-1]
            facts = trial.answer(move | {"stack": trial.stacks_for(move, super().shuffle)})
        wager = self.fault.partition(":")[2].removesuffix("_minor")
        if wager in ("ante", "price"):
            return facts["real_minor"] >= 10**10
        return facts["returns_minor"][wager] > 0


if __name__ == "__main__":
    Game(*sys.argv[1:]).serve()
