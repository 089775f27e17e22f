"""An operator's totals as tables."""

from collections.abc import Sequence

from certification.core.results.monitor import MonitorResult, Series, WindowReturn
from certification.core.wording import percent
from certification.report.table import Badge, Cell, Number, Table, in_units

_MOST_PERIODS = 36


def summary_table(result: MonitorResult) -> Table:
    rows: list[list[Cell]] = []
    for series in result.series:
        total = series.running[-1]
        rows.append(
            [
                series.name,
                _rounds(total),
                in_units(total.staked_minor, series.currency),
                Number(total.rtp, 2, "percent"),
                Number(total.expected_rtp, 2, "percent"),
                _band(total),
                Badge("fail") if series.has_failed else "",
            ]
        )
    codes = {series.currency.code for series in result.series}
    staked = f"Staked ({codes.pop()})" if len(codes) == 1 else "Staked"
    headers = ("Wager", "Rounds", staked, "Return", "Expected", "Band", "")
    return Table(f"All periods, {span(result)}", headers, rows)


def span(result: MonitorResult) -> str:
    ends = dict.fromkeys([*result.periods[:1], *result.periods[-1:]])
    return " to ".join(ends) or "no period judged"


def shown_in_full(result: MonitorResult) -> Sequence[Series]:
    """Each whole wager, and the first few of its parts that failed."""
    failed = [x for x in result.series if x.by != "wager" and x.has_failed][:4]
    return [x for x in result.series if x.by == "wager" or any(x is y for y in failed)]


def periods_table(series: Series, title: str) -> Table:
    """The latest periods, and any earlier one that is outside its band."""
    rows: list[list[Cell]] = []
    earlier = len(series.periods) - _MOST_PERIODS
    for place, (period, total) in enumerate(zip(series.periods, series.running, strict=True)):
        if place >= earlier or (period.position != "inside" and len(rows) < _MOST_PERIODS):
            staked = in_units(period.staked_minor, series.currency)
            rows.append([period.last, _rounds(period), staked])
            for window in (period, total):
                rows[-1] += [Number(window.rtp, 2, "percent"), _band(window)]
    notes = []
    if left := len(series.periods) - len(rows):
        notes.append(f"--json also has the {left:,} earlier periods.")
    if not series.judges_too_little:
        notes.append(
            "The lower limits are those of best play, and a return below them is no failure."
        )
    staked_in = f"Staked ({series.currency.code})"
    headers = ("Period", "Rounds", staked_in, "Return", "Band", "So far", "Band so far")
    return Table(title, headers, rows, " ".join(notes))


def _rounds(window: WindowReturn) -> Cell:
    return Number(window.rounds) if window.rounds else "not given"


def _band(window: WindowReturn) -> str:
    low, high = map(percent, window.band)
    return f"{low} to {high}" + ("" if window.position == "inside" else f", {window.position}")
