"""Evidence cannot turn a check of `verify` off, and what is harmless is not taken for tampering."""

import json
import shutil
import zlib
from io import BytesIO
from pathlib import Path
from unicodedata import normalize

import pytest
from pyhanko.pdf_utils.generic import NumberObject
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pypdf import PdfReader, PdfWriter

from certification import api
from certification.certify.evidence.drawing import pdf_of
from certification.certify.evidence.manifest import as_text, hashes_of, sha256_of
from certification.certify.evidence.signing import signed
from certification.play.logs.replaying.replay import replay
from tests.certification.certify.evidence.keys import key_of, make_key
from tests.certification.play.logs.support import played
from tests.support import ROOT, spec

pytestmark = pytest.mark.slow

LOG = "jacks-or-better.log.jsonl"
SHEET = "inputs/règles été.txt"
CLAIMS = {
    "source": lambda software: software.update(source_sha256="0" * 64),
    "reportlab": lambda software: software["versions"].update(reportlab="3.6"),
    "nothing": lambda software: software["versions"].clear(),
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    parent = tmp_path_factory.mktemp("made")
    sheet = shutil.copy(ROOT / "specs/sheets/triple-double.txt", parent / Path(SHEET).name)
    api.certify([spec("jacks-or-better")], parent / "evidence", quick=True, sheets=[sheet])
    return parent / "evidence"


@pytest.fixture
def folder(made, cardcert):
    return Path(shutil.copytree(made, "evidence"))


@pytest.fixture
def verified(cardcert, folder):
    """The verdict, and the checks that kept it from a pass."""

    def run(*options):
        result = cardcert("verify", folder, "--json", *options).json
        left = {x["id"] for x in result["findings"] if x["verdict"] in ("fail", "inconclusive")}
        return result["verdict"], *sorted(left)

    return run


def put_report(folder, pdf):
    (folder / "report.pdf").write_bytes(pdf)
    (folder / "SHA256SUMS").unlink()
    (folder / "SHA256SUMS").write_bytes(as_text(hashes_of(folder)))


def rewrite(folder, change):
    """Leaves every hash in agreement with the changed results, and gives their report."""
    results = json.loads((folder / "results.json").read_bytes())
    change(results)
    (folder / "results.json").write_bytes(content := json.dumps(results).encode())
    put_report(folder, pdf := pdf_of(content))
    return pdf


def claim_other_software(folder, claim="source"):
    return rewrite(folder, lambda results: CLAIMS[claim](results["software"]))


def with_another_first_page(pdf):
    writer = PdfWriter(clone_from=PdfReader(BytesIO(pdf)))
    writer.pages[0].replace_contents(writer.pages[1].get_contents())
    writer.write(swapped := BytesIO())
    return swapped.getvalue()


def test_a_swapped_page_fails(folder, verified):
    put_report(folder, with_another_first_page((folder / "report.pdf").read_bytes()))
    assert verified() == ("fail", "verify.report")


@pytest.mark.parametrize("claim", CLAIMS)
def test_pages_are_compared_whatever_software_is_claimed(folder, verified, claim):
    pdf = claim_other_software(folder, claim)
    assert verified() == ("pass",)
    put_report(folder, with_another_first_page(pdf))
    assert verified() == ("inconclusive", "verify.report")
    put_report(folder, pdf + b"more")
    assert verified() == ("fail", "verify.report")


def test_only_a_trusted_signature_stands_in_for_the_comparison(folder, verified):
    make_key("lab")
    pdf = with_another_first_page(claim_other_software(folder))
    put_report(folder, signed(pdf, key_of("lab")))
    assert verified() == ("inconclusive", "verify.report")
    assert verified("--trust=lab.pem") == ("pass",)


def test_another_document_cannot_follow_the_true_one(folder, verified):
    make_key("other")
    pdf = (folder / "report.pdf").read_bytes()
    # This copy's offsets allow for what will come before it, and it never refers to that.
    swapped = BytesIO()
    swapped.write(pdf)
    PdfWriter(clone_from=BytesIO(with_another_first_page(pdf))).write_stream(swapped)
    put_report(folder, signed(swapped.getvalue(), key_of("other")))
    assert verified() == ("fail", "verify.report")


def test_an_unsigned_update_fails_whatever_software_is_claimed(folder, verified):
    update = IncrementalPdfFileWriter(BytesIO(claim_other_software(folder)))
    page = update.find_page_for_modification(0)[0]
    page.get_object()["/Rotate"] = NumberObject(180)
    update.mark_update(page)
    update.write(turned := BytesIO())
    put_report(folder, turned.getvalue())
    assert verified() == ("fail", "verify.report")


def test_the_same_pages_pass_however_zlib_packed_them(folder, verified, monkeypatch):
    compress, content = zlib.compress, (folder / "results.json").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(zlib, "compress", lambda data: compress(data, 1))
        repacked = pdf_of(content)
    assert repacked != (folder / "report.pdf").read_bytes()
    put_report(folder, repacked)
    assert verified() == ("pass",)


def test_a_changed_drawing_in_an_unchanged_frame_fails(folder, verified, monkeypatch):
    compress, content = zlib.compress, (folder / "results.json").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(
            zlib, "compress", lambda data: compress(data.replace(b"(Authorisation)", b"(Approved)"))
        )
        put_report(folder, pdf_of(content))
    assert "Approved" in PdfReader(folder / "report.pdf").pages[0].extract_text()
    assert verified() == ("fail", "verify.report")


def test_a_pass_cannot_be_given_a_greater_extent(folder, verified):
    rewrite(folder, lambda results: results["games"][0].update(extent="complete"))
    assert verified() == ("fail", "verify.report")


def test_a_log_cannot_be_dropped(folder, verified):
    (folder / LOG).unlink()
    rewrite(folder, lambda results: results["files"].pop(LOG))
    assert verified() == ("inconclusive", "verify.log")


def test_a_log_cannot_be_left_unreplayed(folder, verified):
    rewrite(folder, lambda results: results["games"][0]["logs"].clear())
    assert verified() == ("inconclusive", "verify.log")


def test_a_log_cannot_be_swapped_for_another_game_s_or_for_none(folder, verified):
    def record(results):
        results["files"][LOG] = sha256_of(folder / LOG)
        results["games"][0]["logs"][LOG] = head

    played(Path("other"), "deuces-wild")
    head = replay(Path("other")).result().head_sha256
    shutil.copy("other", folder / LOG)
    rewrite(folder, record)
    assert verified() == ("fail", "verify.log")
    (folder / LOG).write_bytes(b"")
    rewrite(folder, record)
    assert verified() == ("inconclusive", "verify.log")


def test_every_leftover_is_passed_over_by_name(cardcert, folder):
    locks = [".cardcert.lock", f"{LOG}.lock", f"{LOG}.seat-0123abcd"]
    unfinished = [".report.pdf.77", *(f".unfinished-77/inputs/{n}.csv" for n in range(20))]
    for name in locks + unfinished:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("" if name in locks else "half")
    run = cardcert("verify", folder, "--json")
    said = next(x["message"] for x in run.json["findings"] if x["id"] == "verify.passed_over")
    assert (run.code, [name for name in locks + unfinished if name not in said]) == (0, [])


@pytest.mark.parametrize(
    "name", [".cardcert.lock", f"{LOG}.lock", "notes.lock", ".unfinished-77", "corrected.pdf"]
)
def test_a_file_that_only_resembles_a_leftover_was_added(folder, verified, name):
    (folder / name).write_text("%PDF- Read this instead.")
    assert verified() == ("fail", "verify.files")


def test_a_report_drawn_again_into_the_folder_is_compared_too(cardcert, folder, verified):
    copy = folder / "letter.pdf"
    for options in ([], ["--overwrite"]):
        assert cardcert("report", folder, "--paper=letter", "--out", copy, *options).code == 0
    assert verified() == ("pass",)
    copy.write_bytes(with_another_first_page(copy.read_bytes()))
    assert verified() == ("fail", "verify.files")
    copy.unlink()
    copy.write_bytes(with_another_first_page(claim_other_software(folder)))
    assert verified() == ("inconclusive", "verify.copy")


def test_decomposed_accents_name_the_same_file(cardcert, folder, verified):
    decomposed = (folder / SHEET).rename(folder / normalize("NFD", SHEET))
    assert verified() == ("pass",)
    cardcert("certify", "jacks-or-better", "--quick", "--previous", folder, "--out=next")
    content = Path("next/inputs/previous", SHEET).read_bytes()
    if not (folder / SHEET).exists():  # This disk tells the two apart, so there can be both.
        (folder / SHEET).write_bytes(content)
        assert verified() == ("fail", "verify.files")
        (folder / SHEET).unlink()
    decomposed.write_bytes(content + b"!")
    assert verified() == ("fail", "verify.files")
    cardcert("certify", "jacks-or-better", "--quick", "--out", folder, "--overwrite")
    assert (verified(), decomposed.exists()) == (("pass",), False)


def test_the_signed_evidence_of_release_2_is_never_accused(cardcert):
    release = ROOT / "tests" / "releases" / "2.0"
    shutil.unpack_archive(release / "evidence.zip", "old")
    findings = cardcert("verify", "old", "--json").json["findings"]
    left = {(x["id"], x["verdict"]) for x in findings if x["verdict"] in ("fail", "inconclusive")}
    assert left <= {("verify.report", "inconclusive")}
