"""Checking the signatures and time stamps on a report. Nothing here uses a network."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, NamedTuple

from asn1crypto import x509 as asn1
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign import validation
from pyhanko.sign.general import find_unique_cms_attribute
from pyhanko.sign.validation.settings import KeyUsageConstraints
from pyhanko_certvalidator import ValidationContext
from pyhanko_certvalidator.policy_decl import AcceptAllAlgorithms

from certification.certify.evidence.certificates import (
    flaw_in,
    hashes_in_signature,
    hashes_in_stamp,
    is_for_signing,
)
from certification.certify.evidence.protection import has_a_signature
from certification.certify.evidence.revisions import revision_ends
from specs.errors import InputError
from specs.files import read_bytes

Certificates = list[asn1.Certificate]

MAX_SIGNATURES = 20
_ANY_USAGE = KeyUsageConstraints(key_usage=set())  # `is_for_signing` judges the usage.


@dataclass(frozen=True)
class Signature:
    state: Literal[
        "unsigned",
        "broken",
        "unfit_key",
        "weak_key",
        "unfit_issuer",
        "unknown_key",
        "expired",
        "trusted",
    ]
    signer: str = ""
    fingerprint: str = ""
    fault: str = ""
    expired_on: str = ""
    """The last day of the signer's certificate, if that has passed."""
    stamped_at: str = ""
    stamper: str = ""
    stamp_trusted: bool = False
    stamp_fault: str = ""
    """Why the stamp could not be trusted, whoever made it."""
    other_signers: list[str] = field(default_factory=list)

    @property
    def updates_the_file(self) -> bool:
        return self.state != "unsigned" or bool(self.stamped_at)


class _Stamp(NamedTuple):
    time: datetime
    by: str
    trusted: bool
    fault: str


class _BrokenError(Exception):
    pass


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


def check(pdf: bytes, trusted: Certificates, stampers: Certificates) -> Signature:
    """Describes the first trusted signature, or else the first. Every one must be intact."""
    try:
        embedded = PdfFileReader(BytesIO(pdf)).embedded_signatures
        if not embedded and has_a_signature(pdf):
            raise _BrokenError("it was cut off")
        if len(embedded) > MAX_SIGNATURES:
            raise _BrokenError(f"the file has more than {MAX_SIGNATURES} signatures")
        stamps = [_stamp_of(each, stampers) for each in embedded]
        if embedded and embedded[-1].coverage != validation.SignatureCoverageLevel.ENTIRE_FILE:
            raise _BrokenError("bytes were added after signing")
        if not all(_covers_a_revision(each, pdf) for each in embedded):
            raise _BrokenError("it covers only a part of the file that was signed")
        # A stamp also vouches for every signature that came before it.
        signatures = [
            _judged(each, trusted, _best(stamps[at:]))
            for at, each in enumerate(embedded)
            if _is_a_signature(each)
        ]
    except _BrokenError as error:
        return Signature("broken", fault=str(error))
    except Exception:  # A damaged PDF can fail its parser in any way.
        return Signature("broken", fault="the file cannot be read")
    if not signatures:
        return _stamped(Signature("unsigned"), _best(stamps))
    chosen = next((each for each in signatures if each.state == "trusted"), signatures[0])
    return replace(chosen, other_signers=[x.signer for x in signatures if x is not chosen])


def _is_a_signature(embedded: Any) -> bool:
    """What is not a signature is a time stamp on the whole document."""
    return bool(embedded.sig_object_type == "/Sig")


def _covers_a_revision(embedded: Any, pdf: bytes) -> bool:
    """From the first byte to the end of a revision, with a gap for nothing but the signature."""
    start, before, resumes, after = embedded.byte_range
    signed = pdf[: resumes + after].rstrip()
    ends_one = len(signed) in revision_ends(signed)
    return start == 0 and ends_one and bool(re.fullmatch(rb"<[0-9A-Fa-f]+>", pdf[before:resumes]))


