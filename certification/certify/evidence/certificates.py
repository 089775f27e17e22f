"""Which certificates can be relied on. `--sign` and `verify` hold them to the same rules."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from asn1crypto.algos import SignedDigestAlgorithm
from asn1crypto.cms import SignedData
from asn1crypto.x509 import Certificate
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa
from cryptography.hazmat.primitives.serialization import load_der_public_key

_MIN_RSA_BITS, _MIN_CURVE_BITS = 2048, 256
_WEAK_HASHES = {"md2": "MD2", "md5": "MD5", "sha1": "SHA-1"}
_DOCUMENT_PURPOSES = {
    "2.5.29.37.0",  # any purpose
    "1.3.6.1.5.5.7.3.4",  # e-mail protection, which most personal signing certificates carry
    "1.3.6.1.5.5.7.3.36",  # document signing, as RFC 9336 names it
    "1.3.6.1.4.1.311.10.3.12",  # as Microsoft does
    "1.2.840.113583.1.1.5",  # as Adobe does
}


class Flaw(NamedTuple):
    kind: Literal["weak_key", "unfit_issuer"]
    cause: str


def is_for_signing(certificate: Certificate) -> bool:
    """A certificate that names no usage allows every one, as RFC 5280 has it."""
    usage, purposes = certificate.key_usage_value, certificate.extended_key_usage_value
    if usage is not None and not usage.native & {"digital_signature", "non_repudiation"}:
        return False
    return purposes is None or any(each.dotted in _DOCUMENT_PURPOSES for each in purposes)


def flaw_in(chain: Sequence[Certificate], hashes: Iterable[str] = ()) -> Flaw | None:
    """`chain` starts with the signer, and goes on by issuers. The signature uses `hashes`."""
    for name in hashes:
        if name in _WEAK_HASHES:
            return Flaw("weak_key", f"it uses the weak hash {_WEAK_HASHES[name]}")
    for height, certificate in enumerate(chain):
        owner = certificate.subject.human_friendly
        if key := _weak_key_of(certificate):
            return Flaw("weak_key", f"the key of {owner} is weak: {key}")
        if weak := _WEAK_HASHES.get(_hash_of(certificate["signature_algorithm"])):
            return Flaw("weak_key", f"the certificate of {owner} uses the weak hash {weak}")
        if height and not _may_issue(certificate, authorities_below=height - 1):
            issued = chain[height - 1].subject.human_friendly
            return Flaw("unfit_issuer", f"{owner} is no authority that may certify {issued}")
    return None


def hashes_in_signature(signature: SignedData) -> list[str]:
    signer = signature["signer_infos"][0]
    return [signer["digest_algorithm"]["algorithm"].native, _hash_of(signer["signature_algorithm"])]


def hashes_in_stamp(stamp: SignedData) -> list[str]:
    stamped = stamp["encap_content_info"]["content"].parsed["message_imprint"]
    return [stamped["hash_algorithm"]["algorithm"].native, *hashes_in_signature(stamp)]


def chain_among(signer: Certificate, others: Iterable[Certificate]) -> list[Certificate]:
    """By names alone, so it can find a flaw but establishes no trust."""
    chain, unused = [signer], {each.subject.hashable: each for each in others}
    while not chain[-1].self_issued and chain[-1].issuer.hashable in unused:
        chain.append(unused.pop(chain[-1].issuer.hashable))
    return chain


def _hash_of(algorithm: SignedDigestAlgorithm) -> str:
    try:
        return str(algorithm.hash_algo)
    except ValueError:  # Plain RSA names no hash of its own.
        return ""


def _weak_key_of(certificate: Certificate) -> str | None:
    try:
        key = load_der_public_key(certificate.public_key.dump())
    except (UnsupportedAlgorithm, ValueError):
        key = None
    match key:
        case rsa.RSAPublicKey():
            if key.key_size < _MIN_RSA_BITS:
                return f"RSA of {key.key_size:,} bits, where {_MIN_RSA_BITS:,} are needed"
        case ec.EllipticCurvePublicKey():
            if key.key_size < _MIN_CURVE_BITS:
                return f"a curve of {key.key_size} bits, where {_MIN_CURVE_BITS} are needed"
        case ed25519.Ed25519PublicKey() | ed448.Ed448PublicKey():
            pass
        case _:
            return "it is neither RSA nor on a curve that is in common use"
    return None


def _may_issue(certificate: Certificate, authorities_below: int) -> bool:
    """pyHanko asks this of every issuer but the trusted one, which could be anyone's own."""
    usage, most_below = certificate.key_usage_value, certificate.max_path_length
    if usage is not None and "key_cert_sign" not in usage.native:
        return False
    return bool(certificate.ca) and (most_below is None or authorities_below <= most_below)
