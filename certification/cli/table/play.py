"""`play`: take a seat at a log's table, and seal the log on leaving."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from certification.cli.table.live import LiveTable
from certification.core.workers import Workers
from certification.play.logs.format.records import sha256
from certification.play.logs.writing.journal import Journal
from certification.play.logs.writing.log_file import beside
from certification.play.logs.writing.session import Session
from game.cards import Cards
from rng.keys import fresh_seed
from specs.errors import InputError
from specs.model import Spec

_SEATS = 100


@contextmanager
def table_for(
    spec: Spec, log: Path, player: str | None, seed: str | None, stack: Cards
) -> Iterator[LiveTable]:
    # Forced cards make it a test, whatever deals the rest.
    with (
        Journal(
            log, spec, seed=seed or (fresh_seed() if stack else None), workers=Workers(None)
        ) as journal,
        _seat(journal, player) as name,
    ):
        session = Session(journal, name)
        session.stack = stack
        try:
            yield LiveTable(session)
        finally:
            journal.seal()


@contextmanager
def _seat(journal: Journal, player: str | None) -> Iterator[str]:
    """A second table on one log is another player, and a table opened again is the same one."""
    log, names = journal.path, [f"player {number}" for number in range(1, _SEATS + 1)]
    names.sort(key=lambda name: name not in journal.ledger.open_by_player)
    for name in [player] if player else names:
        lock = FileLock(beside(log, f"seat-{sha256(name.encode(errors='replace'))[:8]}"))
        try:
            lock.acquire(timeout=0)
        except Timeout:
            continue
        try:
            yield name
        finally:
            lock.release()
        return
    raise InputError(
        f"{player or 'Every seat'} is at a table of {log} already. Give --player another name."
    )
