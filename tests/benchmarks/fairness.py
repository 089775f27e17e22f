"""The false alarms and the power of an audit's fairness tests, as docs/fairness.md gives them.

`python -m tests.benchmarks.fairness [RUNS [ROUNDS]]` deals its own histories on arrays.
"""

import sys

import numpy as np

from certification.certify.selftest import rigs
from certification.certify.selftest.bulk import Rig
from tests.certification.audit.fairness import exports


def false_alarms(kind, runs, rounds):
    game, crowd, export = exports.AWKWARD[kind]
    histories = (exports.dealt(game, rounds, f"{kind}/{n}", crowd=crowd) for n in range(runs))
    return sum(bool(exports.failed(exports.judged(game, export(x)))) for x in histories)


def caught(game, rig, runs, rounds):
    histories = (exports.dealt(game, rounds, f"rigged/{n}", rig) for n in range(runs))
    return sum(bool(exports.failed(exports.judged(game, x))) for x in histories)


def share_that_keeps(game, loss, rounds=300_000):
    """The share of wins to deal again for such a loss of return, found by counting the money."""
    supplier = exports.supplier_of(game, "loss")
    dealer, chance, careless = supplier.dealer, supplier.chance, supplier.crowd.careless
    bets, antes = dealer.bets(rounds, chance), np.full(rounds, dealer.antes_minor[0])
    one, other = (dealer.settle(dealer.deal(bets, careless, chance), antes) for _ in range(2))
    rtp = one.due_minor.sum() / one.staked_minor.sum()
    before, after = (x.due_minor - rtp * x.staked_minor for x in (one, other))
    # Where both deals win, either is as likely to pay more, and counting them would add only noise.
    kept = (before - after) @ (one.column("won").astype(int) - other.column("won")) / 2
    return loss / (kept / one.staked_minor.sum())


def caught_at_the_stated_loss(game, runs, rounds):
    """The loss is the median of several honest histories', since each is an estimate."""
    honest = (exports.dealt(game, rounds, f"stated/{n}") for n in range(5))
    loss = np.median([exports.judged(game, x).detectable_rtp_loss for x in honest])
    share = share_that_keeps(game, loss)
    return loss, caught(game, Rig(lambda moment: share * moment.won), runs, rounds)


def main(runs=100, rounds=30_000):
    print(f"| Honest supplier | Failed, of {runs} |\n|---|---:|")
    for kind in exports.AWKWARD:
        print(f"| {kind} | {false_alarms(kind, runs, rounds)} |", flush=True)
    print(f"\n| Rig | Caught, of {runs} |\n|---|---:|")
    for game in ("deuces-wild", "wild-five"):
        loss, count = caught_at_the_stated_loss(game, runs, rounds)
        print(f"| {game}, at its stated loss of {100 * loss:.2f} points | {count} |", flush=True)
        for name in ("ALL_WINS", "ONE_PLAYER", "ONE_HOUR", "LATE_CHANGE", "COMPENSATED"):
            count = caught(game, getattr(rigs, name), runs, rounds)
            print(f"| {game}, {name.lower().replace('_', ' ')} | {count} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
