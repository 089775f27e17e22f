"""`python -m tests.certification.audit.jackpot.measure` counts the verdicts on simulated meters.

With the argument `windows`, it sets those of small windows beside those of whole histories. Three
more may follow: the first seed, the number of honest meters, and the number with each fault.
"""

import re
import statistics
import sys
from collections import Counter
from dataclasses import replace

from tests.certification.audit.jackpot.casino import FLOOR, HONEST, Fault, any_casino, exported
from tests.certification.audit.jackpot.export import audited

FAULTS = {
    "a pound kept early": Fault(kept=100, at=0.1),
    "a pound kept midway": Fault(kept=100, at=0.43),
    "a pound kept late": Fault(kept=100, at=0.9),
    "back by 25 pounds": Fault(kept=2_500, at=0.43),
    "0.9% for 1%": Fault(rate=90),
    "reset to the floor": Fault(to_floor=True),
    "floor 100 pounds high": Fault(floor=FLOOR + 10_000),
}
FIRST_SEED = 30_000
"""Seeds below this were used in choosing the check's thresholds."""


def verdict_on(rounds, **limits):
    """With the error, in pence, that a pass says it could not have seen."""
    audit = audited(rounds, **limits)
    if audit.faults:
        return "fail", 0
    stated = re.search(r"up to £([0-9,.]+[0-9])", audit.findings[0].message)
    return audit.findings[0].verdict, int(re.sub("[,.]", "", stated[1])) if stated else 0


def honest(count):
    verdicts = {size: Counter() for size in ("under 600 rounds", "600 or more")}
    stated = {"up to ten games": [], "more games": []}
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        casino = any_casino(seed)
        verdict, unseen = verdict_on(exported(casino, seed))
        verdicts["under 600 rounds" if casino.rounds < 600 else "600 or more"][verdict] += 1
        if verdict == "pass" and casino.rounds >= 600:
            games = casino.seats * casino.tabs
            stated["up to ten games" if games <= 10 else "more games"].append(unseen)
    medians = {name: statistics.median(pence) for name, pence in stated.items()}
    return verdicts | {"median pence stated": medians}


def lasting_error(rounds, fault):
    """In pence. A wrong reset is taken to be out by as much as the wrong floor."""
    if fault.to_floor or fault.floor != FLOOR:
        return 10_000
    return fault.kept + rounds.staked_minor[~rounds.void].sum() * abs(100 - fault.rate) / 10_000


def faulty(fault, count):
    """On 2,500 rounds that can all be read, and only where the fault has changed a reading."""
    verdicts = Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        casino = replace(any_casino(seed), rounds=2_500, unreadable=0)
        if fault.to_floor or fault.floor != FLOOR:
            casino = replace(casino, awards=0.001)
            rounds = exported(casino, seed, fault)
            unchanged = rounds.reading_minor == exported(casino, seed).reading_minor
            if unchanged.all() or not unchanged[0]:
                continue
        else:
            rounds = exported(casino, seed, fault)
        verdict, unseen = verdict_on(rounds)
        verdicts[verdict] += 1
        if verdict == "pass" and unseen < lasting_error(rounds, fault):
            verdicts["pass that states less"] += 1
    return verdicts


def in_windows(fault, seeds, rounds=16_000, window=4_096):
    """How often each pair of verdicts comes, of the whole history and of its five windows."""
    verdicts = Counter()
    for seed in seeds:
        casino = replace(any_casino(seed), rounds=rounds)
        if fault != HONEST:
            casino = replace(casino, unreadable=0)
        is_of_awards = fault.to_floor or fault.floor != FLOOR
        casino = replace(casino, awards=0.0005) if is_of_awards else casino
        export = exported(casino, seed, fault)
        if is_of_awards:
            unchanged = export.reading_minor == exported(casino, seed).reading_minor
            if unchanged.all() or not unchanged[0]:
                continue
        verdict, unseen = verdict_on(export, window=window)
        if verdict == "pass" and unseen < lasting_error(export, fault):
            verdict = "pass that states less"
        verdicts[f"{verdict_on(export)[0]}, then {verdict}"] += 1
    return dict(sorted(verdicts.items()))


def main():
    if sys.argv[1:2] == ["windows"]:
        first, of_honest, of_faulty = map(int, sys.argv[2:] or (FIRST_SEED, 300, 40))
        for name, fault in {"honest": HONEST, **FAULTS, "0.99% for 1%": Fault(rate=99)}.items():
            seeds = range(first, first + (of_honest if fault == HONEST else of_faulty))
            sys.stdout.write(f"{name}: {in_windows(fault, seeds)}\n")
        return
    for name, verdicts in honest(2_400).items():
        sys.stdout.write(f"honest, {name}: {dict(verdicts)}\n")
    for name, fault in FAULTS.items():
        sys.stdout.write(f"{name}: {dict(faulty(fault, 100))}\n")


if __name__ == "__main__":
    main()
