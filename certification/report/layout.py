"""The look of a PDF: fonts, text, tables and the page frame."""

from collections.abc import Callable, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab import platypus
from reportlab.lib import colors
from reportlab.lib.enums import TA_CENTER, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, Paragraph, SimpleDocTemplate, Spacer

from certification.report.table import Badge, Cell, Table

_REGULAR, _BOLD = "DejaVuSans", "DejaVuSans-Bold"
_MARGIN = 18 * mm
_WIDTH = A4[0] - 2 * _MARGIN - 12  # a frame pads each side by 6 points
_PADDING = 4
_WIDEST_WORD = _WIDTH * 0.3
_INK, _GREY, _LINE, _BAND = map(colors.HexColor, ("#1b2a41", "#555555", "#c8ccd2", "#e9ecf1"))
_BADGE_COLOURS = {  # dark, light and none, so that they differ in black and white too
    "fail": (colors.HexColor("#9b1c1c"), colors.white),
    "inconclusive": (colors.HexColor("#f6dfa4"), colors.black),
    "pass": (None, colors.HexColor("#14532d")),
}

_BODY = ParagraphStyle("body", fontName=_REGULAR, fontSize=9, leading=13, spaceAfter=6)
_CELL = ParagraphStyle("cell", _BODY, fontSize=7.5, leading=10, spaceAfter=0)
_STYLES = {
    "body": _BODY,
    "title": ParagraphStyle(
        "title", fontName=_BOLD, fontSize=21, leading=26, textColor=_INK, spaceAfter=8
    ),
    "chapter": ParagraphStyle(
        "chapter",
        fontName=_BOLD,
        fontSize=14,
        leading=18,
        textColor=_INK,
        spaceBefore=14,
        spaceAfter=6,
    ),
    "heading": ParagraphStyle(
        "heading",
        fontName=_BOLD,
        fontSize=10,
        leading=13,
        textColor=_INK,
        spaceBefore=10,
        spaceAfter=4,
    ),
    "note": ParagraphStyle("note", _CELL, textColor=_GREY, spaceBefore=3),
    "end": ParagraphStyle("end", _BODY, fontName=_BOLD, alignment=TA_CENTER, spaceBefore=18),
}


@cache
def _characters_with_glyphs() -> frozenset[int]:
    fonts = [TTFont(x, Path(__file__).parent / "fonts" / f"{x}.ttf") for x in (_REGULAR, _BOLD)]
    for font in fonts:
        pdfmetrics.registerFont(font)
    return frozenset(fonts[0].face.charToGlyph).intersection(fonts[1].face.charToGlyph)


def _drawable(text: str) -> str:
    """A character that the font lacks is named, where it would otherwise be an empty box."""
    known = _characters_with_glyphs()
    return "".join(x if ord(x) in known or x == "\n" else f"[U+{ord(x):04X}]" for x in text)


def _paragraph(content: str, style: ParagraphStyle) -> Paragraph:
    """The one way that text enters a PDF: Paragraph would obey any markup in it."""
    return Paragraph(escape(_drawable(content)).replace("\n", "<br/>"), style)


def text(content: str, style: str = "body") -> Paragraph:
    return _paragraph(content, _STYLES[style])


def chapter(title: str) -> list[Flowable]:
    return [CondPageBreak(70 * mm), text(title, "chapter")]


