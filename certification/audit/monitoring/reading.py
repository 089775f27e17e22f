"""An operator's files as rows of totals for one game."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from certification.audit.monitoring.columns import wanted_columns
from certification.audit.monitoring.games import names_of_the_game
from certification.audit.monitoring.periods import as_months
from certification.audit.monitoring.repeats import count_each_round_once
from certification.audit.monitoring.totals import Totals
from certification.audit.monitoring.totals_table import TotalsTable
from certification.core.account import Account
from certification.core.wording import listed
from certification.ingest.inputs import Inputs
from certification.ingest.mapping import Mapping
from certification.ingest.reading import Reading
from certification.ingest.source import Source
from certification.ingest.tables import rows_in, tables_in
from specs.errors import InputError
from specs.model import Spec


def read_totals(
    spec: Spec,
    paths: Sequence[Path],
    mapping: Mapping,
    game: str | None,
    wager_named: Callable[[str], str],
) -> Totals:
    def tables_of(source: Source, account: Account) -> Iterator[TotalsTable]:
        for table, batches in tables_in(source, wanted_columns(mapping), account):
            if (each := TotalsTable(table, rows_in(batches), spec, mapping)).has_lines:
                yield each

    totals = Totals()
    reading = Reading(Inputs(paths, mapping.leave_out), mapping, totals.account, "totals")
    tables, totals.files = list(reading.through(tables_of)), reading.identities
    ours = names_of_the_game(spec, tables, game, totals.account)
    for number, each in enumerate(tables):
        totals.rows += each.totals(ours, number, wager_named)
    if not totals.rows:
        causes = [f"{x.message} {x.remedy}" for x in totals.account.findings()]
        names = listed(file.name for file in totals.files)
        raise InputError(" ".join([f"There is no row of totals to judge in {names}.", *causes[:1]]))
    months = as_months(row.period for row in totals.rows)
    # Beside its month in the same table, a date is only that day.
    given = {(row.table, row.period) for row in totals.rows}
    totals.rows = [
        row if (row.table, months[row.period]) in given else row._replace(period=months[row.period])
        for row in totals.rows
    ]
    count_each_round_once(totals, mapping)
    return totals
