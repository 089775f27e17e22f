"""A replay that also keeps rounds, to tell one, show them or export them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from certification.core.progress import Progress
from certification.core.results.logs import ReplayResult
from certification.core.workers import Workers
from certification.play.logs.format.rounds import ByRound, Round, no_such_round, round_number
from certification.play.logs.replaying.conclusions import Replay
from certification.play.logs.replaying.replay import replay
from specs.model import Spec

# Only `--round` needs a policy, and loading one would keep the workers waiting.
if TYPE_CHECKING:
    from certification.core.interface.policy import Policy


@dataclass(frozen=True)
class Recalled:
    replay: Replay
    rounds: ByRound[Round]
    result: ReplayResult

    def history(self) -> Iterator[list[str]]:
        from certification.play.logs.replaying.export import history_rows  # slow to import

        if ledger := self.replay.ledger:
            rounds = (played for _, played in self.rounds.between())
            yield from history_rows(ledger.spec, rounds, bool(self.replay.forced_rounds))


def recall(
    log: Path,
    head: str | None,
    spec: Spec | None,
    round_id: str | None,
    keep_all: bool,
    workers: Workers,
    progress: Progress,
) -> Recalled:
    rounds = ByRound(Round)
    number = None if round_id is None else round_number(round_id)
    waits: list[Callable[[], list[Policy]]] = []
    with ExitStack() as stack:

        def prepare_the_policy(logged: Spec) -> None:
            """To judge the round's choices. It takes as long to load as a log takes to check."""
            begun = workers.begun(
                partial(_prepared_policy, workers=workers), [logged], threads=True
            )
            waits.append(stack.enter_context(begun))

        replayed = replay(
            log,
            head=head,
            spec=spec,
            keep=rounds if keep_all or number else None,
            only=None if keep_all else number,
            workers=workers,
            progress=progress,
            on_spec=prepare_the_policy if number else None,
        )
        result = replayed.result()
        if number:
            result.round = None
            played = rounds.get(number)
            if played and replayed.ledger:
                from certification.play.logs.replaying.recall import recall_round

                (policy,) = waits[0]()
                result.round = recall_round(replayed.ledger.spec, played, policy)
            elif result.verdict != "fail":
                raise no_such_round(number, result.rounds)
    return Recalled(replayed, rounds, result)


def _prepared_policy(spec: Spec, workers: Workers) -> Policy:
    from certification.analysis.advice import policy_for
    from certification.core.interface.solve_options import SolveOptions

    policy = policy_for(spec, SolveOptions(workers=workers))
    policy.prepare()
    return policy
