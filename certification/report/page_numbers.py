"""Page numbers that are not known until the last page has been set.

Each is a form, which a PDF may use before it defines it. So the pages are set only once.
"""

from typing import Any

from reportlab.lib.colors import Color, black
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from certification.report.blocks import Heading
from certification.report.styles import CELL, GREY
from certification.report.typeface import REGULAR

FOOTER_SIZE = 7


class NumberedCanvas(Canvas):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.pages_of_headings: dict[str, int] = {}
        """By the key of each heading's bookmark."""

    def save(self) -> None:
        pages = self.getPageNumber() - 1
        for page in range(1, pages + 1):
            self._define_text(f"page-{page}", f"Page {page} of {pages}", FOOTER_SIZE, GREY)
        for key, page in self.pages_of_headings.items():
            self._define_text(key, str(page), CELL.fontSize, black)
        super().save()

    def _define_text(self, form: str, text: str, size: float, colour: Color) -> None:
        """The text ends at the point where the form is drawn."""
        self.beginForm(form, lowerx=-100, lowery=-5, upperx=1, uppery=10)
        self.setFont(REGULAR, size)
        self.setFillColor(colour)
        self.drawRightString(0, 0, text)
        self.endForm()


def draw_page_number(canvas: Canvas, right: float, y: float) -> None:
    canvas.saveState()
    canvas.translate(right, y)
    canvas.doForm(f"page-{canvas.getPageNumber()}")
    canvas.restoreState()


class Bookmarked(Flowable):
    """The title of a heading, which notes where it is drawn."""

    canv: NumberedCanvas

    def __init__(self, title: Flowable, heading: Heading, key: str) -> None:
        super().__init__()
        self._title, self._heading, self._key = title, heading, key
        self.spaceBefore, self.spaceAfter = title.getSpaceBefore(), title.getSpaceAfter()

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        self.width, self.height = self._title.wrap(width, height)
        return self.width, self.height

    def split(self, width: float, height: float) -> list[Flowable]:
        parts = self._title.split(width, height)
        return [Bookmarked(parts[0], self._heading, self._key), *parts[1:]] if parts else []

    def draw(self) -> None:
        self.canv.bookmarkHorizontal(self._key, 0, self.height + self.spaceBefore)
        level = 0 if self._heading.is_chapter else 1
        self.canv.addOutlineEntry(self._heading.title, self._key, level, closed=True)
        self.canv.pages_of_headings[self._key] = self.canv.getPageNumber()
        self._title.drawOn(self.canv, 0, 0)


class PageOfHeading(Flowable):
    """A cell that shows on which page a heading falls."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self._key = key

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        self.width, self.height = width, CELL.leading
        return self.width, self.height

    def draw(self) -> None:
        self.canv.translate(self.width, self.height - CELL.fontSize)
        self.canv.doForm(self._key)
