"""PAdES signatures on a report: making one, and checking one. Nothing here uses a network."""

import logging
import warnings
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

from asn1crypto import x509 as asn1
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, pkcs12

from specs.errors import InputError
from specs.files import read_bytes

with warnings.catch_warnings(action="ignore"):  # it imports ciphers that are on their way out
    from pyhanko.pdf_utils.generic import StreamObject
    from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
    from pyhanko.pdf_utils.reader import PdfFileReader
    from pyhanko.sign import fields, signers, validation
    from pyhanko.sign.validation.settings import KeyUsageConstraints
    from pyhanko_certvalidator import ValidationContext

for _name in ("pyhanko", "pyhanko_certvalidator"):  # an untrusted key is an answer, not an error
    logging.getLogger(_name).addHandler(logging.NullHandler())

_CHANGED_BY_SIGNING = {
    "/AcroForm",
    "/Annots",
    "/Extensions",
    "/Metadata",
    "/ModDate",
    "/Producer",
    "/Version",
}


class WrongPasswordError(InputError):
    pass


@dataclass(frozen=True)
class Signature:
    state: Literal["unsigned", "broken", "unknown_key", "trusted"]
    signer: str = ""
    fingerprint: str = ""
    fault: str = ""


def load_key(path: Path, password: str | None) -> signers.SimpleSigner:
    content, secret = read_bytes(path), password.encode() if password else None
    try:
        key, certificate, _ = pkcs12.load_key_and_certificates(content, secret)
    except ValueError:
        raise WrongPasswordError(
            f"Cannot open {path}: it is no PKCS#12 file, or the password is wrong. Set"
            " CARDCERT_SIGN_PASSWORD, or run in a terminal to be asked."
        ) from None
    if certificate is None or not isinstance(key, rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey):
        raise InputError(f"{path} must hold a certificate and its RSA or elliptic-curve key.")
    if not certificate.not_valid_before_utc <= datetime.now(UTC) <= certificate.not_valid_after_utc:
        raise InputError(f"The certificate in {path} has expired, or is not yet valid.")
    signer: signers.SimpleSigner = signers.SimpleSigner.load_pkcs12_data(
        content, [], passphrase=secret
    )
    return signer


def signed(pdf: bytes, signer: signers.SimpleSigner) -> bytes:
    about = signers.PdfSignatureMetadata("Signature", subfilter=fields.SigSeedSubFilter.PADES)
    content: bytes = signers.sign_pdf(
        IncrementalPdfFileWriter(BytesIO(pdf)), about, signer
    ).getvalue()
    return content


def load_certificates(path: Path) -> list[asn1.Certificate]:
    content = read_bytes(path)
    try:
        pem = b"-----BEGIN" in content
        found = (
            x509.load_pem_x509_certificates(content)
            if pem
            else [x509.load_der_x509_certificate(content)]
        )
    except ValueError:
        raise InputError(f"{path} is not a certificate, in PEM or DER.") from None
    return [asn1.Certificate.load(each.public_bytes(Encoding.DER)) for each in found]


def attachments(pdf: bytes) -> dict[str, bytes] | None:
    """None if it cannot be read as a PDF that has some."""
    try:
        names = PdfFileReader(BytesIO(pdf)).root["/Names"]["/EmbeddedFiles"]["/Names"]
        return {str(names[at]): names[at + 1]["/EF"]["/F"].data for at in range(0, len(names), 2)}
    except Exception:  # a damaged PDF can fail its parser in any way
        return None


def adds_only_itself(pdf: bytes) -> bool:
    """A signature comes as an update to the file, and an update could also repaint its pages."""
    try:
        reader: Any = PdfFileReader(BytesIO(pdf))
        original, updates = reader.get_historical_resolver(0), reader.xrefs
        if updates.total_revisions != 2 or original.root_ref != reader.root_ref:
            return False
        replaced = updates.explicit_refs_in_revision(1) & updates.explicit_refs_in_revision(0)
        return not updates.refs_freed_in_revision(1) and all(
            _looks_the_same(original(each), reader.get_object(each)) for each in replaced
        )
    except Exception:  # likewise
        return False


def _looks_the_same(before: Any, after: Any) -> bool:
    def entries(dictionary: Any) -> dict[str, str]:
        return {x: repr(dictionary.raw_get(x)) for x in dictionary.keys() - _CHANGED_BY_SIGNING}

    drawn = [
        [repr(x) for x in page.get("/Annots", ()) if any(x.get_object()["/Rect"])]
        for page in (before, after)
    ]
    is_plain = not isinstance(after, StreamObject)
    return is_plain and entries(before) == entries(after) and drawn[0] == drawn[1]


def check(pdf: bytes, trusted: list[asn1.Certificate]) -> Signature:
    try:
        embedded = PdfFileReader(BytesIO(pdf)).embedded_signatures
        if not embedded:
            return (
                Signature("broken", fault="it was cut off")
                if b"/ByteRange" in pdf
                else Signature("unsigned")
            )
        certificate = embedded[0].signer_cert
        context = ValidationContext(trust_roots=trusted, allow_fetching=False)
        any_usage = KeyUsageConstraints(key_usage=set())
        status = validation.validate_pdf_signature(
            embedded[0], context, key_usage_settings=any_usage
        )
    except Exception:  # likewise
        return Signature("broken", fault="the file cannot be read")
    signer = certificate.subject.human_friendly, certificate.sha256.hex()
    if not (status.intact and status.valid):
        return Signature("broken", *signer, "the file was changed after signing")
    if status.coverage != validation.SignatureCoverageLevel.ENTIRE_FILE:
        return Signature("broken", *signer, "bytes were added after signing")
    # The very certificate stays trusted after it expires. One that it issued must still be valid.
    known = status.bottom_line or any(each.dump() == certificate.dump() for each in trusted)
    return Signature("trusted" if known else "unknown_key", *signer)
