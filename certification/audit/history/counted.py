"""The faults that an audit only counted: what it says of them, and those of a round in dispute."""

from collections.abc import Iterator, Sequence

from certification.audit.history.reading import SourceRow
from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.batches import RowSettler, faults_of
from certification.audit.settling.fault_store import FaultStore, Placed
from certification.core.identity import FileIdentity
from certification.core.spool import Spool
from certification.core.wording import counted
from specs.model import Spec


def itemise_in_dispute(
    spec: Spec,
    disputed: Sequence[SourceRow],
    files: Sequence[FileIdentity],
    rounds: Spool,
    first_counted: int,
    store: FaultStore,
) -> None:
    """The engine settles the round's rows again, if their faults were only counted."""
    for block in map(AuditedRounds, rounds.only("place", "file", "line", "round_id").blocks()):
        own = block[store.are_sought(block.round_id) & (block.place >= first_counted)]
        for row in range(len(own)):
            place, file, line = int(own.place[row]), int(own.file[row]), int(own.line[row])
            for source in [x for x in disputed if x.file is files[file] and x.row.line == line][:1]:
                checked = RowSettler(spec, source.mapping).settle(source.row)
                for fault in () if checked.unreadable else faults_of(checked):
                    store.itemise_after_all(Placed(place, file, line, own.id_at(row), fault))


def notes_on_counting(store: FaultStore) -> Iterator[str]:
    groups = store.groups()
    if only_counted := sum(group.counted for group in groups):
        itemised = sum(group.rounds for group in groups) - only_counted
        yield (
            f"After {counted(itemised, 'fault')} had been itemised, {only_counted:,} more were only"
            " counted and totalled. --engine-only itemises all."
        )
