import hashlib
import json
import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from pyhanko.pdf_utils.generic import StreamObject
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import fields, signers
from pypdf import PdfReader

from certification import api
from certification.certify import pipeline
from certification.certify.evidence import signing
from certification.certify.evidence.manifest import as_text, hashes_of
from tests.certification.certify.evidence.keys import make_key
from tests.certification.cli.test_certify import text_of
from tests.certification.play.logs.support import played
from tests.support import spec

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "evidence"
    api.certify([spec("jacks-or-better")], folder, quick=True)
    return folder


@pytest.fixture
def folder(made, cardcert):
    return Path(shutil.copytree(made, "evidence"))


def rehash(folder):
    """As someone would who wished to hide a change."""
    (folder / "SHA256SUMS").unlink()
    (folder / "SHA256SUMS").write_bytes(as_text(hashes_of(folder)))


def sign(folder, name):
    key = signing.load_key(Path(f"{name}.p12"), "sesame")
    (folder / "report.pdf").write_bytes(signing.signed((folder / "report.pdf").read_bytes(), key))
    rehash(folder)


def append(path, content=b"\n"):
    path.write_bytes(path.read_bytes() + content)


def test_the_manifest_the_attachments_and_the_junit_file(cardcert, folder):
    if shutil.which("sha256sum"):
        subprocess.run(["sha256sum", "-c", "--quiet", "SHA256SUMS"], cwd=folder, check=True)
    pdf = PdfReader(folder / "report.pdf")
    assert pdf.attachments["results.json"] == [(folder / "results.json").read_bytes()]
    others = (x for x in folder.iterdir() if x.name not in ("report.pdf", "SHA256SUMS"))
    lines = {f"{hashlib.sha256(x.read_bytes()).hexdigest()}  {x.name}" for x in others}
    assert set(pdf.attachments["evidence.sha256"][0].decode().splitlines()) == lines
    assert len([entry for entry in pdf.outline if not isinstance(entry, list)]) == 9
    assert all(
        f"Page {n} of {len(pdf.pages)}" in x.extract_text()
        for n, x in enumerate(pdf.pages, start=1)
    )
    assert "Laboratory Not stated" in text_of(folder / "report.pdf")
    scope, junit = (
        json.loads((folder / "results.json").read_bytes())["scope"],
        ElementTree.parse(folder / "junit.xml"),
    )
    assert (len(junit.findall(".//testcase")), len(junit.findall(".//error"))) == (
        sum(scope.values()),
        scope["inconclusive"],
    )
    run = cardcert("verify", folder, "--json")
    assert (run.code, run.json["signature"]["state"]) == (0, "unsigned")


@pytest.mark.parametrize("hide", [False, True], ids=["openly", "with a new manifest"])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda folder: append(folder / "results.json"),
        lambda folder: append(folder / "report.pdf"),
        lambda folder: append(folder / "jacks-or-better.log.jsonl"),
        lambda folder: (folder / "junit.xml").unlink(),
        lambda folder: (folder / "report.pdf").unlink(),
        lambda folder: (folder / ".extra").write_text("x"),
    ],
)
def test_changed_missing_or_added_evidence_fails(cardcert, folder, spoil, hide):
    spoil(folder)
    if hide:
        rehash(folder)
    assert cardcert("verify", folder).code == 1


def test_unknown_trusted_and_other_signers(cardcert, folder):
    make_key("signer", issuer=make_key("authority"))
    make_key("stranger")
    assert cardcert("verify", folder, "--trust", "signer.pem").code == 1
    sign(folder, "signer")
    alone = shutil.copy(folder / "report.pdf", "alone.pdf")
    for trusted, code, state in (
        (None, 0, "unknown_key"),
        ("signer", 0, "trusted"),
        ("authority", 0, "trusted"),
        ("stranger", 1, "unknown_key"),
    ):
        run = cardcert("verify", alone, "--json", *["--trust", f"{trusted}.pem"] * bool(trusted))
        assert (run.code, run.json["signature"]["state"]) == (code, state)
    content = Path(alone).read_bytes()
    assert (cardcert("report", folder).code, (folder / "report.pdf").read_bytes()) == (2, content)
    exhibit = ["replay", folder / "jacks-or-better.log.jsonl", "--round", 1, "--pdf", alone]
    assert "is signed" in cardcert(*exhibit, "--overwrite").err
    for spoiled in (
        content + b"\n",
        content + b"% more\n%%EOF\n",
        content.replace(b"ReportLab", b"ReportLob", 1),
        content[:-300],
    ):
        Path(alone).write_bytes(spoiled)
        assert cardcert("verify", alone).code == 1
    Path(alone).write_bytes(content)
    make_key("signer")  # the same name, on another key
    assert cardcert("verify", alone, "--trust", "signer.pem").code == 1


