"""The report's charts. Each reads in black and white too."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import Any

from reportlab.graphics.shapes import Circle, Drawing, Line, PolyLine, Rect, String
from reportlab.lib import colors

from certification.core.results.audit import ReturnInBand
from certification.report.par_tables import Curve
from certification.report.styles import BAND, GREY, INK, LINE
from certification.report.typeface import REGULAR, label

_SIZE = 6.5
_ROW = 11
_LABELS = 110
ALARM = colors.HexColor("#9b1c1c")


def box(*place: float, **look: Any) -> Rect:
    return Rect(*place, **look)  # only so as to get past the wrong types in reportlab's stubs


def write(chart: Drawing, x: float, y: float, text: str, anchor: Any = "start") -> None:
    chart.add(
        String(
            x,
            y,
            label(text, 40),
            fontName=REGULAR,
            fontSize=_SIZE,
            fillColor=GREY,
            textAnchor=anchor,
        )
    )


def round_ticks(low: float, high: float) -> list[float]:
    """Round numbers that take in both."""
    span = (high - low) or abs(high) / 100 or 1.0
    unit = 10.0 ** floor(log10(span / 5))
    step = next(unit * x for x in (1, 2, 5, 10) if span / (unit * x) <= 6)
    first = floor(low / step)
    return [step * x for x in range(first, max(first + 1, ceil(high / step)) + 1)]


def scale_of(ticks: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (value - ticks[0]) / (ticks[-1] - ticks[0]) * (end - start)


def as_percent(ticks: Sequence[float], value: float) -> str:
    return f"{value:.{max(0, -floor(log10((ticks[1] - ticks[0]) * 100) + 1e-9))}%}"


def _rows_chart(
    width: float, names: Sequence[str], ticks: Sequence[float]
) -> tuple[Drawing, Callable[[float], float], list[float]]:
    """The chart, with its names and scale drawn, the scale, and each row's height."""
    chart, across = Drawing(width, _ROW * len(names) + 14), scale_of(ticks, _LABELS, width - 35)
    for tick in ticks:
        chart.add(
            Line(across(tick), 11, across(tick), chart.height, strokeColor=LINE, strokeWidth=0.4)
        )
        write(chart, across(tick), 2, as_percent(ticks, tick), "middle")
    heights = [chart.height - _ROW * (row + 0.5) for row in range(len(names))]
    for name, y in zip(names, heights, strict=True):
        write(chart, _LABELS - 5, y - 2, label(name), "end")
    return chart, across, heights


def returns_in_bands(returns: Sequence[ReturnInBand], width: float) -> Drawing:
    """Cut off at 200%, which the band of a few rounds far exceeds."""
    values = [min(2.0, x) for each in returns for x in (each.rtp, *each.band)]
    chart, across, heights = _rows_chart(
        width, [x.group for x in returns], round_ticks(min(values), max(values))
    )
    for each, y in zip(returns, heights, strict=True):
        low, high, expected, seen = (
            across(min(2.0, x)) for x in (*each.band, each.expected_rtp, each.rtp)
        )
        chart.add(
            box(low, y - 3.5, high - low, 7, fillColor=BAND, strokeColor=GREY, strokeWidth=0.4)
        )
        chart.add(Line(expected, y - 3.5, expected, y + 3.5, strokeColor=GREY, strokeWidth=0.8))
        chart.add(
            Circle(
                seen, y, 2.2, fillColor=ALARM if each.verdict == "fail" else INK, strokeColor=None
            )
        )
    return chart


def _plot(
    width: float, across: Sequence[float], up: Sequence[float], about: str
) -> tuple[Drawing, Callable[[float, float], list[float]]]:
    chart = Drawing(width, 125)
    x_of, y_of = scale_of(across, 45, width - 15), scale_of(up, 22, chart.height - 6)
    for tick in up:
        chart.add(Line(45, y_of(tick), width - 15, y_of(tick), strokeColor=LINE, strokeWidth=0.4))
        write(chart, 40, y_of(tick) - 2, as_percent(up, tick), "end")
    for tick in across:
        write(chart, x_of(tick), 11, f"{tick:g}", "middle")
    write(chart, width / 2 + 15, 1, about, "middle")
    return chart, lambda x, y: [x_of(x), y_of(y)]


def return_curve(curve: Curve, width: float) -> Drawing:
    counts, returns = list(curve.returns), list(curve.returns.values())
    across = counts if len(counts) <= 25 else round_ticks(counts[0], counts[-1])
    chart, place = _plot(width, across, round_ticks(min(returns), max(returns)), curve.across)
    points = list(map(place, counts, returns))
    chart.add(PolyLine([x for point in points for x in point], strokeColor=INK, strokeWidth=0.8))
    for x, y in points:
        chart.add(Circle(x, y, 1.6, fillColor=INK, strokeColor=None))
    return chart
