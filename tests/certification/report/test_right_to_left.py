"""Right-to-left text reads from the top line down, and from the right along each line."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from certification.report.blocks import Banner, Contents, Heading, Masthead, OnePage, Text
from certification.report.pdf import build_pdf
from certification.report.table import Table
from certification.report.typeface import as_drawn, direction_of, label

HEBREW, ARABIC = "מילה", "كلمة"
ALEF, BET, GIMEL = "\u05d0", "\u05d1", "\u05d2"
PLACES = {
    "text": lambda words: [Text(words)],
    "cell": lambda words: [Table("", ("Clause", "Note"), [["One", words]])],
    "header": lambda words: [Table("", (words,), [["One"]])],
    "note": lambda words: [Table("", ("Note",), [["One"]], words)],
    "heading": lambda words: [Heading(words)],
    "masthead": lambda words: [Masthead(words)],
    "banner": lambda words: [Banner("pass", "PASS", words, "So.")],
    "front page": lambda words: [OnePage([Text(words)])],
}


def numbered(word, count):
    return " ".join(f"{word} {1000 + number}" for number in range(count))


def numbers_by_line(blocks):
    """Each line's, from the left. They are taken as drawn, since a reader would reorder them."""
    pdf = build_pdf(blocks, "Title", "Footer", "a4", {}, "2026-01-01T00:00:00Z")
    lines = []
    for page in PdfReader(BytesIO(pdf)).pages:
        for operands, operator in page.get_contents().operations:
            if operator == b"Tj":
                digits = re.findall(rb"1\d{3}", operands[0].original_bytes)
                lines.append([int(number) - 1000 for number in digits])
    return [line for line in lines if line]


def read_from_the_right(lines):
    return [number for line in lines for number in reversed(line)]


@pytest.mark.parametrize("word", [HEBREW, ARABIC], ids=["Hebrew", "Arabic"])
@pytest.mark.parametrize("place", PLACES)
def test_wrapped_text_reads_in_order(place, word):
    lines = numbers_by_line(PLACES[place](numbered(word, 40)))
    assert len(lines) > 2
    assert read_from_the_right(lines) == list(range(40))


def test_a_chapter_reads_in_order_in_the_contents():
    lines = numbers_by_line([Contents(), Heading(numbered(HEBREW, 40))])
    assert read_from_the_right(lines) == list(range(40)) * 2


@pytest.mark.parametrize("place", ["text", "cell"])
@pytest.mark.parametrize("lines_above", [0, 36, 37])
def test_it_reads_in_order_over_a_page_break(place, lines_above):
    blocks = [*[Text("Above")] * lines_above, *PLACES[place](numbered(HEBREW, 990))]
    assert read_from_the_right(numbers_by_line(blocks)) == list(range(990))


def test_a_word_that_no_line_holds_is_broken_in_order():
    lines = numbers_by_line([Text(f"{ALEF}1000{BET * 400}1001{GIMEL}")])
    assert lines == [[0], [1]]


def test_a_latin_word_does_not_reorder_the_words_around_it():
    note = f"{ALEF * 3} RNG {BET * 3}."
    assert as_drawn(note, direction_of(note)) == f".{BET * 3} RNG {ALEF * 3}"


def test_a_name_does_not_turn_an_english_sentence_round():
    sentence = f"{ALEF}{BET}\u200f fails the test."
    assert as_drawn(sentence, direction_of(sentence)) == f"{BET}{ALEF} fails the test."


def test_a_chart_s_label_keeps_its_beginning():
    assert label(ALEF + BET + GIMEL * 9, most=3) == f"…{BET}{ALEF}"


def test_an_english_paragraph_keeps_its_direction_after_a_hebrew_one():
    blocks = [Text(f"{numbered(HEBREW, 30)}\nMend it.")]
    pdf = build_pdf(blocks, "Title", "Footer", "a4", {}, "2026-01-01T00:00:00Z")
    assert b"(Mend it.)" in PdfReader(BytesIO(pdf)).pages[0].get_contents().get_data()
