"""Where a marker can be found among the files that a command wrote."""

from pathlib import Path

from pypdf import PdfReader


def contents_of(path):
    """A PDF's pages and attachments are packed, so its bytes alone would show nothing."""
    yield path.read_bytes().decode(errors="replace")
    if path.suffix == ".pdf":
        pdf = PdfReader(path)
        yield "".join(page.extract_text() for page in pdf.pages)
        for versions in pdf.attachments.values():
            yield from (content.decode() for content in versions)


def files_holding(marker, folder):
    """Without regard to spaces, since a page may break a line anywhere."""
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    assert files
    wanted = "".join(marker.split())
    return sorted(
        path.relative_to(folder).as_posix()
        for path in files
        if any(wanted in "".join(text.split()) for text in contents_of(path))
    )
