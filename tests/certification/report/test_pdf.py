from io import BytesIO

import pytest
from pypdf import PdfReader

from certification.certify.evidence.revisions import attachments, revision_ends
from certification.report.blocks import Contents, Heading, Text
from certification.report.pdf import build_pdf
from certification.report.table import Table


@pytest.mark.parametrize("lines_above", range(30, 50, 4))
def test_a_heading_stays_with_a_table_whose_first_row_is_tall(lines_above):
    tall = "\n".join(["One review may name a great many clauses."] * 14)
    blocks = [
        Heading("Game"),
        *[Text("Above.")] * lines_above,
        Heading("Reviews", is_chapter=False),
        Table("", ("Clause", "Note"), [[tall, "Seen."]]),
    ]
    pdf = build_pdf(blocks, "Title", "Footer", "a4", {}, "2026-03-01T00:00:00+00:00")
    pages = (page.extract_text() for page in PdfReader(BytesIO(pdf)).pages)
    assert "One review" in next(text for text in pages if "Reviews" in text)


def drawn(blocks, attached=None):
    return build_pdf(blocks, "Title", "Footer", "a4", attached or {}, "2026-03-01T00:00:00+00:00")


@pytest.mark.parametrize("attached", [{}, {"results.json": b"{}"}], ids=["bare", "with a file"])
def test_the_contents_and_the_bookmarks_lead_to_each_heading_s_page(attached):
    blocks = [Contents(), Heading("First"), Heading("Part", is_chapter=False, new_page=True)]
    blocks += [Heading("Last", new_page=True), Heading("Part", is_chapter=False)]
    reader = PdfReader(BytesIO(drawn(blocks, attached)))
    text = " ".join(reader.pages[0].extract_text().split())
    assert "Page 1 of 3" in text
    assert "Contents First 1 Last 3" in text
    first, [part], last, [other_part] = reader.outline
    pages = map(reader.get_destination_page_number, (first, part, last, other_part))
    assert list(pages) == [0, 1, 2, 2]
    links = [link.get_object()["/Dest"][0] for link in reader.pages[0].annotations]
    assert [reader.get_page_number(page.get_object()) for page in links] == [0, 2]


def test_a_title_that_runs_over_a_page_is_found_where_it_starts():
    blocks = [Contents(), *[Text("Above.")] * 16, Heading("Title " * 200)]
    reader = PdfReader(BytesIO(drawn(blocks)))
    assert "Title" in reader.pages[1].extract_text()
    assert list(map(reader.get_destination_page_number, reader.outline)) == [0]


def test_an_attachment_is_kept_whole_and_cannot_pass_for_the_end_of_the_file():
    files = {"results.json": b"startxref\n9\n%%EOF\n" * 100, "evidence.sha256": b"\x00\xff"}
    pdf = drawn([Text("Body")], files)
    assert attachments(pdf) == files
    assert revision_ends(pdf) == [len(pdf)]
