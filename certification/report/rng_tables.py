"""The RNG battery's JSON as tables."""

from collections.abc import Iterable

from certification.report.table import Badge, Cell, Number, Table
from specs.json_text import Json


def _p_value(value: float) -> Number:
    return Number(value, 4) if value >= 1e-4 else Number(value, 1, "scientific")


def battery_table(title: str, tests: Iterable[Json], note: str = "") -> Table:
    rows: list[list[Cell]] = []
    for test in tests:
        for run, label in (
            (test, test["id"]),
            (test.get("confirmation"), "  again, on a fresh sample"),
        ):
            if run and run["p_value"] is not None:
                figures = (
                    Number(run["statistic"], 2),
                    _p_value(run["p_value"]),
                    _p_value(run["adjusted_p_value"]),
                )
                verdict = Badge(test["verdict"]) if run is test else ""
                rows.append([label, verdict, Number(run["sample_size"]), *figures])
            elif run and "needs" in run:
                rows.append([label, Badge(run["verdict"]), f"needs {run['needs']:,}", "", "", ""])
    return Table(title, ("Test", "Verdict", "Sample", "Statistic", "p", "Adjusted p"), rows, note)