def test_no_option_replaces_a_signed_report(cardcert, folder):
    make_key("signer")
    sign(folder, "signer")
    report, log = folder / "report.pdf", folder / "jacks-or-better.log.jsonl"
    content, before = report.read_bytes(), hashes_of(folder)
    renamed = Path(shutil.copy(report, "report.bak"))
    commands = [["certify", "jacks-or-better", "--quick", "--out", folder], ["report", folder]]
    for target in (report, renamed):
        commands += [
            ["report", folder, "--out", target],
            ["review", folder, "--out", target],
            ["replay", log, "--export", target],
            ["replay", log, "--round=1", "--pdf", target],
            ["cases", "jacks-or-better", "--out", target],
            ["rng", "dump", "--format=decks", "--count=1", "--out", target],
        ]
    for command in commands:
        run = cardcert(*command, "--overwrite")
        assert (run.code, "is signed" in run.err) == (2, True), command
    with pytest.raises(api.InputError, match="is signed"):
        api.certify([spec("jacks-or-better")], folder, quick=True, overwrite=True)
    assert (hashes_of(folder), renamed.read_bytes()) == (before, content)


def test_no_command_spoils_evidence_by_writing_into_it(cardcert, folder):
    before, log = hashes_of(folder), folder / "jacks-or-better.log.jsonl"
    other = shutil.copytree(folder, "other")
    for command in (
        ["review", folder, "--out", folder / "checklist.toml"],
        ["replay", log, "--round=1", "--pdf", folder / "round.pdf"],
        ["replay", log, "--export", folder / "findings.csv"],
        ["report", folder, "--out", folder / "junit.xml"],
        ["report", other, "--out", folder / "report.pdf"],
        ["certify", "jacks-or-better", "--quick", "--out", folder / "again"],
    ):
        assert (cardcert(*command, "--overwrite").code, hashes_of(folder)) == (2, before), command


def test_pages_repainted_before_signing_fail(cardcert, folder):
    def repainted():
        update = IncrementalPdfFileWriter(BytesIO((folder / "report.pdf").read_bytes()))
        paint = update.add_object(StreamObject(stream_data=b"0 0 600 720 re f"))
        update.add_stream_to_page(1, paint)
        return update

    make_key("signer")
    key = signing.load_key(Path("signer.p12"), "sesame")
    in_one_update = signers.sign_pdf(repainted(), signers.PdfSignatureMetadata("Signature"), key)
    repainted().write(unsigned := BytesIO())
    visible = signers.sign_pdf(
        IncrementalPdfFileWriter(BytesIO((folder / "report.pdf").read_bytes())),
        signers.PdfSignatureMetadata("Signature"),
        key,
        new_field_spec=fields.SigFieldSpec("Signature", on_page=1, box=(0, 0, 600, 720)),
    )
    for pdf in (
        in_one_update.getvalue(),
        visible.getvalue(),
        signing.signed(unsigned.getvalue(), key),
    ):
        Path("alone.pdf").write_bytes(pdf)
        result = cardcert("verify", "alone.pdf", "--json").json
        assert (result["verdict"], result["signature"]["state"]) == ("fail", "unknown_key")


def test_a_verdict_that_its_findings_do_not_give_fails(cardcert, folder):
    results = json.loads((folder / "results.json").read_bytes())
    (folder / "results.json").write_text(json.dumps(results | {"verdict": "pass"}))
    cardcert("report", folder, "--overwrite")
    rehash(folder)
    assert "do not follow from its findings" in cardcert("verify", folder).out


