"""Sheets in several styles and kinds of file, and specs drafted from them."""

import io
import re
from functools import cache
from pathlib import Path

import docx
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from certification.rules.drafts.draft import draft_spec
from certification.rules.sheets.reading import sheet_from
from specs.loader import spec_from_document
from tests.support import ROOT, spec

SAMPLES = Path(__file__).parent / "samples"
TRIPLE_DOUBLE = (ROOT / "specs" / "sheets" / "triple-double.txt").read_text("utf-8")
RAKE = "The house keeps 30% of every win."
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def sheet_of(text):
    return sheet_from(text.encode(), "sheet.txt")


def finish(document):
    """As an author would, who accepts each suggestion and sets aside what has none."""
    for part in (*document["rules"], *document.get("set_aside", ())):
        if part.pop("to_do", "") and "id" in part and part["basis"] == "stated":
            part |= {} if "behaviours" in part else {"set_aside": "The platform does this."}
    for reading in document["readings"].values():
        if reading.pop("to_do", ""):
            reading["basis"] = "stated"
    return document


@cache
def finished(text=TRIPLE_DOUBLE, template="jacks-or-better"):
    return spec_from_document(finish(draft_spec(spec(template), sheet_of(text)).document()), "done")


def blocks_of(text):
    """Each line, but with the rows of a table together as lists of cells."""
    blocks = []
    for line in filter(None, text.splitlines()):
        cells = re.split(" {2,}", line)
        if len(cells) == 1:
            blocks.append(line)
        elif isinstance(blocks[-1], list):
            blocks[-1].append(cells)
        else:
            blocks.append([cells])
    return blocks


def as_pdf(text, **options):
    """On a narrow page, so that its sentences wrap."""
    file, style = io.BytesIO(), getSampleStyleSheet()["BodyText"]
    story = [Table(x) if isinstance(x, list) else Paragraph(x, style) for x in blocks_of(text)]
    SimpleDocTemplate(file, pagesize=(440, 600), **options).build(story)
    return file.getvalue()


def drawn(*pages):
    canvas = Canvas(file := io.BytesIO())
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def one_rule(canvas):
    canvas.drawString(50, 700, "The game is played with one standard deck of 52 cards.")


def word_document(text):
    document = docx.Document()
    for block in blocks_of(text):
        if isinstance(block, list):
            table = document.add_table(len(block), len(block[0]))
            for row, cells in zip(table.rows, block, strict=True):
                for cell, words in zip(row.cells, cells, strict=True):
                    cell.text = words
        else:
            document.add_paragraph(block, "Heading 1" if len(block) < 20 else None)
    return document


def saved_word(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_word(text):
    return saved_word(word_document(text))
