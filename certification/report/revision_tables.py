"""What changed between two versions of a spec, as tables, for `spec diff` and the report."""

from collections.abc import Iterator

from certification.core.results.revision import SpecDiff, Superseded
from certification.core.wording import counted, listed, verdict_label, wager_name
from certification.report.table import Cell, Number, Table

_SCENARIOS_NAMED = 40


def supersedes(previous: Superseded) -> str:
    diff, report = previous.diff, previous.report_id
    report = f"{previous.reference} ({report})" if previous.reference else report
    by = f" by {previous.laboratory}" if previous.laboratory else ""
    version = f"version {diff.version_old} of " if diff.version_old else ""
    words = (
        f"This supersedes report {report} of {previous.created[:10]}{by}, which gave"
        f" {version}{diff.old.title} the verdict {verdict_label(previous.verdict)}."
    )
    if diff.changes and diff.version_old and diff.version_old == diff.version_new:
        words += " The spec has changed since, but its version has not."
    return words


def revision_tables(diff: SpecDiff, most: int = 1_000) -> Iterator[Table]:
    changes = [[change.words] for change in diff.changes[:most]] or [["Nothing has changed."]]
    more = len(diff.changes) - most
    yield Table("What changed", ("Change",), changes, f"And {more:,} more." if more > 0 else "")

    rows: list[list[Cell]] = []
    for name, wager in diff.wagers.items():
        rows.append([wager_name(name), *_figures(wager.rtp_old, wager.rtp_new)])
        for bet in wager.bets:
            label = f"{wager_name(name)}: {bet.bet.lower()}"
            rows.append([label, *_figures(bet.rtp_old, bet.rtp_new)])
    yield Table("Returns", ("Wager", "Before", "Now", "Change, in points"), rows)

    scenarios, clauses = diff.retest.scenarios, diff.retest.clauses
    retest = [
        [counted(len(clauses), "clause"), "; ".join(clauses)],
        [counted(len(scenarios), "scenario"), listed(scenarios, _SCENARIOS_NAMED)],
    ]
    note = "The JSON lists every scenario." if len(scenarios) > _SCENARIOS_NAMED else ""
    yield Table("To test again", ("How many", "Which"), retest if diff.changes else [], note)


def _figures(old: float | None, new: float | None) -> list[Cell]:
    cells: list[Cell] = ["" if rtp is None else Number(rtp, 4, "percent") for rtp in (old, new)]
    if old is None or new is None:
        return [*cells, ""]
    return [*cells, "none" if old == new else f"{(new - old) * 100:+.4f}"]
