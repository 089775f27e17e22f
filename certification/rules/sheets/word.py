"""The text of a Word file: a line for each paragraph and each row of a table.

python-docx's own `paragraphs` leaves out tables, text boxes, tracked insertions and footnotes.
A rule can stand in any of them, so this walks the XML.
"""

import io
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import docx
from docx.oxml import parse_xml

from certification.rules.sheets.limits import MAX_LINES, check_length
from specs.errors import InputError

MAX_UNPACKED_BYTES = 100_000_000
MAX_XML_BYTES = 20_000_000
MAX_TAGS = 1_000_000
_OTHER_PARTS = ("header", "footer", "footnotes", "endnotes")
_NOT_SHOWN = ("Fallback", "del", "moveFrom", "pPr")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def word_text(content: bytes, name: str) -> tuple[str, int]:
    """With the number of its pictures. A heading begins with #, and | parts a row's cells."""
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(content)), name)
        document = docx.Document(io.BytesIO(content))
        headings = {
            style.style_id
            for style in document.styles
            if (style.name or "").startswith(("Heading", "Title"))
        }
        others, pictures = [], 0
        for link in document.part.rels.values():
            kind = link.reltype.rpartition("/")[2]
            pictures += kind == "image"
            if kind in _OTHER_PARTS:
                others.append(link.target_part.blob)
        roots = [document.element.body, *map(parse_xml, dict.fromkeys(others))]
        parts = []
        for root in roots:
            lines = list(islice(_lines(root, headings), MAX_LINES + 1))
            check_length(name, sum(map(len, lines)), len(lines))
            parts.append("\n".join(lines))
    except InputError:
        raise
    except Exception:  # Another kind of archive, or a damaged one, can raise nearly anything.
        raise InputError(f"{name} is not a Word file that can be read. Save it as .docx.") from None
    return "\n\n".join(dict.fromkeys(part for part in parts if part.strip())), pictures


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """Before any XML is parsed, since each tag then takes over a hundred bytes of memory."""
    files = archive.infolist()
    of_xml = [file for file in files if file.filename.endswith((".xml", ".rels"))]
    if (
        sum(file.file_size for file in files) > MAX_UNPACKED_BYTES
        or sum(file.file_size for file in of_xml) > MAX_XML_BYTES
        or sum(archive.read(file).count(b"<") for file in of_xml) > MAX_TAGS
    ):
        raise InputError(
            f"{name} is past the limits of a Word file: {MAX_UNPACKED_BYTES:,} bytes when unpacked,"
            f" of which up to {MAX_XML_BYTES:,} are XML, with up to {MAX_TAGS:,} tags. Give the"
            " rules alone, or as text."
        )


def _lines(element: Any, headings: set[str]) -> Iterator[str]:
    for child in _children(element):
        match _tag(child):
            case "p":
                boxes: list[Any] = []
                text = "".join(_characters(child, boxes))
                yield f"# {text}" if text.strip() and child.style in headings else text
                for box in boxes:
                    yield from _lines(box, headings)
            case "tr":
                yield from _row(child, headings)
            case _:
                yield from _lines(child, headings)


def _row(row: Any, headings: set[str]) -> Iterator[str]:
    cells = [[x for x in _lines(cell, headings) if x.strip()] for cell in _children(row)]
    cells = [cell for cell in cells if cell]
    if any(len(cell) > 2 for cell in cells):  # The table only lays out the page.
        yield from (line for cell in cells for line in cell)
    else:
        yield " | ".join(" ".join(cell).replace("\n", " ") for cell in cells)


def _characters(element: Any, boxes: list[Any]) -> Iterator[str]:
    for child in _children(element):
        if (tag := _tag(child)) == "t":
            yield child.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "txbxContent":
            boxes.append(child)
        else:
            yield from _characters(child, boxes)


def _children(element: Any) -> Iterator[Any]:
    return (child for child in element if _tag(child) not in _NOT_SHOWN)


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
