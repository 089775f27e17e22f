"""The colours of a PDF, and its styles of text."""

from reportlab.lib import colors
from reportlab.lib.enums import TA_CENTER, TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, Paragraph

from certification.report.typeface import (
    BOLD,
    REGULAR,
    as_drawn,
    direction_of,
    has_right_to_left,
    markup,
    wrapped,
)

INK, GREY, LINE, BAND = map(colors.HexColor, ("#1b2a41", "#555555", "#c8ccd2", "#e9ecf1"))
ALARM = colors.HexColor("#9b1c1c")
# The fills are dark, light and none, so that the verdicts differ in black and white too.
BADGE_COLOURS = {
    "fail": (ALARM, colors.white),
    "inconclusive": (colors.HexColor("#f6dfa4"), colors.black),
    "pass": (None, colors.HexColor("#14532d")),
}

BANNER_COLOURS = BADGE_COLOURS | {"pass": (colors.HexColor("#14532d"), colors.white)}

_BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=9, leading=13, spaceAfter=6)
CELL = ParagraphStyle("cell", _BODY, fontSize=7.5, leading=10, spaceAfter=0)
_STRONG = ParagraphStyle("strong", fontName=BOLD, textColor=INK)
_STYLES = (
    _BODY,
    ParagraphStyle("title", _STRONG, fontSize=19, leading=24, spaceAfter=8),
    ParagraphStyle("chapter", _STRONG, fontSize=14, leading=18, spaceBefore=14, spaceAfter=6),
    ParagraphStyle("section", _STRONG, fontSize=11.5, leading=15, spaceBefore=12, spaceAfter=2),
    ParagraphStyle("heading", _STRONG, fontSize=9, leading=12, spaceBefore=10, spaceAfter=4),
    ParagraphStyle("subject", _STRONG, fontSize=11, leading=15),
    ParagraphStyle("verdict", _STRONG, fontSize=12, leading=15, alignment=TA_CENTER),
    ParagraphStyle("code", CELL, backColor=BAND, borderPadding=4, spaceBefore=6, spaceAfter=10),
    ParagraphStyle("note", CELL, textColor=GREY, spaceBefore=3),
    ParagraphStyle("end", _BODY, fontName=BOLD, alignment=TA_CENTER, spaceBefore=18),
)
STYLES = {style.name: style for style in _STYLES}


class _RightToLeftParagraph(Flowable):
    """Wrapped first and reordered after, or its last words would come on its first line."""

    def __init__(self, content: str, style: ParagraphStyle, link: str) -> None:
        super().__init__()
        self._content, self.style, self._link = content, style, link

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        style, lines = self.style, []
        for text in self._content.split("\n"):
            direction = direction_of(text)
            for line in wrapped(text, width, style.fontName == BOLD, style.fontSize):
                lines.append(as_drawn(line, direction))
        if direction_of(self._content) == "R" and len(lines) > 1 and style.alignment == TA_LEFT:
            style = ParagraphStyle(style.name, style, alignment=TA_RIGHT)
        self._set = _set_as_given("\n".join(lines), style, self._link)
        self.width, self.height = self._set.wrap(width, height)
        return self.width, self.height

    def split(self, width: float, height: float) -> list[Flowable]:
        self.wrap(width, height)
        return self._set.split(width, height)

    def draw(self) -> None:
        self._set.drawOn(self.canv, 0, 0)


def paragraph(content: str, style: ParagraphStyle, link: str = "") -> Flowable:
    """`link` is the key of a bookmark."""
    if has_right_to_left(content):
        return _RightToLeftParagraph(content, style, link)
    return _set_as_given(content, style, link)


def _set_as_given(content: str, style: ParagraphStyle, link: str) -> Paragraph:
    text = markup(content)
    return Paragraph(f'<a href="#{link}">{text}</a>' if link else text, style)


def styled_text(content: str, style: str) -> Flowable:
    return paragraph(content, STYLES[style])
