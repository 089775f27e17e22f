"""`simulate`: optimal play, in compiled kernels or through the engine into a log."""

from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
from scipy.special import ndtri

from certification.core.identity import identity
from certification.core.interface.policy import PlayedInBulk
from certification.core.progress import Progress, quietly
from certification.core.results.simulation import LineCount, SimulationResult
from certification.core.workers import Workers
from certification.play.drills.autoplay import play_logged
from certification.play.simulation.bet import parts_of
from certification.play.simulation.player import OptimalPlayer
from certification.play.simulation.shards import play_shard, shards
from certification.play.simulation.totals import RunningTotals
from game.families import engine_for
from rng.battery.tails import binomial_p_value
from rng.keys import seed_key

CONFIDENCE = 0.99


def simulate(
    player: OptimalPlayer,
    rounds: int,
    seed: str,
    workers: Workers = Workers(),
    progress: Progress = quietly,
) -> SimulationResult:
    totals = RunningTotals()
    work = shards(player.plan(), seed_key(seed), rounds)
    progress("Playing", 0, rounds)
    for played in workers.map(play_shard, work, threads=True):
        totals.add(played)
        progress("Playing", totals.rounds, rounds)
    expected = player.policy.expected(player.bet)
    result = _result(player, seed, totals, voids=0, exact=expected.rtp)
    for wager, chances in expected.line_chances.items():
        result.lines[wager] = {
            line: _line(totals.lines[wager, place], rounds, chance)
            for place, (line, chance) in enumerate(chances.items())
        }
    return result


def simulate_into_log(
    player: OptimalPlayer,
    rounds: int,
    seed: str,
    log: Path,
    name: str,
    fault_rate: float,
    progress: Progress = quietly,
) -> SimulationResult:
    spec = player.spec
    totals = RunningTotals()
    voids = 0
    faults: Counter[str] = Counter()
    player.plan()  # Whatever must be solved is solved before the log is locked.
    for batch in play_logged(
        spec, log, seed, rounds, player, player=name, fault_rate=fault_rate, progress=progress
    ):
        staked = np.array([money.staked_minor for money in batch.standing], np.int64)
        returned = np.array([money.paid_minor for money in batch.standing], np.int64)
        totals.add(RunningTotals.of(PlayedInBulk(staked, returned, {})))
        voids += batch.voids
        faults += batch.faults
    # The exact return is for a meter that stays at its floor, and in a log the meter grows.
    has_a_meter = engine_for(spec).meter_floor_minor is not None
    exact = None if has_a_meter else player.policy.expected(player.bet).rtp
    result = _result(player, seed, totals, voids, exact)
    result.faults = dict(sorted(faults.items()))
    return result


def _result(
    player: OptimalPlayer, seed: str, totals: RunningTotals, voids: int, exact: Fraction | None
) -> SimulationResult:
    interval = None
    if totals.rtp is not None and totals.standard_error is not None:
        margin = float(ndtri((1 + CONFIDENCE) / 2)) * totals.standard_error
        interval = max(0.0, totals.rtp - margin), totals.rtp + margin
    return SimulationResult(
        spec=identity(player.spec),
        seed=seed,
        bet=parts_of(player.spec, player.bet),
        rounds=totals.rounds + voids,
        voids=voids,
        staked_minor=totals.staked_minor,
        returned_minor=totals.returned_minor,
        rtp=totals.rtp,
        confidence=CONFIDENCE,
        rtp_interval=interval,
        expected_rtp=None if exact is None else float(exact),
        lines={},
    )


def _line(count: int, rounds: int, chance: Fraction) -> LineCount:
    p_value = binomial_p_value(count, rounds, float(chance))
    return LineCount(count, count / rounds, float(chance), p_value)
