"""What a PDF carries, the revisions that it holds, and whether two PDFs show the same."""

import re
from io import BytesIO
from typing import Any

from pyhanko.pdf_utils.generic import ArrayObject, DictionaryObject, StreamObject
from pyhanko.pdf_utils.reader import PdfFileReader

# A file that is laid out for the web has an early end with the offset 0, which ends no revision.
_END_OF_REVISION = re.compile(rb"startxref\s+0*[1-9]\d*\s+%%EOF\r?\n?")
_SET_BY_COMPRESSION = re.compile(
    rb"\nstream\n.*?(endstream\n|\Z)|/Length \d+|\d{10} 00000 n|startxref\n\d+", re.DOTALL
)
_NEVER_SHOWN = {"/DSS", "/Extensions", "/Length", "/Metadata", "/ModDate", "/Producer", "/Version"}


def attachments(pdf: bytes) -> dict[str, bytes] | None:
    """None if it cannot be read as a PDF that has some."""
    try:
        names = PdfFileReader(BytesIO(pdf)).root["/Names"]["/EmbeddedFiles"]["/Names"]
        return {str(names[at]): names[at + 1]["/EF"]["/F"].data for at in range(0, len(names), 2)}
    except Exception:  # A damaged PDF can fail its parser in any way.
        return None


def revision_ends(pdf: bytes) -> list[int]:
    """A signature or a stamp is appended, so the bytes up to each of these were once the file."""
    return [end.end() for end in _END_OF_REVISION.finditer(pdf)]


def is_same_drawing(pdf: bytes, drawn: bytes) -> bool:
    """Two builds of zlib pack the same pages into different bytes. Nothing else may differ."""
    if pdf == drawn:
        return True
    is_framed_alike = _SET_BY_COMPRESSION.sub(b"", pdf) == _SET_BY_COMPRESSION.sub(b"", drawn)
    return is_framed_alike and show_the_same(pdf, drawn)


def show_the_same(one: bytes, other: bytes) -> bool:
    """Every page, font, link and attachment is compared. Invisible signatures are left aside."""
    try:
        first, second = PdfFileReader(BytesIO(one)), PdfFileReader(BytesIO(other))
        return _are_equal(first.root, second.root) and _are_equal(
            first.trailer_view["/Info"], second.trailer_view["/Info"]
        )
    except Exception:  # A damaged PDF can fail its parser in any way.
        return False


def _are_equal(first: Any, second: Any) -> bool:
    waiting: list[tuple[Any, Any]] = [(first, second)]
    compared = {}  # A page names its parent, so the objects form loops.
    while waiting:
        one, other = (each.get_object() for each in waiting.pop())
        if (id(one), id(other)) in compared:
            continue
        compared[id(one), id(other)] = one, other  # Held here, neither id can be used again.
        if isinstance(one, StreamObject) and one.data != other.data:
            return False
        if isinstance(one, DictionaryObject | ArrayObject):
            parts, other_parts = _shown_parts(one), _shown_parts(other)
            if type(one) is not type(other) or parts.keys() != other_parts.keys():
                return False
            waiting += [(parts[key], other_parts[key]) for key in parts]
        elif one != other:
            return False
    return True


def _shown_parts(container: Any) -> dict[Any, Any]:
    if isinstance(container, ArrayObject):
        return dict(enumerate(container))
    parts = {key: container[key] for key in container.keys() - _NEVER_SHOWN}
    if shown := [each for each in parts.pop("/Annots", ()) if not _is_invisible_field(each)]:
        parts["/Annots"] = ArrayObject(shown)
    # A viewer draws an XFA form in place of the pages, and may draw a field that no page lists.
    form = parts.get("/AcroForm")
    if form and "/XFA" not in form and all(map(_is_invisible_field, form["/Fields"])):
        del parts["/AcroForm"]
    return parts


def _is_invisible_field(reference: Any) -> bool:
    """Other kinds of annotation, such as a note or a line, can show though they have no size."""
    field = {key: value.get_object() for key, value in reference.get_object().items()}
    return (
        field.get("/Subtype", "/Widget") == "/Widget"
        and not any(field.get("/Rect", ()))
        and not field.keys() & {"/A", "/AA"}
        and all(map(_is_invisible_field, field.get("/Kids", ())))
    )