def _status(embedded: Any, roots: Certificates, moment: datetime) -> Any:
    # What an update may change is for `revisions` to say, which allows less than pyHanko does.
    # Which keys and hashes will do is for `flaw_in` to say, which also holds the root to them.
    context = ValidationContext(
        trust_roots=roots,
        allow_fetching=False,
        moment=moment,
        algorithm_usage_policy=AcceptAllAlgorithms(),
    )
    if _is_a_signature(embedded):
        return validation.validate_pdf_signature(
            embedded, context, key_usage_settings=_ANY_USAGE, skip_diff=True
        )
    return validation.validate_pdf_timestamp(embedded, context, skip_diff=True)


def _chain_of(status: Any) -> Certificates:
    """From the signer up to a trusted certificate, or the signer alone if none was reached."""
    if status.validation_path is None:
        return [status.signing_cert]
    return list(status.validation_path.iter_certs(include_root=True))[::-1]


def _stamp_of(embedded: Any, stampers: Certificates) -> _Stamp | None:
    """The stamper's own certificate is judged at the time of the stamp."""

    def stamp_at(moment: datetime) -> Any:
        status = _status(embedded, stampers, moment)
        if not (status.intact and status.valid):
            raise _BrokenError("the file was changed after signing")
        return status.timestamp_validity if _is_a_signature(embedded) else status

    if (stamp := stamp_at(datetime.now(UTC))) is None:
        return None
    if not (stamp.intact and stamp.valid):
        raise _BrokenError("its time stamp is not of this signature")
    token = embedded.signed_data
    if _is_a_signature(embedded):
        attributes = embedded.signer_info["unsigned_attrs"]
        token = find_unique_cms_attribute(attributes, "signature_time_stamp_token")["content"]
    then, name = stamp_at(stamp.timestamp), stamp.signing_cert.subject.human_friendly
    flaw = flaw_in(_chain_of(then), hashes_in_stamp(token))
    return _Stamp(stamp.timestamp, name, then.trusted and not flaw, flaw.cause if flaw else "")


def _best(stamps: list[_Stamp | None]) -> _Stamp | None:
    return min(filter(None, stamps), key=lambda x: (not x.trusted, x.time), default=None)


def _judged(embedded: Any, trusted: Certificates, stamp: _Stamp | None) -> Signature:
    certificate, now = embedded.signer_cert, datetime.now(UTC)
    start, end = certificate.not_valid_before, certificate.not_valid_after
    signature = Signature(
        "unknown_key",
        certificate.subject.human_friendly,
        certificate.sha256.hex(),
        expired_on=f"{end:%Y-%m-%d}" if end < now else "",
    )
    signature = _stamped(signature, stamp)
    if not is_for_signing(certificate):
        return replace(signature, state="unfit_key")
    # Anyone can run a stamper and set its clock, so only a trusted one's time counts.
    proven = stamp.time if stamp and stamp.trusted else None
    is_named = any(each.dump() == certificate.dump() for each in trusted)
    status = _status(embedded, trusted, proven or now)
    chain = [certificate] if is_named else _chain_of(status)
    if flaw := flaw_in(chain, hashes_in_signature(embedded.signed_data)):
        return replace(signature, state=flaw.kind, fault=flaw.cause)
    if is_named:
        # Whoever names the very certificate trusts its key, unless it provably signed too late.
        return replace(signature, state="expired" if proven and proven > end else "trusted")
    if status.trusted:
        return replace(signature, state="trusted")
    was_valid = (_status(embedded, trusted, x).trusted for x in (start, end) if x < (proven or now))
    return replace(signature, state="expired") if any(was_valid) else signature


def _stamped(signature: Signature, stamp: _Stamp | None) -> Signature:
    if stamp is None:
        return signature
    time = f"{stamp.time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return replace(
        signature,
        stamped_at=time,
        stamper=stamp.by,
        stamp_trusted=stamp.trusted,
        stamp_fault=stamp.fault,
    )
