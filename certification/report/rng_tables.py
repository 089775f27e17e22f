"""The RNG battery's results as tables."""

from collections.abc import Iterable, Iterator

from certification.core.results.battery import JudgedTest, NistProportions, SampleResult
from certification.core.wording import verdict_label
from certification.report.table import Badge, Cell, Number, Table


def _p_value(value: float) -> Number:
    return Number(value, 4) if value >= 1e-4 else Number(value, 1, "scientific")


def battery_table(tests: Iterable[JudgedTest], note: str = "") -> Table:
    rows: list[list[Cell]] = []
    for test in tests:
        rows += _rows(test.id, test, Badge(test.verdict))
        if test.confirmation:
            rows += _rows("  again, on a fresh sample", test.confirmation, "")
    return Table("", ("Test", "Verdict", "Sample", "Statistic", "p", "Adjusted p"), rows, note)


def _rows(label: str, run: JudgedTest, verdict: Cell) -> Iterator[list[Cell]]:
    """A test that does not apply has no row."""
    if run.p_value is not None and run.adjusted_p_value is not None:
        p_values = _p_value(run.p_value), _p_value(run.adjusted_p_value)
        yield [label, verdict, Number(run.sample_size), Number(run.statistic or 0, 2), *p_values]
    elif run.needs:
        yield [label, Badge(run.verdict), f"needs {run.needs:,}", "", "", ""]


def missed_table(result: SampleResult) -> Table:
    rows: list[list[Cell]] = []
    for defect in result.missed_defects:
        needs = (
            f"{defect.needs:,} {result.format}" if defect.needs else "no known size of this form"
        )
        rows.append([defect.about, needs])
    note = ""
    if any(defect.needs is None for defect in result.missed_defects):
        note = "Whole decks show a faulty shuffle best, and raw bits a predictable generator."
    title = "Known defects that a sample of this size could have missed"
    return Table(title, ("Defect", "Caught nine times in ten in"), rows, note)


def proportions_table(proportions: NistProportions) -> Table:
    rows: list[list[Cell]] = [
        [
            row.test,
            Badge("fail" if row.outside else "pass"),
            f"{min(row.passing):,} of {row.streams:,}",
            f"{row.least:,} to {row.most:,}",
            f"{row.outside} of {len(row.passing)}",
        ]
        for row in proportions.tests
    ]
    return Table(
        f"NIST's verdict on the proportions: {verdict_label(proportions.verdict)}",
        ("Test", "Verdict", "Fewest streams passing", "Accepted", "Proportions outside"),
        rows,
        "NIST judges each proportion by itself, so a fair source often has one outside. This takes"
        " no part in the verdict below.",
    )
