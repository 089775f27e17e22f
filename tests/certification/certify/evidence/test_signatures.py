"""Signatures that outlive their certificates, and what may be added to a signed report."""

from io import BytesIO
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID
from pyhanko.pdf_utils.generic import (
    ArrayObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    StreamObject,
)
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import fields, signers

from certification import api
from certification.certify.evidence.signing import load_key, signed
from tests.certification.certify.evidence.keys import (
    key_of,
    make_key,
    make_stamper,
    rsa_key,
    serving,
)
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


FLAWED_CHAINS = {
    "short RSA": ("weak_key", "lab", lambda: {"key": rsa_key(1024)}),
    "small curve": ("weak_key", "lab", lambda: {"key": ec.generate_private_key(ec.SECP192R1())}),
    "SHA-1 certificate": ("weak_key", "lab", lambda: {"digest": hashes.SHA1()}),
    "MD5 in the middle": ("weak_key", "middle", lambda: {"digest": hashes.MD5()}),
    "short RSA in the middle": ("weak_key", "middle", lambda: {"key": rsa_key(1024)}),
    "short root": ("weak_key", "root", lambda: {"key": rsa_key(1024)}),
    "root on a small curve": (
        "weak_key",
        "root",
        lambda: {"key": ec.generate_private_key(ec.SECP224R1())},
    ),
    "root that is a person": ("unfit_issuer", "root", lambda: {"is_authority": False}),
    "root that does not say": ("unfit_issuer", "root", lambda: {"is_authority": "unsaid"}),
    "root for documents": ("unfit_issuer", "root", lambda: {"usage": "digital_signature"}),
    "root for no further authority": ("unfit_issuer", "root", lambda: {"path_length": 0}),
    "a person in the middle": ("unfit_issuer", "middle", lambda: {"is_authority": False}),
}


def make_chain(**changes):
    root = make_key("root", **{"key": rsa_key()} | changes.get("root", {}))
    sound = {"key": rsa_key(), "issuer": root, "is_authority": True}
    middle = make_key("middle", **sound | changes.get("middle", {}))
    make_key("lab", issuer=middle, chain=["middle", "root"], **changes.get("lab", {}))


@pytest.mark.parametrize("flaw", FLAWED_CHAINS)
def test_a_flawed_chain_is_neither_trusted_nor_signed_with(verified, pdf, flaw):
    state, where, change = FLAWED_CHAINS[flaw]
    make_chain(**{where: change()})
    content = signed(pdf, key_of("lab"))
    result = verified(content, "root")
    assert outcome(result) == ("fail", state)
    assert f"Common Name: {where}" in result["signature"]["fault"]
    assert outcome(verified(content, "lab")) == (
        ("fail", state) if where == "lab" else ("pass", "trusted")
    )
    assert verified(content)["verdict"] == "pass"  # Its pages were compared, and nothing changed.
    with pytest.raises(api.InputError, match="would not trust"):
        load_key(Path("lab.p12"), "sesame")


def test_a_sound_chain_is_trusted_and_its_revocation_is_left_open(verified, pdf):
    make_chain(root={"path_length": 1, "usage": "key_cert_sign"}, middle={"path_length": 0})
    content = signed(pdf, load_key(Path("lab.p12"), "sesame"))
    for trusted in ("root", "middle", "lab"):
        result = verified(content, trusted)
        assert outcome(result) == ("pass", "trusted")
    unchecked = {x["id"] for x in result["findings"] if x["verdict"] == "not_assessed"}
    assert unchecked == {"verify.files", "verify.results", "verify.revocation"}


def test_a_signature_over_a_weak_hash_is_not_trusted(verified, pdf):
    make_key("lab", rsa_key())
    about = signers.PdfSignatureMetadata("Signature", md_algorithm="sha1")
    content = signers.sign_pdf(update_of(pdf), about, key_of("lab")).getvalue()
    assert outcome(verified(content, "lab")) == ("fail", "weak_key")


@pytest.mark.parametrize("flaw", ["short key", "short root", "no authority", "SHA-1"])
def test_a_flawed_stamp_proves_no_time(cardcert, verified, pdf, monkeypatch, flaw):
    make_key("lab", issuer=make_key("root"), days=(-400, -100))
    key = rsa_key(1024 if flaw == "short root" else 2048)
    clocks = make_key("clocks", key, is_authority=flaw != "no authority")
    stamper = make_stamper("clock", -200, bits=1024 if flaw == "short key" else 2048, issuer=clocks)
    digest = "sha1" if flaw == "SHA-1" else "sha256"
    update = update_of(signed(pdf, key_of("lab")))
    content = signers.PdfTimeStamper(stamper).timestamp_pdf(update, digest).getvalue()
    result = verified(content, "root", stamper="clocks")
    assert (*outcome(result), result["signature"]["stamp_trusted"]) == ("fail", "expired", False)
    cause = "is no authority" if flaw == "no authority" else "weak"
    assert cause in result["findings"][-1]["message"]
    if flaw == "short key":
        monkeypatch.setenv("CARDCERT_SIGN_PASSWORD", "sesame")
        make_key("current")
        with serving(stamper) as address:
            run = cardcert("certify", "--sign=current.p12", "--timestamp", address)
        assert (run.code, "would not trust a time stamp" in run.err) == (2, True)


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


def blank_the_first_page(update):
    """Its drawing becomes a dictionary with the same entries, and no content."""
    reference = update.find_page_for_modification(0)[0].get_object().raw_get("/Contents")
    update.objects[0, reference.idnum] = DictionaryObject(reference.get_object())


def add_a_note_of_no_size(update):
    note = {"/Subtype": NameObject("/Text"), "/Rect": ArrayObject([NumberObject(0)] * 4)}
    note = DictionaryObject({NameObject(key): value for key, value in note.items()})
    update.register_annotation(update.find_page_for_modification(0)[0], update.add_object(note))


def add_a_field_that_no_page_lists(update):
    box = ArrayObject(map(NumberObject, (0, 0, 600, 720)))
    field = {"/Subtype": NameObject("/Widget"), "/FT": NameObject("/Tx"), "/Rect": box}
    field = DictionaryObject({NameObject(key): value for key, value in field.items()})
    listed = update.root["/AcroForm"]["/Fields"]
    listed.append(update.add_object(field))
    update.update_container(listed)


@pytest.mark.parametrize(
    "change", [blank_the_first_page, add_a_note_of_no_size, add_a_field_that_no_page_lists]
)
def test_a_countersignature_may_bring_nothing_that_shows(verified, pdf, change):
    make_key("lab")
    make_key("other")
    change(update := update_of(signed(pdf, key_of("lab"))))
    result = verified(countersigned(update, "other"), "lab")
    assert outcome(result) == ("fail", "trusted")
    assert "More was added" in result["findings"][0]["message"]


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
