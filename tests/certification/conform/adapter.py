"""A supplier's game for the tests: `python -m tests.certification.conform.adapter FAULT CAN`.

It plays on a family's scenario model and keeps its own books of a void, so it shares no code with
the engine that `conform` holds it to. It gives only the facts that the protocol requires.
"""

import json
import sys

from certification.core.family import scenario_model_of
from certification.core.interface.driver import play_steps
from certification.families.table.maths import scenario_model as table_model
from certification.families.wild_five.maths import scenario_model as wild_five_model
from specs.loader import load_spec

REQUIRED = ("real_minor", "shown", "paid_minor")


class Game:
    def __init__(self, fault="", can="stack,given,interrupt,malfunction"):
        self.fault, self.can = fault, can.split(",")

    def answer(self, request):
        move = request["move"]
        if move == "hello":
            self.spec = load_spec(request["spec"])
            return {"name": "Acme <b>Poker</b>", "version": 2.5, "can": self.can}
        assert all(key in self.can for key in ("stack", "given") if key in request), request
        if move == "reset":
            self.start({})
            return "ready"
        if move in ("interrupt", "malfunction"):
            assert move in self.can
            return getattr(self, move)() | {"real_minor": self.model.real_minor}
        (facts,) = play_steps(self.model, [request])
        if "refused" in facts and self.fault == "lax" and "stakes" in facts["refused"]:
            return {"real_minor": facts["real_minor"], "shown": request["stack"][0]}
        if "malfunction" in facts:
            return self.malfunction() | {"real_minor": self.model.real_minor}
        self.staked += facts.get("staked_minor", 0)
        self.shown = facts.get("shown", self.shown)
        if "paid_minor" in facts:
            self.staked, self.paid, self.was_resumed = 0, facts["paid_minor"], False
        answer = {key: facts[key] for key in REQUIRED if key in facts}
        return answer | ({"refused": True} if "refused" in facts else {})

    def start(self, books):
        self.model = scenario_model_of(self.spec)
        vars(self.model).update(books)
        self.staked, self.shown = 0, ""
        self.paid, self.was_resumed = 0, False

    def interrupt(self):
        if self.fault == "forgets":
            self.start({"real_minor": self.model.real_minor})
        if self.fault == "resumes_low_stakes_only" and self.staked > 5_000:
            self.start({"real_minor": self.model.real_minor})
        self.was_resumed = self.staked > 0
        return {"shown": self.shown}

    def malfunction(self):
        refund = self.staked
        if self.fault == "caps_the_refund":
            refund = min(refund, 20_000)
        if self.fault == "refunds_no_resumed_round" and self.was_resumed:
            refund = 0
        if self.fault == "voids_a_paid_round" and not self.staked:
            refund = self.paid
        real_minor = self.model.real_minor + refund * (2 if self.fault == "refunds_twice" else 1)
        if self.fault == "win_stands":
            self.model.real_minor, self.staked = real_minor, 0
        else:
            self.start({"real_minor": real_minor})
        return {"malfunction": True, "paid_minor": refund}


def ignore_the_last_kicker(category):
    score, strength = table_model._score, wild_five_model.WildFiveModel._final

    def table_score(cards, ranking):
        whole = score(cards, ranking)
        return whole._replace(worth=whole.worth[:-1]) if whole.category == category else whole

    def wild_five_strength(self, hand, discard):
        whole = strength(self, hand, discard)
        if wild_five_model.category_of(whole) != category:
            return whole
        last = next(shift for shift in range(0, 20, 4) if whole >> shift & 15)
        return whole & ~(15 << last)

    table_model._score = table_score
    wild_five_model.WildFiveModel._final = wild_five_strength


if __name__ == "__main__":
    game = Game(*sys.argv[1:])
    if game.fault.startswith("kicker:"):
        ignore_the_last_kicker(game.fault.partition(":")[2])
    for line in sys.stdin:
        sys.stdout.write(json.dumps(game.answer(json.loads(line))) + "\n")
        sys.stdout.flush()
