"""Whatever is done to a log, telling or showing its rounds gives a result or a clear refusal."""

import random
from pathlib import Path

import pytest

from certification.cli import logs
from certification.cli.table.recall import RecallTable
from tests.certification.cli.table.driving import SIZE, driven
from tests.certification.play.logs.support import played, rechained, records_of
from tests.mutating import mutations
from tests.support import one_spec_of_each_family


def mutated_logs(spec, count):
    """Under a good chain, so that the damage is read. Each comes with the round that has it."""
    records = records_of(played(Path("log"), spec.id, rounds=8, faults=0.3))
    of_rounds = [at for at, record in enumerate(records) if record["type"] in ("move", "void")]
    chance = random.Random(count)
    for _ in range(count):
        at = chance.choice(of_rounds)
        # A round's moves and events are what the telling and the table interpret.
        parts = chance.choice([("events",), ("events", "move"), tuple(records[at])])
        within = parts if "events" in records[at] else tuple(records[at])
        ((changed, how),) = mutations(
            records[at], chance, 1, lambda path, keys=within: path[0] in keys
        )
        log = rechained(Path("mutated"), [*records[:at], changed, *records[at + 1 :]])
        yield log, records[at]["round"], f"line {at + 1}: {how}"


@driven
async def step_through(spec, viewed, tracebacks):
    """One table shows them all, since a table takes far longer to open than a round to draw."""
    table = RecallTable(spec, *viewed[0][1:])
    async with table.run_test(size=SIZE) as pilot:
        for how, _, _, first in viewed:
            try:
                table._go(first, False, "")
                for _ in range(table._length(first) - 1):
                    table.action_step(1)
            except Exception as error:
                tracebacks.append(f"{how}: {error!r}")
        await pilot.pause()


@pytest.mark.slow
@pytest.mark.parametrize("spec", one_spec_of_each_family(), ids=lambda spec: spec.id)
def test_a_mutated_round_is_told_drawn_and_shown_or_refused(spec, cardcert, monkeypatch):
    count = 100
    viewed, tracebacks, codes = [], [], set()
    monkeypatch.setattr(logs, "need_a_terminal", lambda what: None)
    monkeypatch.setattr(
        RecallTable,
        "show_until_closed",
        lambda table: viewed.append((how, table._rounds, table._replayed, table.played)),
    )
    for log, number, how in mutated_logs(spec, count):
        run = cardcert(
            "replay", log, "--round", number, "--pdf", "round.pdf", "--overwrite", "--view"
        )
        codes.add(run.code)
        if run.code not in (0, 1, 2, 3):
            tracebacks.append(f"{how}: {run.err[-600:]}")
    step_through(spec, viewed, tracebacks)
    assert tracebacks == []
    assert 1 in codes
    assert len(viewed) > count // 4
