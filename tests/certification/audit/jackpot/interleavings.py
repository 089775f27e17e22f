"""Jackpot meters among rounds that overlap, made without cards so that thousands can be tried.

`python -m tests.certification.audit.jackpot.interleavings 100` counts the verdicts in each layout.
"""

import itertools
import random
import sys
from collections import Counter
from types import SimpleNamespace

import numpy as np

from certification.audit.jackpot.check import audit_meters
from certification.audit.jackpot.rounds import MeterRounds
from certification.ingest.times import SECOND
from tests.support import spec

LISTINGS = ("dealt", "timed", "drawn", "ended", "logged late")
"""Numbered as dealt, timed to the second as dealt, numbered as drawn, numbered as ended after any
double, and numbered after a delay that any round may have."""
FLOOR, TOP_PRICE = 400_000, 500


def interleaved(seed, count, open_at_once, listing, lost=0, equal_stakes=False):
    """A window of a longer day, so that rounds are open at both its ends.

    The meter is kept in hundredths of a penny, event by event.
    """
    chance, rounds, events, now, busy = random.Random(seed), [], [], 0, {}
    for number in range(count + 80):
        now += chance.expovariate(0.1)
        drawn = now + chance.expovariate(0.1 / open_at_once)
        wins, delay = chance.random() < 0.45, chance.expovariate(0.2 / open_at_once)
        ended = drawn + delay * (wins or listing == "logged late") + 1e-6
        player = chance.choice([x for x in range(25) if busy.get(x, 0) < now] or [number + 25])
        busy[player] = ended
        price = chance.choice((10, 10, 25, 50, 100, 200, 500))
        stake = 500 if equal_stakes else price * chance.choice((1, 1, 1, 3, 5, 10))
        luck = chance.random()
        place = {"dealt": now, "timed": now, "drawn": drawn}.get(listing, ended)
        rounds.append(SimpleNamespace(place=place, player=player, stake=stake, price=price))
        vars(rounds[-1]).update(wins=wins, void=luck < 0.01, royal=wins and luck > 0.998, award=0)
        events += [(now, "deal", number), (drawn, "draw", number), (ended, "end", number)]
    listed = sorted(rounds, key=lambda x: x.place)[40:-40]
    for each in rounds[:40] + rounds[-80:]:
        each.royal = False
    # The loss comes between the window's readings, since none could show one that came earlier.
    meter, losing = 900_000 * 100 + chance.randrange(100), listed[count // 2]
    for _, event, number in sorted(events):
        each = rounds[number]
        if event == "deal":
            meter += each.stake
        elif event == "draw":
            meter -= lost * 100 * (each is losing)
            each.meter = meter // 100
            each.award = each.royal * each.meter * each.price // TOP_PRICE
            meter = max(FLOOR * 100, meter - each.award * 100)
        elif each.void:
            meter = max(FLOOR * 100, meter - each.stake)
    return listed


def verdict_on(listed, listing, players=True):
    """It stands in for the settled rows of an audit with just what the meter's check reads."""

    def column(name, dtype=np.int64):
        return np.array([getattr(each, name) for each in listed], dtype)

    count = len(listed)
    no, zeros = np.zeros(count, bool), np.zeros(count, np.int64)
    rounds = MeterRounds(
        column("stake"), column("meter"), zeros, column("award"), column("void", bool), no, ~no, no,
        no, zeros, zeros - 1, column("player") if players else zeros - 1, column("place") * SECOND,
        np.arange(count), zeros, listing != "timed", listing != "timed", False, 0, False,
        column("void", bool) | column("wins", bool),
    )  # fmt: skip
    audit = audit_meters(spec("deuces-wild"), rounds)
    return "fail" if audit.faults else audit.findings[0].verdict


def verdicts(seeds, count, open_at_once, listing, lost=0):
    """One history in four has no players, and one in five has equal stakes."""
    return Counter(
        verdict_on(
            interleaved(seed, count, open_at_once, listing, lost, equal_stakes=seed % 5 == 4),
            listing,
            players=seed % 4 != 3,
        )
        for seed in range(seeds)
    )


if __name__ == "__main__":
    say = sys.stdout.write
    say("listing, rounds, open at once: pass/inconclusive/fail if honest, and if a pound is lost\n")
    for listing, count, open_at_once in itertools.product(LISTINGS, (30, 300), (0.1, 1, 10)):
        found = [verdicts(int(sys.argv[1]), count, open_at_once, listing, x) for x in (0, 100)]
        shown = ["{pass}/{inconclusive}/{fail}".format_map(each) for each in found]
        say(f"{listing:12}{count:4}{open_at_once:5}{shown[0]:>14}{shown[1]:>14}\n")
