"""Whether a report shows what the results that it carries say."""

from certification.certify.evidence import revisions
from certification.certify.evidence.drawing import (
    EMBEDDED_HASHES,
    NewerFormatError,
    parse_results,
    pdf_of,
)
from certification.certify.evidence.manifest import RESULTS, as_text
from certification.certify.evidence.signature import MAX_SIGNATURES, Signature
from certification.certify.evidence.software import software
from certification.core.findings import Finding, overall, scope
from certification.core.results.certification import extent_of
from certification.play.logs.format.records import sha256
from certification.report.pdf import PAPERS
from specs.errors import InputError

DO_NOT_RELY = "Do not rely on it. Obtain the evidence again from whoever made it."

_DRAWING_LIBRARIES = ("reportlab", "pypdf", "zlib", "python", "python-bidi", "arabic-reshaper")
_MAX_REVISIONS = 2 * MAX_SIGNATURES + 1  # Each may come with an update that holds its chain.


class Carried:
    """The results that a report carries as an attachment, and all that follows from them."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.results = parse_results(content, f"The report's {RESULTS}")
        self.hashes = self.results.files | {RESULTS: sha256(content)}
        self._drawings: dict[str, bytes] = {}

    def draw(self, pdf: bytes) -> bool:
        """Whether they draw this PDF, on any paper."""
        for paper in sorted(PAPERS, key=lambda paper: paper != self.results.paper):
            if paper not in self._drawings:
                try:
                    self._drawings[paper] = pdf_of(self.content, paper=paper)
                except InputError:
                    return False
            if revisions.is_same_drawing(pdf, self._drawings[paper]):
                return True
        return False

    def name_other_software(self) -> bool:
        """This is only their word, so it may spare a report an accusation but never passes one."""
        then, now = self.results.software, software()
        differ = any(then.versions.get(x) != now.versions.get(x) for x in _DRAWING_LIBRARIES)
        return differ or then.source_sha256 != now.source_sha256

    def verdicts_follow(self) -> bool:
        results = self.results
        for game in results.games:
            own = results.findings_of(game)
            if (game.verdict, game.scope) != (overall(own), scope(own)):
                return False
            if game.extent not in (None, extent_of(game.clauses, own)):
                return False
        findings = results.findings
        return (results.verdict, results.scope) == (overall(findings), scope(findings))


def carried_by(pdf: bytes) -> Carried | None:
    try:
        return Carried((revisions.attachments(pdf) or {}).get(RESULTS, b""))
    except NewerFormatError:
        raise
    except InputError:
        return None


def judge_report(pdf: bytes, carried: Carried | None, signed: Signature) -> Finding:
    if carried is None:
        return _failure("The report is missing or damaged, or carries no results.")
    if (revisions.attachments(pdf) or {}).get(EMBEDDED_HASHES) != as_text(carried.hashes):
        return _failure("The report's hashes are not those of its results.")
    if not carried.verdicts_follow():
        return _failure("The report's verdicts do not follow from its findings.")
    ends = revisions.revision_ends(pdf)
    if not ends or not _was_only_signed(pdf, ends, signed):
        return _failure("More was added to the report than invisible signatures and stamps.")
    if carried.draw(pdf[: ends[0]]):
        return Finding("verify.report", "pass", "The report is what its results draw.")
    if not carried.name_other_software():
        return _failure("The report is not what its results draw.")
    return _drawn_otherwise(carried, signed)


def _was_only_signed(pdf: bytes, ends: list[int], signed: Signature) -> bool:
    """An update could repaint the pages, so the file must show what each of its revisions did."""
    if not signed.updates_the_file:
        return ends == [len(pdf)]
    if len(ends) > _MAX_REVISIONS:
        return False
    return all(revisions.show_the_same(pdf[:end], pdf) for end in ends if end < len(pdf))


def _drawn_otherwise(carried: Carried, signed: Signature) -> Finding:
    release = carried.results.software.versions.get("cardcert", "of an unknown release")
    differ = (
        "The report's pages are not those that its results draw here. It says that other software"
        f" drew it (cardcert {release})"
    )
    if signed.state == "trusted":
        message = f"{differ}. They are the pages that the trusted signature covers."
        return Finding("verify.report", "not_assessed", message)
    remedy = (
        "Set these pages aside: in a copy of the folder, delete report.pdf, run `cardcert report"
        " DIR`, and verify and read the new report."
    )
    if signed.state == "unknown_key":
        remedy += " Or, if you trust the signer, give their certificate as --trust."
    message = f"{differ}, so they may be honest or may have been altered."
    return Finding("verify.report", "inconclusive", message, remedy)


def _failure(message: str) -> Finding:
    return Finding("verify.report", "fail", message, DO_NOT_RELY)
