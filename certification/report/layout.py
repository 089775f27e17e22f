"""Blocks laid out on pages, with the contents, the page frame and any attached files."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from reportlab import platypus
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfdoc
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, PageBreak, SimpleDocTemplate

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
from certification.report.styles import (
    BAND,
    BANNER_COLOURS,
    CELL,
    GREY,
    INK,
    LINE,
    STYLES,
    Rehearsal,
    paragraph,
    styled_text,
)
from certification.report.table import Table
from certification.report.table_layout import table_flowables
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


class _Document(SimpleDocTemplate):
    def __init__(self, content: BytesIO, paper: str, title: str) -> None:
        margins: dict[str, Any] = dict.fromkeys(
            ("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN
        )
        super().__init__(
            content, pagesize=PAPERS[paper], title=title, author="cardcert", invariant=1, **margins
        )
        self.headings: dict[int, Heading] = {}
        """By the id of the paragraph that shows each."""
        self.pages_of_chapters: list[int] = []

    def afterFlowable(self, flowable: Flowable) -> None:  # noqa: N802
        if heading := self.headings.get(id(flowable)):
            if heading.is_chapter:
                self.pages_of_chapters.append(self.page)
            chapter = f"chapter-{len(self.pages_of_chapters)}"
            key = chapter if heading.is_chapter else f"{chapter}-{heading.title}"
            self.canv.bookmarkPage(key, fit="XYZ", top=self.frame._y + 40)  # type: ignore[attr-defined]
            self.canv.addOutlineEntry(
                heading.title, key, level=int(not heading.is_chapter), closed=True
            )

    def flowables(self, blocks: Sequence[Block], pages: Sequence[int]) -> Iterable[Flowable]:
        width = self.width - 2 * _FRAME_PADDING
        for before, block in zip([None, *blocks], blocks, strict=False):
            match block:
                case Text():
                    yield styled_text(block.content, block.style)
                case Table():
                    parts = table_flowables(block, width)
                    # The heading above has already made room, and must not be left behind.
                    yield from parts[isinstance(before, Heading) and bool(block.title) :]
                case Heading():
                    if block.new_page:
                        yield PageBreak()
                    elif not isinstance(before, Heading):
                        yield CondPageBreak(50 * mm if block.is_chapter else 36 * mm)
                    title = styled_text(block.title, "chapter" if block.is_chapter else "section")
                    self.headings[id(title)] = block
                    yield title
                case Figure():
                    caption = [styled_text(block.title, "heading")] if block.title else []
                    note = [styled_text(block.note, "note")] if block.note else []
                    yield platypus.KeepTogether([*caption, block.draw(width), *note])
                case OnePage():
                    inside = self.flowables(block.blocks, pages)
                    kept = [x for x in inside if not isinstance(x, CondPageBreak)]
                    yield platypus.KeepInFrame(width, self.height, kept, mode="shrink")
                    yield PageBreak()
                case Masthead():
                    yield _masthead(block, width)
                case Banner():
                    yield _banner(block, width)
                case Contents():
                    chapters = [x.title for x in blocks if isinstance(x, Heading) and x.is_chapter]
                    yield from (
                        styled_text("Contents", "chapter"),
                        _contents(chapters, pages, width),
                    )


def _contents(chapters: list[str], pages: Sequence[int], width: float) -> Flowable:
    right = ParagraphStyle("page", CELL, alignment=TA_RIGHT)
    rows = [
        [paragraph(title, CELL, link=f"chapter-{number}"), paragraph(str(page), right)]
        for number, (title, page) in enumerate(
            zip(chapters, pages or [0] * len(chapters), strict=True), start=1
        )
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
    """Drawn twice, since each page says how many there are, and the contents where things are."""
    load_fonts()
    pages, chapters = 0, list[int]()

    def frame(canvas: Canvas, document: SimpleDocTemplate) -> None:
        canvas.setFont(REGULAR, 7)
        canvas.setFillColor(GREY)
        edge = _MARGIN + _FRAME_PADDING
        canvas.drawString(edge, 11 * mm, as_drawn(footer))
        canvas.drawRightString(PAPERS[paper][0] - edge, 11 * mm, f"Page {document.page} of {pages}")
        canvas.setDateFormatter(lambda *_: f"D:{re.sub('[^0-9]', '', created)[:14]}+00'00'")
        if document.page == 1 and attached:
            _attach(canvas, attached)

    for canvas in (Rehearsal, Canvas):
        document = _Document(content := BytesIO(), paper, title)
        # `build` empties its list, and a heading is known by the id of a paragraph in it.
        flowables = list(document.flowables(blocks, chapters))
        with _without_the_environment_s_date():
            document.build(
                flowables.copy(), onFirstPage=frame, onLaterPages=frame, canvasmaker=canvas
            )
        pages, chapters = document.page, document.pages_of_chapters
    return content.getvalue()


@contextmanager
def _without_the_environment_s_date() -> Iterator[None]:
    """reportlab would put it in the file's id, and `verify` could not then draw the same bytes."""
    epoch = os.environ.pop("SOURCE_DATE_EPOCH", None)
    try:
        yield
    finally:
        if epoch is not None:
            os.environ["SOURCE_DATE_EPOCH"] = epoch


def _attach(canvas: Any, files: Mapping[str, bytes]) -> None:
    """reportlab has no call for this."""
    pdf: Any = pdfdoc
    names = []
    for name in sorted(files):
        stream = pdf.PDFStream(
            pdf.PDFDictionary({"Type": pdf.PDFName("EmbeddedFile")}),
            files[name],
            [pdf.PDFZCompress],
        )
        file = {
            "Type": pdf.PDFName("Filespec"),
            "F": pdf.PDFString(name),
            "EF": pdf.PDFDictionary({"F": canvas._doc.Reference(stream)}),
        }
        names += [pdf.PDFString(name), pdf.PDFDictionary(file)]
    tree = pdf.PDFDictionary({"Names": pdf.PDFArray(names)})
    canvas._doc.Catalog.Names = pdf.PDFDictionary({"EmbeddedFiles": tree})