def test_a_report_is_checked_with_its_folder_though_the_manifest_is_gone(cardcert, folder):
    (folder / "SHA256SUMS").unlink()
    assert cardcert("verify", folder / "report.pdf").code == 1


def test_certify_signs_with_a_password_from_the_environment(cardcert, monkeypatch):
    make_key("lab", rsa.generate_private_key(65537, 2048))
    make_key("old", days=(-2, -1))
    Path("lab.toml").write_text(
        'laboratory = "Ærø Test Lab"\npaper = "Letter"\nauthor = "a\u200cb"\n', "utf-8"
    )
    command = ["certify", "jacks-or-better", "--quick", "--config", "lab.toml", "--sign"]
    assert "CARDCERT_SIGN_PASSWORD" in cardcert(*command, "lab.p12").err
    monkeypatch.setenv("CARDCERT_SIGN_PASSWORD", "sesame")
    assert "expired" in cardcert(*command, "old.p12").err
    assert "Report:" in cardcert(*command, "lab.p12").out
    assert cardcert("verify", "cardcert-report", "--trust", "lab.pem").code == 0
    assert (
        PdfReader("cardcert-report/report.pdf").pages[0].mediabox.height,
        "Ærø Test Lab" in text_of("cardcert-report/report.pdf"),
    ) == (792, True)
    if shutil.which("pdfsig"):
        said = subprocess.run(
            ["pdfsig", "-nocert", "cardcert-report/report.pdf"], capture_output=True, text=True
        ).stdout
        assert all(
            words in said for words in ("Signature is Valid", "Total document signed", "ETSI.CAdES")
        )


def test_drawing_again_gives_the_same_bytes_and_hides_no_change(cardcert, folder):
    content = (folder / "report.pdf").read_bytes()
    (folder / "report.pdf").unlink()
    assert (cardcert("report", folder).code, (folder / "report.pdf").read_bytes()) == (0, content)
    run = cardcert("report", folder, "--paper=letter")
    assert (run.code, "--overwrite" in run.err) == (2, True)
    assert (folder / "report.pdf").read_bytes() == content
    for options in (["--paper=letter"], ["--out", folder / "report.pdf"]):
        assert cardcert("report", folder, "--overwrite", *options).code == 0
        assert cardcert("verify", folder).code == 0

    results = json.loads((folder / "results.json").read_bytes())
    results["findings"] += [
        results["findings"][0] | {"message": "Word " * 100, "verdict": "fail"}
    ] * 10_000
    (folder / "results.json").write_text(json.dumps(results))
    assert "will fail" in cardcert("report", folder, "--overwrite").err
    assert len(PdfReader(folder / "report.pdf").pages) < 40
    assert "more findings, which findings.csv lists" in text_of(folder / "report.pdf")
    assert cardcert("verify", folder).code == 1


def test_an_interrupted_run_leaves_no_report(cardcert, monkeypatch):
    def interrupted(content):
        raise KeyboardInterrupt

    monkeypatch.setattr(pipeline, "pdf_of", interrupted)
    assert (cardcert("certify", "jacks-or-better", "--quick").code, list(Path().iterdir())) == (
        130,
        [],
    )


def test_evidence_of_format_1_is_not_accused_and_verifies_once_drawn_again(cardcert):
    shutil.unpack_archive(Path(__file__).parent / "golden" / "evidence.format-1.zip", "old")
    result = cardcert("verify", "old", "--json").json
    left = [x["id"] for x in result["findings"] if x["verdict"] in ("fail", "inconclusive")]
    assert (result["verdict"], left) == ("inconclusive", ["verify.report"])
    Path("old/report.pdf").unlink()
    assert cardcert("report", "old").code == cardcert("verify", "old").code == 0


@pytest.mark.parametrize("name", ["deuces-wild", "wild-five"])
def test_an_exhibit_has_the_cards_the_rules_and_the_proof(cardcert, name):
    played(Path("log"), name)
    recalled = cardcert("replay", "log", "--round", 2, "--pdf", "round.pdf", "--json").json["round"]
    text = text_of("round.pdf")
    assert len(PdfReader("round.pdf").pages) <= 2
    assert all(
        words in text
        for words in (recalled["key"], recalled["key_commitment"], "♠", *recalled["rules"])
    )
