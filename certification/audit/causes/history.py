"""What the search for a cause needs of an audit."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from certification.audit.settling.sample import Settlement
from certification.core.spool import Spool
from certification.ingest.cell_batch import CellBatch
from certification.ingest.mapping import Mapping
from specs.model import Spec

Batches = Iterator[tuple[Mapping, CellBatch]]


class SettledHistory(NamedTuple):
    spec: Spec
    names: list[str]
    """Of its files."""
    settlement: Settlement
    """Under the spec, and without the faults of rounds that came again in another file."""
    rounds: Spool
    """As they were settled, in the order of their places."""
    batches: Callable[[], Batches]
    """Reads it again. Each row comes in the place that it had before."""
    settle: Callable[[Spec, Batches], Settlement]
    """As the audit did, into a new store, and keeping no rounds. The batches have the history's
    rows, perhaps with other mappings or cells."""
