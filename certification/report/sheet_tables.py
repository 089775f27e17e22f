"""A spec beside its rule sheet, as tables, for `spec check` and the report."""

from collections.abc import Iterator, Sequence

from certification.core.results.sheet import SheetRecord, Unruled
from certification.core.wording import counted
from certification.report.spec_tables import sheet_lines
from certification.report.table import Badge, Cell, Table


def sheet_tables(record: SheetRecord | None, set_aside: Sequence[Unruled]) -> Iterator[Table]:
    if record:
        yield _values(record)
    if set_aside:
        rows = [[sheet_lines(each), each.words, each.why] for each in set_aside]
        note = "Nothing tests these. Each reason is the word of the spec's author."
        yield Table("Set aside", ("Lines", "Wording", "Reason"), rows, note)
    if record and record.headings:
        rows = [[str(number), words] for number, words in record.headings.items()]
        yield Table("Lines taken as headings", ("Line", "The sheet says"), rows)


def _values(record: SheetRecord) -> Table:
    rows: list[list[Cell]] = [
        [
            Badge("pass" if value.found else "inconclusive"),
            value.what,
            value.value if value.basis == "stated" else f"{value.value} ({value.basis})",
            sheet_lines(value),
            value.words or "Nothing",
        ]
        for value in record.values
    ]
    notes = [f"Lines are counted in {record.text_file or record.name}."]
    if record.pictures:
        notes.append(f"Its {counted(record.pictures, 'picture')} could not be read.")
    headers = ("Found", "Value", "The spec records", "Lines", "The sheet says")
    return Table("The spec beside its sheet", headers, rows, " ".join(notes))
