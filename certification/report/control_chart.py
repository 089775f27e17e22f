"""The PDF of `monitor`: the verdict, and each wager's control chart."""

from collections.abc import Iterator, Sequence
from functools import partial

from reportlab.graphics.shapes import Drawing, Line, Polygon, PolyLine

from certification.core.clock import now
from certification.core.results.monitor import MonitorResult, Series, WindowReturn
from certification.core.wording import percent, scope_sentence, verdict_label
from certification.report.blocks import Banner, Block, Figure, Heading, Text
from certification.report.charts import (
    add_dot,
    add_trace,
    flat,
    round_ticks,
    scale_of,
    tick_label,
    write,
)
from certification.report.monitor_tables import periods_table, shown_in_full, span, summary_table
from certification.report.pdf import short_pdf
from certification.report.styles import BAND, GREY, LINE
from certification.report.table import Badge, Cell, Table

_LEFT, _BOTTOM, _HEIGHT = 36, 14, 100
_MOST_LABELS = 12
_MOST_FINDINGS = 16
_METHOD = (
    "Each band comes from the exact distribution of a round, at the worst mix of bets that fits the"
    " totals. Every period, the running total and runs of periods are judged. The bands allow for"
    " all of those, and for looking again every period: honest totals ever fail at most once in"
    " 100. Totals cannot show that any one round was dealt or paid correctly."
)
_KEY = "Shaded: the band. Dashed: the expected return. Red: outside its band, alone or in a run."


def draw_monitor_report(result: MonitorResult, paper: str) -> bytes:
    title = "Return to player: actual against theoretical"
    footer = f"cardcert monitor: spec {result.spec.sha256[:16]}, {now()[:10]}"
    return short_pdf(title, _blocks(result), footer, paper)


def _blocks(result: MonitorResult) -> Iterator[Block]:
    subject = f"{result.spec.title}, {span(result)}"
    yield Banner(result.verdict, verdict_label(result.verdict), subject, result.headline)
    yield summary_table(result)
    order = ("fail", "inconclusive", "pass", "not_assessed")
    findings = sorted(result.findings, key=lambda x: order.index(x.verdict))[:_MOST_FINDINGS]
    rows: list[list[Cell]] = [[Badge(x.verdict), f"{x.message} {x.remedy}"] for x in findings]
    yield Table("Findings", ("", ""), rows, f"{scope_sentence(result.scope)}.")
    for series in sorted(shown_in_full(result), key=lambda x: not x.has_failed):
        yield Heading(series.name)
        yield Figure("Each period", partial(_chart, series, series.periods), _KEY)
        if series.periods[1:]:
            yield Figure("The running total", partial(_chart, series, series.running))
        yield periods_table(series, "The figures")
    facts: list[list[Cell]] = [["Spec", f"{result.spec.id}\nSHA-256 {result.spec.sha256}"]]
    facts += (["Assumed", f"{name}={value}"] for name, value in result.spec.overrides.items())
    if result.expected_rtp is not None:
        facts.append(["Expected return", f"{percent(result.expected_rtp)}, as the auditor gave it"])
    facts += (["Totals", f"{each.name}\nSHA-256 {each.sha256}"] for each in result.files)
    facts += (["Note", note] for note in result.notes)
    yield Table("What was judged, and how", ("", ""), [*facts, ["Method", _METHOD]])
    yield Text("End of report", "end")


def _chart(series: Series, windows: Sequence[WindowReturn], width: float) -> Drawing:
    # The wide band of a quiet period is cut off, so that it does not flatten the others.
    lows, highs = (sorted(x.band[side] for x in windows) for side in (0, 1))
    spare = len(windows) // 10
    values = [lows[spare], min(highs[-1 - spare], 2.0), *(x.rtp for x in windows)]
    ticks = round_ticks(min(values), max(values))
    chart, up = Drawing(width, _HEIGHT), scale_of(ticks, _BOTTOM, _HEIGHT - 6)
    step = (width - _LEFT) / len(windows)

    def steps(values: Sequence[float]) -> list[list[float]]:
        heights = [up(min(max(value, ticks[0]), ticks[-1])) for value in values]
        return [[_LEFT + step * (at + end), y] for at, y in enumerate(heights) for end in (0, 1)]

    low, high = (steps([x.band[side] for x in windows]) for side in (0, 1))
    chart.add(Polygon(flat(low + high[::-1]), fillColor=BAND, strokeColor=GREY, strokeWidth=0.4))
    for tick in ticks:
        chart.add(Line(_LEFT, up(tick), width, up(tick), strokeColor=LINE, strokeWidth=0.4))
        write(chart, _LEFT - 4, up(tick) - 2, tick_label(ticks, tick), "end")
    expected = flat(steps([x.expected_rtp for x in windows]))
    chart.add(PolyLine(expected, strokeColor=GREY, strokeWidth=0.7, strokeDashArray=[3, 2]))

    points = [[_LEFT + step * (at + 0.5), up(x.rtp)] for at, x in enumerate(windows)]
    if points[1:]:
        add_trace(chart, points)
    failed = _in_failed_runs(series) if windows is series.periods else set()
    every = -(-len(windows) // _MOST_LABELS)
    for at, (window, (x, y)) in enumerate(zip(windows, points, strict=True)):
        is_low = window.position == "below" and series.judges_too_little
        if is_low or window.position == "above" or at in failed:
            add_dot(chart, (x, y), 3, is_alarming=True)
        elif len(windows) <= 120:
            add_dot(chart, (x, y), 1.5)
        if at % every == 0:
            write(chart, x, 3, window.last[:10], "middle")
    return chart


def _in_failed_runs(series: Series) -> set[int]:
    labels = [period.last for period in series.periods]
    runs = [series.worst_above, series.worst_below if series.judges_too_little else None]
    places = (range(labels.index(x.first), labels.index(x.last) + 1) for x in runs if x)
    return {place for run in places for place in run}
