"""Certificates, and a time stamper, of the tests' own."""

import asyncio
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from asn1crypto import tsp
from asn1crypto import x509 as asn1
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from cryptography.x509.oid import ExtendedKeyUsageOID
from pyhanko.sign import signers, timestamps

USAGES = (
    *("digital_signature", "content_commitment", "key_encipherment", "data_encipherment"),
    *("key_agreement", "key_cert_sign", "crl_sign", "encipher_only", "decipher_only"),
)


def day(number):
    return datetime.now(UTC) + timedelta(days=number)


def make_key(
    name,
    key=None,
    issuer=None,
    days=(-900, 30),
    usage=None,
    purpose=None,
    *,
    is_authority=None,
    path_length=None,
    digest=None,
    chain=(),
):
    """Writes NAME.p12, with the certificates that `chain` names, and NAME.pem."""
    key = key or ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    issuer_key, issuer_name = issuer or (key, subject)
    builder = x509.CertificateBuilder(
        issuer_name, subject, key.public_key(), x509.random_serial_number(), *map(day, days)
    )
    if is_authority != "unsaid":
        is_authority = issuer is None if is_authority is None else is_authority
        builder = builder.add_extension(x509.BasicConstraints(is_authority, path_length), True)
    if usage:
        builder = builder.add_extension(x509.KeyUsage(*(x == usage for x in USAGES)), critical=True)
    if purpose:
        builder = builder.add_extension(x509.ExtendedKeyUsage([purpose]), critical=True)
    certificate = builder.sign(issuer_key, hashes.SHA256())
    if digest:
        certificate = signed_again(certificate, issuer_key, digest)
    issuers = [x509.load_pem_x509_certificate(Path(f"{x}.pem").read_bytes()) for x in chain]
    locked = serialization.BestAvailableEncryption(b"sesame")
    Path(f"{name}.p12").write_bytes(
        pkcs12.serialize_key_and_certificates(b"key", key, certificate, issuers, locked)
    )
    Path(f"{name}.pem").write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    return key, subject


def signed_again(certificate, issuer_key, digest):
    """cryptography will not make a certificate with a weak hash."""
    parts = asn1.Certificate.load(certificate.public_bytes(serialization.Encoding.DER))
    algorithm = {"algorithm": f"{digest.name}_rsa"}
    parts["tbs_certificate"]["signature"] = parts["signature_algorithm"] = algorithm
    content = parts["tbs_certificate"].dump(force=True)
    parts["signature_value"] = issuer_key.sign(content, padding.PKCS1v15(), digest)
    return x509.load_der_x509_certificate(parts.dump(force=True))


def rsa_key(bits=2048):
    return rsa.generate_private_key(65537, bits)


def key_of(name):
    """Whatever its dates and usage."""
    return signers.SimpleSigner.load_pkcs12(f"{name}.p12", passphrase=b"sesame")


def make_stamper(name, on_day=0, purpose=ExtendedKeyUsageOID.TIME_STAMPING, bits=2048, **options):
    make_key(name, rsa_key(bits), usage="digital_signature", purpose=purpose, **options)
    own = key_of(name)
    return timestamps.DummyTimeStamper(own.signing_cert, own.signing_key, fixed_dt=day(on_day))


@contextmanager
def serving(stamper):
    """Gives its address. With no stamper, it answers with nonsense."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = tsp.TimeStampReq.load(self.rfile.read(int(self.headers["Content-Length"])))
            answer = b"nonsense"
            if stamper:
                answer = asyncio.run(stamper.async_request_tsa_response(request)).dump()
            self.send_response(200)
            self.send_header("Content-Type", "application/timestamp-reply")
            self.end_headers()
            self.wfile.write(answer)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
