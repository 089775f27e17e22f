"""Text that runs over the end of a page is drawn whole, wherever the break falls."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from certification.report.blocks import Text
from certification.report.pdf import build_pdf
from certification.report.table import Table

WORDS = [f"w{number}" for number in range(400)]


@pytest.mark.parametrize("lines_above", range(33, 39))
@pytest.mark.parametrize(
    "block",
    [Text(" ".join(WORDS)), Table("", ("Note",), [[" ".join(WORDS)]])],
    ids=["text", "cell"],
)
def test_no_word_is_lost_at_a_page_break(block, lines_above):
    blocks = [*[Text("Above")] * lines_above, block]
    pdf = build_pdf(blocks, "Title", "Footer", "a4", {}, "2026-01-01T00:00:00Z")
    text = " ".join(page.extract_text() for page in PdfReader(BytesIO(pdf)).pages)
    assert re.findall(r"w\d+", text) == WORDS
    assert "Page 2 of 2" in text
