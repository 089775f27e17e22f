"""Which of the scan's significant tests stand, given what the export shows of the order of play."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from certification.audit.fairness import past
from certification.audit.fairness.adaptation import Search
from certification.audit.fairness.circumstances import Circumstances, History
from certification.audit.fairness.groups import Group
from certification.audit.fairness.leeway import (
    CHANGED_PLACES,
    LATE_WINS,
    Leeway,
    StakeHabits,
    times_follow_results,
)
from certification.audit.fairness.level_sums import Question, level_sums
from certification.audit.fairness.passes import Passes
from certification.audit.fairness.record import Record
from certification.audit.fairness.saddlepoint import MOMENTS
from certification.audit.fairness.scan import ScoreTest, strongest
from certification.audit.fairness.scan_verdicts import ByFactor, is_significant
from certification.audit.fairness.sequence import LONGEST_ROUND
from certification.audit.fairness.survey import TimedAt
from certification.ingest.times import SECOND

_OF_THE_CLOCK = {"minute", "hour", "weekday", "date"}
_MOST_TRIED = 12
_LEAST_SCORE = 3.3
"""In standard deviations. The test has been picked already, so it needs no correction again."""
_LEAST_SHARE_LEFT = 0.5
"""Of the excess in each round. In a long history, even a trace of a false one is significant."""


class _Excess(NamedTuple):
    score: float
    per_round: float


def sign_of_disorder(
    record: Record, search: Search, scanned: ByFactor, habits: StakeHabits, timed_at: TimedAt
) -> str:
    """What shows that the rounds are not in the order in which they were dealt, if anything."""
    test = strongest(list(chain(*scanned.values())))
    if is_significant(test) and _mirrors_a_habit(record, test, habits):
        return CHANGED_PLACES
    return LATE_WINS * (
        timed_at == "end" if timed_at else _are_timed_by_results(record, search, scanned)
    )


def _mirrors_a_habit(record: Record, test: ScoreTest, habits: StakeHabits) -> bool:
    """Where players raise after a win, a win that changes places with the next follows a cut."""
    rises = 0
    for group, sign in ((test.inside, 1), (test.group, 1), (test.against, -1)):
        if group and group.factor.id in past.CHANGES_OF_STAKE:
            rises += sign * int(group.levels() @ past.CHANGES_OF_STAKE[group.factor.id])
    if not (rises and habits.after_a_win):
        return False
    (excess,) = _excesses(record, [test], above_the_rest=False)
    for_players = excess.score if test.stage.events[test.event].suits_players else -excess.score
    return bool(for_players * rises * habits.after_a_win < 0)


def _are_timed_by_results(record: Record, search: Search, scanned: ByFactor) -> bool:
    by_pause = search.endings_by_level(past.PAUSE)
    short = past.PAUSE_SECONDS.index(LONGEST_ROUND // SECOND) + 1
    if by_pause is None or not (scanned.get(past.PAUSE) and times_follow_results(by_pause, short)):
        return False
    of_results = scanned.get("player_last_result") or scanned.get("game_last_result", [])
    if not any(map(is_significant, of_results)):
        return True
    # A win takes longer to show, so a rig on the last result shows in the pauses too. Late wins
    # show there even among the rounds that followed a loss, or among those that followed a win.
    pause, last_result = scanned[past.PAUSE][0].group.factor, of_results[0].group.factor
    levels, questions = np.arange(last_result.levels), []
    for places in np.split(levels, [past.CAME_OUT_AHEAD]):
        questions.append(
            Question([record.endings], [pause], inside=Group(last_result, levels, places))
        )
    return any(
        times_follow_results(sums[:-1, 1:].reshape(pause.levels, -1, MOMENTS), short)
        for (sums,) in level_sums(record, questions, percent=0)
    )


def doubted(
    passes: Passes,
    history: History,
    record: Record,
    significant: Sequence[ScoreTest],
    timed: set[str],
    leeway: Leeway,
) -> list[ScoreTest]:
    """Those that need the factors that are `timed`, and do not survive the errors allowed for."""
    # A pause that is measured by two clocks is wrong, but says nothing of the result.
    timed = timed if leeway.clock else timed - {past.PAUSE}
    tests = [test for test in significant if _factors_of(test) & timed]
    if not (tests and leeway.why):
        return []
    tests.sort(key=lambda test: test.log_adjusted_p)
    # A factor's strongest test stands for its others.
    firsts = list({x.group.factor.id: x for x in reversed(tests)}.values())
    tried = sorted(firsts, key=lambda test: test.log_adjusted_p)[:_MOST_TRIED]
    # Wins that are held back until the hour or the night are later than any error allowed for.
    if leeway.are_wins_late and any(_factors_of(x) <= {"minute", "hour"} for x in tests):
        tried = [x for x in tried if _factors_of(x) & timed <= _OF_THE_CLOCK]
    standing = _surviving(passes, history, record, tried, leeway)
    # What follows a player's last round is blurred by going further back. It can still show in
    # the rounds that came long enough after the last.
    of_players = [x for x in tried if all(map(_is_of_a_player, _factors_of(x) & timed))]
    if leeway.player and of_players and not standing:
        standing = _surviving(
            passes, history, record, of_players, leeway._replace(only_the_sure=True)
        )
    return [test for test in tests if _factors_of(test) not in standing]


def _is_of_a_player(factor_id: str) -> bool:
    return factor_id.startswith("player_") and factor_id != "player_cycle"


def _surviving(
    passes: Passes, history: History, record: Record, tests: list[ScoreTest], leeway: Leeway
) -> list[set[str]]:
    """The factors of each test whose departure is still there."""
    codes = passes.scratch.spool(Circumstances(passes, history, leeway).blocks())
    before = _excesses(record, tests, leeway.only_the_sure)
    after = _excesses(record.with_codes(codes), tests, leeway.only_the_sure)
    codes.delete()
    standing = []
    for test, found, left in zip(tests, before, after, strict=True):
        is_as_large = left.per_round / (found.per_round or 1) >= _LEAST_SHARE_LEFT
        if is_as_large and abs(left.score) >= _LEAST_SCORE:
            standing.append(_factors_of(test))
    return standing


def _factors_of(test: ScoreTest) -> set[str]:
    return {group.factor.id for group in (test.group, test.inside) if group}


def _excesses(record: Record, tests: Sequence[ScoreTest], above_the_rest: bool) -> list[_Excess]:
    """Wins that are timed late come after longer pauses, so such rounds need their own mean."""
    questions = [Question([x.stage], [x.group.factor], x.event, x.inside) for x in tests]
    found = []
    for test, (sums,) in zip(tests, level_sums(record, questions, percent=0), strict=True):
        signs = test.group.levels().astype(float) - (test.against.levels() if test.against else 0)
        rounds, excess, variance, _ = sums[:-1].T
        weights = signs[:-1] - above_the_rest * (signs[:-1] @ variance) / (variance.sum() + 1e-9)
        score = weights @ excess / (weights**2 @ variance + 1) ** 0.5
        found.append(_Excess(score, weights @ excess / max(1, weights**2 @ rounds)))
    return found
