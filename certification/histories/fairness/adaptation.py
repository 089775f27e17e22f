"""What the residuals are tested against, and how the chance of a false alarm is shared among it."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor

import numpy as np

from certification.histories.fairness import clock, past
from certification.histories.fairness.dealing import Dealing
from certification.histories.fairness.events import Residuals
from certification.histories.fairness.factors import Factor, of_column, of_names
from certification.histories.fairness.scan import EVERY_ROUND, Hit, at_rows, by_trial, scan
from certification.histories.fairness.sequence import PlayOrder, negligible, surely_known
from certification.histories.fairness.tally import ROUND, ResidualTally
from certification.ingest.times import NO_MINUTE
from certification.rounds import Names, Rounds
from rng.battery.tails import Array

COMBINED = "combined"
_OF_ROUNDS = (0.34, 0.12, 0.07, 0.04)
_COMBINED_SHARE = 0.08
_GROUPS_SEARCHED = 4
_FACTORS_AT_A_TIME = 16


def every_round(count: int) -> Factor:
    codes, name = np.zeros(count, np.uint8), "all rounds"
    return Factor(EVERY_ROUND, name, codes, 1, "named", lambda *_: name, "over {}", 8)


def circumstances(
    dealing: Dealing, rounds: Rounds, order: PlayOrder, money: Callable[[int], str]
) -> tuple[list[Factor], Array | None]:
    """All that was known before each round but its bets, and how many its player had played."""
    rows = order.rows
    players = Names(rounds.player.codes[rows], rounds.player.names)
    times = rounds.time[rows] if order.timed else None
    factors = [
        every_round(len(rows)),
        of_names("player", "the player", players, "for player {}", 4),
    ]
    # The hour is the same whichever way a date is read, so it may be known where the time is not.
    minutes = rounds.minute_of_day[rows]
    if negligible(int((minutes == NO_MINUTE).sum()), len(rows)):
        factors += clock.of_the_time_of_day(minutes)
    if times is not None:
        factors += clock.of_the_calendar(times)
    if not order.by:
        return factors, None
    factors.append(clock.of_stretches(order.earlier, times))
    staked, wins = rounds.staked_minor[rows], dealing.wins(rounds)[rows]
    results = past.Results(
        stake_minor=dealing.bets(rounds)[0].values[rows],
        staked_minor=staked,
        paid_minor=rounds.paid_minor[rows],
        win_minor=wins.astype(np.float32),
        won=wins > staked * (dealing.winning == "ahead"),
        instants=rounds.instant[rows] if order.timed else None,
    )
    known = surely_known(rounds, order)
    factors += past.of_the_game(results, known, money)
    if players.codes.min() == players.codes.max():
        of_players, played = past.of_the_players(results, known, None, money)
    else:
        of_players, played = past.of_the_players(results, order.earlier, players.codes, money)
    return [*factors, *of_players], played


def cycles(
    rounds: Rounds, order: PlayOrder, tally: ResidualTally, played: Array | None
) -> Iterator[Factor]:
    if played is not None and ROUND in tally.stages:
        luck = tally.win_moments[:, :2]
        # A void takes its turn in a cycle too, and only ids show where it stood.
        places = rounds.id_order[order.rows] if order.by == "ids" else order.earlier
        yield clock.of_a_cycle("game_cycle", "the game's", places, luck)
        yield clock.of_a_cycle("player_cycle", "a player's", played, luck)


class Search:
    """Its hits have paid for all that was tried, so that the least p-value stands for the whole."""

    def __init__(self, tally: ResidualTally, slack: float, pool: Executor) -> None:
        self._tally, self._slack, self._pool = tally, slack, pool
        self._stages = list(tally.stages.values())
        self._shares = _shares_of_events(self._stages)

    def hits(self, factors: list[Factor]) -> dict[str, list[Hit]]:
        """By factor, leaving out those that never vary."""
        endings = self._tally.stages.get(ROUND)
        minor = [factor for factor in factors if factor.minor and endings]
        places = {factor.id: place for place, factor in enumerate(factors)}
        factors = [factor for factor in factors if factor not in minor]
        of_some = self._pool.submit(self._against, factors, self._stages)
        found = self._against(minor, [endings] if endings else [])
        for name, choices in self._tally.choices.items():
            stage, shares = by_trial(self._tally.stages[name]), self._shares[name]
            for choice, hits in zip(choices, scan([stage], choices, self._slack), strict=True):
                found.append((choice, [x.costing(shares[x.event] / shares.sum()) for x in hits]))
        found += of_some.result()
        found.sort(key=lambda each: places.get(each[0].id, len(places)))
        total = sum(factor.weight for factor, hits in found if hits)
        singly = {
            factor.id: [hit.costing(factor.weight / total) for hit in hits]
            for factor, hits in found
            if hits
        }
        combined = list(self._combined(singly, factors, total))
        return {
            **{
                name: [x.costing(1 - _COMBINED_SHARE) for x in hits]
                for name, hits in singly.items()
            },
            COMBINED: [hit.costing(_COMBINED_SHARE) for hit in combined],
        }

    def leads(self, rounds: Rounds, rows: Array) -> dict[str, list[Hit]]:
        """By the header of each column that the auditor named."""
        factors = [
            of_column(header, Names(x.codes[rows], x.names)) for header, x in rounds.by.items()
        ]
        return {
            factor.name: [hit.costing(1 / len(factors)) for hit in hits]
            for factor, hits in self._against(factors, self._stages)
        }

    def _against(
        self, factors: list[Factor], stages: list[Residuals]
    ) -> list[tuple[Factor, list[Hit]]]:
        total = sum(self._shares[stage.id].sum() for stage in stages)
        return (
            [
                (
                    factor,
                    [hit.costing(self._shares[hit.stage.id][hit.event] / total) for hit in hits],
                )
                for factor, hits in zip(factors, scan(stages, factors, self._slack), strict=True)
            ]
            if factors
            else []
        )

    def _combined(
        self, singly: dict[str, list[Hit]], factors: list[Factor], total: float
    ) -> Iterator[Hit]:
        """Look again inside the most suspect groups, for a rig that needs two things at once.

        A hit pays for its outer group as well as its own, and so for every pair that there is.
        """
        candidates = [
            min(plain, key=lambda hit: hit.log_p)
            for name, hits in singly.items()
            if name != EVERY_ROUND and (plain := [hit for hit in hits if not hit.against])
        ]

        def inside_of(outer: Hit) -> list[Hit]:
            whole, choices = self._tally.stages[outer.stage.id], self._tally.choices
            inside = np.flatnonzero(outer.group.flags()[outer.stage.rows])
            stage = whole.only(inside, outer.event)
            inner = [(x, stage.rows) for x in factors if x.id != EVERY_ROUND]
            inner += [(x, inside) for x in choices.get(stage.id, ())]
            trials = by_trial(stage)
            worst: list[Hit] = []
            for first in range(0, len(inner), _FACTORS_AT_A_TIME):
                some = [at_rows(*each) for each in inner[first : first + _FACTORS_AT_A_TIME]]
                for factor, hits in zip(some, scan([trials], some, self._slack), strict=True):
                    worst += [hit.costing(factor.weight / total, outer.log_share) for hit in hits]
                # A hit keeps its factor's level for every round, and only the worst is reported.
                worst = sorted(worst, key=lambda hit: hit.log_p)[:1]
            return [hit._replace(within=outer.group.words()) for hit in worst]

        suspects = sorted(candidates, key=lambda hit: hit.log_p)[:_GROUPS_SEARCHED]
        for suspect in suspects:
            yield from inside_of(suspect)


def _shares_of_events(stages: list[Residuals]) -> dict[str, Array]:
    """Whole rounds have most, and the other stages share the rest. A chief event has double."""
    shares = {}
    for stage in stages:
        weights = np.array([2.0, *[1.0] * (len(stage.events) - 1)])
        each_stage = (1 - sum(_OF_ROUNDS)) / max(1, len(stages) - 1)
        shares[stage.id] = weights / weights.sum() * each_stage
    if ROUND in shares:
        shares[ROUND] = np.array(_OF_ROUNDS)
    total = sum(each.sum() for each in shares.values())
    return {name: each / total for name, each in shares.items()}
