"""Making a PAdES signature. Only the request for a time stamp uses a network."""

import asyncio
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import fields, signers, timestamps
from pyhanko.sign.general import extract_certificate_info

from certification.certify.evidence.certificates import (
    chain_among,
    flaw_in,
    hashes_in_stamp,
    is_for_signing,
)
from specs.errors import InputError
from specs.files import read_bytes

_SECONDS_FOR_A_STAMP = 30


class WrongPasswordError(InputError):
    pass


def load_key(path: Path, password: str | None) -> signers.SimpleSigner:
    content, secret = read_bytes(path), password.encode() if password else None
    try:
        key, certificate, _ = pkcs12.load_key_and_certificates(content, secret)
    except ValueError:
        raise WrongPasswordError(
            f"Cannot open {path}: it is no PKCS#12 file, or the password is wrong. Set"
            " CARDCERT_SIGN_PASSWORD, or run in a terminal to be asked."
        ) from None
    except UnsupportedAlgorithm as error:
        raise InputError(f"Cannot sign with the key in {path}: {error}.") from None
    if certificate is None or not isinstance(key, rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey):
        raise InputError(f"{path} must hold a certificate and its RSA or elliptic-curve key.")
    start, end = certificate.not_valid_before_utc, certificate.not_valid_after_utc
    if datetime.now(UTC) > end:
        raise InputError(f"The certificate in {path} expired on {end:%Y-%m-%d}.")
    if datetime.now(UTC) < start:
        raise InputError(f"The certificate in {path} is not valid until {start:%Y-%m-%d}.")
    signer: signers.SimpleSigner = signers.SimpleSigner.load_pkcs12_data(
        content, [], passphrase=secret
    )
    if not is_for_signing(signer.signing_cert):
        raise InputError(
            f"The key usage of the certificate in {path} does not allow it to sign documents."
            " Obtain one for digital signatures or non-repudiation."
        )
    if flaw := flaw_in(chain_among(signer.signing_cert, signer.cert_registry)):
        raise InputError(f"`verify` would not trust a signature by {path}, as {flaw.cause}.")
    return signer


def stamper_at(url: str) -> timestamps.HTTPTimeStamper:
    """It is tried at once, so that a long run is not lost to a wrong address."""
    if not url.startswith(("http://", "https://")):
        raise InputError(
            f"--timestamp {url}: give the http or https address of an RFC 3161 service."
        )
    stamper = timestamps.HTTPTimeStamper(url, timeout=_SECONDS_FOR_A_STAMP)
    try:
        stamp = asyncio.run(stamper.async_dummy_response("sha256"))["content"]
        carried = extract_certificate_info(stamp)
        flaw = flaw_in(
            chain_among(carried.signer_cert, carried.other_certs), hashes_in_stamp(stamp)
        )
    except (OSError, ValueError, TypeError, KeyError) as error:  # An answer can be malformed.
        raise _no_stamp(error) from None
    if flaw:
        raise InputError(f"`verify` would not trust a time stamp from {url}, as {flaw.cause}.")
    return stamper


def signed(
    pdf: bytes, signer: signers.SimpleSigner, stamper: timestamps.TimeStamper | None = None
) -> bytes:
    about = signers.PdfSignatureMetadata("Signature", subfilter=fields.SigSeedSubFilter.PADES)
    try:
        update = IncrementalPdfFileWriter(BytesIO(pdf))
        content: bytes = signers.sign_pdf(update, about, signer, stamper).getvalue()
    except timestamps.TimestampRequestError as error:
        raise _no_stamp(error) from None
    return content


def _no_stamp(error: Exception) -> InputError:
    cause = " ".join(str(error.__cause__ or error).split())[:200] or "it did not answer in time"
    return InputError(f"The service at --timestamp gave no time stamp: {cause.rstrip('.')}.")
