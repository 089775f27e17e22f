"""Blocks laid out on pages, with the contents, the page frame and any attached files."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from typing import Any

from reportlab import platypus
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, PageBreak, SimpleDocTemplate

from certification.core.clock import now
from certification.report.blocks import (
    Banner,
    Block,
    Contents,
    Figure,
    Heading,
    Masthead,
    OnePage,
    Text,
)
from certification.report.page_numbers import (
    FOOTER_SIZE,
    Bookmarked,
    NumberedCanvas,
    PageOfHeading,
    draw_page_number,
)
from certification.report.pdf_table import table_flowables
from certification.report.styles import (
    BAND,
    BANNER_COLOURS,
    CELL,
    GREY,
    INK,
    LINE,
    STYLES,
    paragraph,
    styled_text,
)
from certification.report.table import Table
from certification.report.typeface import REGULAR, as_drawn, load_fonts

PAPERS = {"a4": A4, "letter": LETTER}

_MARGIN = 18 * mm
_FRAME_PADDING = 6


def _masthead(masthead: Masthead, width: float) -> Flowable:
    title = styled_text(masthead.title, "title")
    if not masthead.logo_png:
        return title
    logo = platypus.Image(BytesIO(masthead.logo_png), 42 * mm, 16 * mm, kind="proportional")
    style: list[Any] = [
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        ("ALIGN", (1, 0), (1, 0), "RIGHT"),
        ("FONTNAME", (0, 0), (-1, -1), REGULAR),
        *((side, (0, 0), (-1, -1), 0) for side in ("LEFTPADDING", "RIGHTPADDING")),
    ]
    return platypus.Table([[title, logo]], [width - 44 * mm, 44 * mm], style=style, spaceAfter=6)


def _banner(banner: Banner, width: float) -> Flowable:
    fill, ink = BANNER_COLOURS.get(banner.verdict, (BAND, INK))
    label = paragraph(banner.label, ParagraphStyle("label", STYLES["verdict"], textColor=ink))
    words = [styled_text(banner.subject, "subject"), styled_text(banner.conclusion, "body")]
    style: list[Any] = [
        ("BACKGROUND", (0, 0), (0, 0), fill),
        ("BOX", (0, 0), (-1, -1), 0.8, INK),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        ("FONTNAME", (0, 0), (-1, -1), REGULAR),
        ("LEFTPADDING", (1, 0), (1, 0), 9),
        *((side, (0, 0), (-1, -1), 5) for side in ("TOPPADDING", "BOTTOMPADDING")),
    ]
    widths = [41 * mm, width - 41 * mm]
    return platypus.Table([[label, words]], widths, style=style, spaceBefore=16, spaceAfter=4)


def _flowables(blocks: Sequence[Block], width: float, height: float) -> Iterator[Flowable]:
    for place, block in enumerate(blocks):
        follows_a_heading = place > 0 and isinstance(blocks[place - 1], Heading)
        match block:
            case Text():
                yield styled_text(block.content, block.style)
            case Table():
                parts = table_flowables(block, width)
                # The heading above has already made room, and must not be left behind.
                yield from parts[1:] if follows_a_heading and block.title else parts
            case Heading():
                if block.new_page:
                    yield PageBreak()
                elif not follows_a_heading:
                    yield CondPageBreak(50 * mm if block.is_chapter else 36 * mm)
                title = styled_text(block.title, "chapter" if block.is_chapter else "section")
                yield Bookmarked(title, block, _key_at(place))
            case Figure():
                caption = [styled_text(block.title, "heading")] if block.title else []
                note = [styled_text(block.note, "note")] if block.note else []
                yield platypus.KeepTogether([*caption, block.draw(width), *note])
            case OnePage():
                inside = _flowables(block.blocks, width, height)
                kept = [x for x in inside if not isinstance(x, CondPageBreak)]
                yield platypus.KeepInFrame(width, height, kept, mode="shrink")
                yield PageBreak()
            case Masthead():
                yield _masthead(block, width)
            case Banner():
                yield _banner(block, width)
            case Contents():
                yield styled_text("Contents", "chapter")
                yield _contents(blocks, width)


def _key_at(place: int) -> str:
    """The bookmark of the heading that has this place among the blocks."""
    return f"heading-{place}"


def _contents(blocks: Sequence[Block], width: float) -> Flowable:
    """reportlab's own contents page would wrap a right-to-left title after it was reordered."""
    rows = [
        [paragraph(block.title, CELL, link=_key_at(place)), PageOfHeading(_key_at(place))]
        for place, block in enumerate(blocks)
        if isinstance(block, Heading) and block.is_chapter
    ]
    style: list[Any] = [
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, LINE),
        ("FONTNAME", (0, 0), (-1, -1), REGULAR),
    ]
    style += [(side, (0, 0), (-1, -1), 2) for side in ("TOPPADDING", "BOTTOMPADDING")]
    return platypus.Table(rows, [width - 40, 40], style=style)


def build_pdf(
    blocks: Sequence[Block],
    title: str,
    footer: str,
    paper: str,
    attached: Mapping[str, bytes],
    created: str,
) -> bytes:
    load_fonts()

    def frame(canvas: Canvas, document: SimpleDocTemplate) -> None:
        canvas.setFont(REGULAR, FOOTER_SIZE)
        canvas.setFillColor(GREY)
        edge = _MARGIN + _FRAME_PADDING
        canvas.drawString(edge, 11 * mm, as_drawn(footer))
        draw_page_number(canvas, PAPERS[paper][0] - edge, 11 * mm)
        canvas.setDateFormatter(lambda *_: f"D:{re.sub('[^0-9]', '', created)[:14]}+00'00'")

    margins: dict[str, Any] = dict.fromkeys(
        ("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN
    )
    content = BytesIO()
    document = SimpleDocTemplate(
        content, pagesize=PAPERS[paper], title=title, author="cardcert", invariant=1, **margins
    )
    flowables = list(_flowables(blocks, document.width - 2 * _FRAME_PADDING, document.height))
    document.build(flowables, onFirstPage=frame, onLaterPages=frame, canvasmaker=NumberedCanvas)
    if not attached:
        return content.getvalue()
    from certification.report.attachments import with_attachments  # pypdf is slow to import.

    return with_attachments(content.getvalue(), attached)


def short_pdf(title: str, blocks: Iterable[Block], footer: str, paper: str) -> bytes:
    """A document of today's date, with its title on top and nothing attached."""
    return build_pdf([Text(title, "title"), *blocks], title, footer, paper, {}, now())
