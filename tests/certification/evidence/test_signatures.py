"""Signatures that outlive their certificates, and what may be added to a signed report."""

from io import BytesIO
from pathlib import Path

import pytest
from cryptography.x509.oid import ExtendedKeyUsageOID
from pyhanko.pdf_utils.generic import StreamObject
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import fields, signers

from certification import api
from certification.evidence.signing import signed
from tests.certification.evidence.keys import key_of, make_key, make_stamper, serving
from tests.support import spec

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "evidence"
    api.certify([spec("jacks-or-better")], folder, quick=True)
    return (folder / "report.pdf").read_bytes()


@pytest.fixture
def verified(cardcert):
    def run(content, *trusted, stamper=None):
        Path("alone.pdf").write_bytes(content)
        options = [f"--trust={name}.pem" for name in trusted]
        options += [f"--trust-stamper={stamper}.pem"] if stamper else []
        return cardcert("verify", "alone.pdf", "--json", *options).json

    return run


def outcome(result):
    return result["verdict"], result["signature"]["state"]


def update_of(content):
    return IncrementalPdfFileWriter(BytesIO(content))


def countersigned(update, name, **options):
    about = signers.PdfSignatureMetadata("Second")
    return signers.sign_pdf(update, about, key_of(name), **options).getvalue()


def stamped_later(content, stamper):
    return signers.PdfTimeStamper(stamper).timestamp_pdf(update_of(content), "sha256").getvalue()


@pytest.mark.parametrize(
    ("usage", "purpose", "is_fit"),
    [
        ("digital_signature", None, True),
        ("content_commitment", ExtendedKeyUsageOID.EMAIL_PROTECTION, True),
        ("key_agreement", None, False),
        ("key_cert_sign", None, False),
        ("digital_signature", ExtendedKeyUsageOID.SERVER_AUTH, False),
        ("digital_signature", ExtendedKeyUsageOID.TIME_STAMPING, False),
    ],
)
def test_a_key_must_be_for_signing(cardcert, verified, pdf, monkeypatch, usage, purpose, is_fit):
    make_key("lab", issuer=make_key("root"), usage=usage, purpose=purpose)
    for trusted in ("root", "lab"):
        result = verified(signed(pdf, key_of("lab")), trusted)
        assert outcome(result) == (("pass", "trusted") if is_fit else ("fail", "unfit_key"))
    if not is_fit:
        monkeypatch.setenv("CARDCERT_SIGN_PASSWORD", "sesame")
        assert "key usage" in cardcert("certify", "--sign", "lab.p12").err


def test_a_stamped_report_outlives_its_certificate_and_the_stamper_s(verified, pdf):
    make_key("lab", issuer=make_key("root"), days=(-400, -100))
    stamper = make_stamper("clock", on_day=-200, issuer=make_key("clocks"), days=(-300, -50))
    at_once = signed(pdf, key_of("lab"), stamper)
    for content in (at_once, stamped_later(signed(pdf, key_of("lab")), stamper)):
        assert outcome(verified(content, "root", stamper="clocks")) == ("pass", "trusted")
        assert outcome(verified(content, "root", "clocks")) == ("pass", "trusted")
        assert outcome(verified(content, "root")) == ("fail", "expired")


def test_an_expired_certificate_is_called_expired(verified, pdf):
    make_key("lab", issuer=make_key("root"), days=(-400, -100))
    make_key("stranger")
    content = signed(pdf, key_of("lab"))
    for trusted, expected in (
        ("root", ("fail", "expired")),
        ("lab", ("pass", "trusted")),
        ("stranger", ("fail", "unknown_key")),
    ):
        result = verified(content, trusted)
        assert outcome(result) == expected
        assert "The certificate expired on" in result["findings"][-1]["message"]
    too_late = signed(pdf, key_of("lab"), make_stamper("clock", on_day=-10))
    for trusted in ("root", "lab"):
        assert outcome(verified(too_late, trusted, stamper="clock")) == ("fail", "expired")


def test_only_a_stamper_s_certificate_can_stamp_and_it_vouches_for_no_signer(verified, pdf):
    root = make_key("root")
    make_key("lab", issuer=root, days=(-400, -100))
    pretender = make_stamper("own", -200, ExtendedKeyUsageOID.EMAIL_PROTECTION, issuer=root)
    assert outcome(verified(signed(pdf, key_of("lab"), pretender), "root")) == ("fail", "expired")
    make_key("customer", issuer=make_key("clocks"))
    result = verified(signed(pdf, key_of("customer")), "root", stamper="clocks")
    assert outcome(result) == ("fail", "unknown_key")


def test_a_later_stamp_or_countersignature_is_not_tampering(verified, pdf):
    make_key("lab")
    make_key("regulator")
    stamper = make_stamper("clock")
    twice = countersigned(update_of(signed(pdf, key_of("lab"))), "regulator")
    for content in (twice, stamped_later(twice, stamper)):
        for trusted, other in (("lab", "regulator"), ("regulator", "lab")):
            result = verified(content, trusted)
            assert outcome(result) == ("pass", "trusted")
            assert result["signature"]["other_signers"] == [f"Common Name: {other}"]
        assert outcome(verified(content + b"\n", "lab")) == ("fail", "broken")
    assert outcome(verified(stamped_later(pdf, stamper))) == ("pass", "unsigned")


def test_a_countersignature_that_changes_a_page_is_tampering(verified, pdf):
    make_key("lab")
    make_key("other")
    once = signed(pdf, key_of("lab"))
    repainted = update_of(once)
    repainted.add_stream_to_page(0, repainted.add_object(StreamObject(stream_data=b"0 0 9 9 re f")))
    box = fields.SigFieldSpec("Second", box=(0, 0, 600, 720))
    for content in (
        countersigned(repainted, "other"),
        countersigned(update_of(once), "other", new_field_spec=box),
    ):
        assert verified(content, "lab")["verdict"] == "fail"


def test_certify_asks_a_service_for_its_stamp(cardcert, monkeypatch):
    monkeypatch.setenv("CARDCERT_SIGN_PASSWORD", "sesame")
    make_key("lab")
    command = ["certify", "jacks-or-better", "--quick", "--sign=lab.p12", "--timestamp"]
    with serving(None) as address:
        run = cardcert(*command, address)
    assert (run.code, "gave no time stamp" in run.err) == (2, True)
    with serving(make_stamper("clock")) as address:
        assert "Report:" in cardcert(*command, address).out
    run = cardcert("verify", "cardcert-report", "--trust=lab.pem", "--trust-stamper=clock.pem")
    assert (run.code, "a trusted stamper" in " ".join(run.out.split())) == (0, True)

    for name in (".DS_Store", "._report.pdf", "Thumbs.db", "desktop.ini"):
        Path("cardcert-report", name).write_text("x")
    run = cardcert("verify", "cardcert-report")
    assert (run.code, "Passed over" in run.out, "Thumbs.db" in run.out) == (0, True, True)
    Path("cardcert-report/._another.pdf").write_text("x")
    assert cardcert("verify", "cardcert-report").code == 1
