"""The report's charts. Each reads in black and white too."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import Any, NamedTuple

from reportlab.graphics.shapes import Circle, Drawing, Line, PolyLine, Rect, String

from certification.report.par_tables import Curve
from certification.report.styles import ALARM, BAND, GREY, INK, LINE
from certification.report.typeface import REGULAR, label

_SIZE = 6.5
_ROW = 11
_LABELS = 110

Point = Sequence[float]


class Band(NamedTuple):
    """A share that was seen, beside what was due and the limits of luck."""

    name: str
    seen: float
    due: float
    low: float
    high: float
    is_alarming: bool


def box(*place: float, **look: Any) -> Rect:
    return Rect(*place, **look)  # reportlab's stubs give its arguments the wrong types.


def write(chart: Drawing, x: float, y: float, text: str, anchor: Any = "start") -> None:
    look: dict[str, Any] = {"fontName": REGULAR, "fontSize": _SIZE, "fillColor": GREY}
    chart.add(String(x, y, label(text, 40), textAnchor=anchor, **look))


def add_dot(chart: Drawing, point: Point, radius: float, is_alarming: bool = False) -> None:
    x, y = point
    chart.add(Circle(x, y, radius, fillColor=ALARM if is_alarming else INK, strokeColor=None))


def add_trace(chart: Drawing, points: Sequence[Point]) -> None:
    chart.add(PolyLine(flat(points), strokeColor=INK, strokeWidth=0.8))


def flat(points: Sequence[Point]) -> list[float]:
    return [coordinate for point in points for coordinate in point]


def round_ticks(low: float, high: float) -> list[float]:
    """Evenly spaced round numbers, from at most `low` to at least `high`."""
    span = (high - low) or abs(high) / 100 or 1.0
    unit = 10.0 ** floor(log10(span / 5))
    step = next(unit * x for x in (1, 2, 5, 10) if span / (unit * x) <= 6)
    first = floor(low / step)
    return [step * x for x in range(first, max(first + 1, ceil(high / step)) + 1)]


def scale_of(ticks: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (value - ticks[0]) / (ticks[-1] - ticks[0]) * (end - start)


def tick_label(ticks: Sequence[float], value: float) -> str:
    return f"{value:.{max(0, -floor(log10((ticks[1] - ticks[0]) * 100) + 1e-9))}%}"


def bands(rows: Sequence[Band], width: float) -> Drawing:
    """Cut off at 200%, which the band of a few rounds far exceeds."""
    values = [min(2.0, x) for row in rows for x in (row.seen, row.low, row.high)]
    ticks = round_ticks(min(values), max(values))
    chart, across = Drawing(width, _ROW * len(rows) + 14), scale_of(ticks, _LABELS, width - 35)
    for tick in ticks:
        x = across(tick)
        chart.add(Line(x, 11, x, chart.height, strokeColor=LINE, strokeWidth=0.4))
        write(chart, x, 2, tick_label(ticks, tick), "middle")
    heights = [chart.height - _ROW * (place + 0.5) for place in range(len(rows))]
    for row, y in zip(rows, heights, strict=True):
        write(chart, _LABELS - 5, y - 2, label(row.name), "end")
    for row, y in zip(rows, heights, strict=True):
        low, high, due, seen = (across(min(2.0, x)) for x in (row.low, row.high, row.due, row.seen))
        chart.add(
            box(low, y - 3.5, high - low, 7, fillColor=BAND, strokeColor=GREY, strokeWidth=0.4)
        )
        chart.add(Line(due, y - 3.5, due, y + 3.5, strokeColor=GREY, strokeWidth=0.8))
        add_dot(chart, (seen, y), 2.2, row.is_alarming)
    return chart


def return_curve(curve: Curve, width: float) -> Drawing:
    counts, returns = list(curve.returns), curve.returns.values()
    across = counts if len(counts) <= 25 else round_ticks(counts[0], counts[-1])
    up = round_ticks(min(returns), max(returns))
    chart = Drawing(width, 125)
    x_of, y_of = scale_of(across, 45, width - 15), scale_of(up, 22, chart.height - 6)
    for tick in up:
        chart.add(Line(45, y_of(tick), width - 15, y_of(tick), strokeColor=LINE, strokeWidth=0.4))
        write(chart, 40, y_of(tick) - 2, tick_label(up, tick), "end")
    for tick in across:
        write(chart, x_of(tick), 11, f"{tick:g}", "middle")
    write(chart, width / 2 + 15, 1, curve.across, "middle")
    points = [(x_of(count), y_of(rtp)) for count, rtp in curve.returns.items()]
    add_trace(chart, points)
    for point in points:
        add_dot(chart, point, 1.6)
    return chart
