"""Files that a PDF carries."""

import zlib
from collections.abc import Mapping
from io import BytesIO
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject


def with_attachments(pdf: bytes, files: Mapping[str, bytes]) -> bytes:
    # The file's id is left behind. reportlab makes it from SOURCE_DATE_EPOCH, and `verify` must
    # draw the same bytes whatever that is set to.
    reader, writer = PdfReader(BytesIO(pdf)), PdfWriter()
    writer.pdf_header = reader.pdf_header
    writer.clone_reader_document_root(reader)
    writer.metadata = reader.metadata
    for name, content in files.items():
        # pypdf would store them as they are, which makes a report three times as large.
        file: Any = writer.add_attachment(name, zlib.compress(content)).pdf_object
        file["/EF"]["/F"][NameObject("/Filter")] = NameObject("/FlateDecode")
    writer.write(written := BytesIO())
    return written.getvalue()