def table(source: Table) -> list[Flowable]:
    if not source.rows:
        return []
    numeric = [source.is_numeric(column) for column in range(len(source.headers))]
    aligned = [ParagraphStyle("cell", _CELL, alignment=TA_RIGHT) if x else _CELL for x in numeric]
    commands: list[tuple[object, ...]] = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, _LINE),
        ("LEFTPADDING", (0, 0), (-1, -1), _PADDING),
        ("RIGHTPADDING", (0, 0), (-1, -1), _PADDING),
        ("TOPPADDING", (0, 0), (-1, -1), 2),
        ("FONTNAME", (0, 0), (-1, -1), _REGULAR),
    ]
    grid = []
    if has_header := any(source.headers):
        commands.append(("BACKGROUND", (0, 0), (-1, 0), _BAND))
        bold = [ParagraphStyle("header", style, fontName=_BOLD) for style in aligned]
        grid.append(list(map(_paragraph, source.headers, bold)))
    for row in source.rows:
        styles = list(aligned)
        for column, cell in enumerate(row):
            if isinstance(cell, Badge):
                fill, ink = _BADGE_COLOURS.get(cell.verdict, (None, _GREY))
                styles[column] = ParagraphStyle("badge", _CELL, fontName=_BOLD, textColor=ink)
                if fill:
                    commands.append(("BACKGROUND", (column, len(grid)), (column, len(grid)), fill))
        grid.append(list(map(_paragraph, map(str, row), styles)))

    drawn = platypus.Table(
        grid,
        _column_widths(source),
        style=commands,  # type: ignore[arg-type]
        repeatRows=int(has_header),
        splitInRow=1 if _has_a_huge_cell(source) else 0,
    )
    title = [CondPageBreak(35 * mm), text(source.title, "heading")] if source.title else []
    return [*title, drawn, text(source.note, "note") if source.note else Spacer(0, 4)]


def _has_a_huge_cell(source: Table) -> bool:
    """Only then may a row be taller than a page, and have to break."""
    return any(len(_drawable(str(cell))) > 900 for row in source.rows for cell in row)


def _column_widths(source: Table) -> list[float]:
    """Each column gets its longest word, and the rest goes to those with the most to wrap."""

    def width(content: str, bold: bool) -> float:
        font = _BOLD if bold else _REGULAR
        return pdfmetrics.stringWidth(_drawable(content), font, _CELL.fontSize) + 2 * _PADDING + 1

    least, wanted = [], []
    for column, header in enumerate(source.headers):
        cells: Sequence[Cell] = [row[column] for row in source.rows]
        texts = [(header, True), *((str(cell), isinstance(cell, Badge)) for cell in cells)]
        words = [width(word, bold) for content, bold in texts for word in content.split()]
        least.append(min(_WIDEST_WORD, max(words, default=2 * _PADDING + 1)))
        lines = [width(line, bold) for content, bold in texts for line in content.split("\n")]
        wanted.append(min(_WIDTH, max(lines)))
    if sum(wanted) <= _WIDTH or sum(least) >= _WIDTH:
        shares = wanted if sum(wanted) <= _WIDTH else least
        return [share * _WIDTH / sum(shares) for share in shares]
    stretch = (_WIDTH - sum(least)) / (sum(wanted) - sum(least))
    return [low + (high - low) * stretch for low, high in zip(least, wanted, strict=True)]


def build_pdf(story: Callable[[], list[Flowable]], title: str, footer: str) -> bytes:
    """Drawn twice, since each page says how many there are."""
    pages = 0

    def frame(canvas: Canvas, document: SimpleDocTemplate) -> None:
        canvas.setFont(_REGULAR, 7)
        canvas.setFillColor(_GREY)
        canvas.drawString(_MARGIN + 6, 11 * mm, footer)
        canvas.drawRightString(A4[0] - _MARGIN - 6, 11 * mm, f"Page {document.page} of {pages}")

    for _ in range(2):
        content = BytesIO()
        margins: dict[str, Any] = dict.fromkeys(
            ("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN
        )
        document = _Document(
            content, pagesize=A4, title=title, author="cardcert", invariant=1, **margins
        )
        document.build(story(), onFirstPage=frame, onLaterPages=frame)
        pages = document.page
    return content.getvalue()


class _Document(SimpleDocTemplate):
    def afterFlowable(self, flowable: Flowable) -> None:  # noqa: N802
        if isinstance(flowable, Paragraph) and flowable.style.name == "chapter":
            title = flowable.getPlainText()
            self.canv.bookmarkPage(title)
            self.canv.addOutlineEntry(title, title)
