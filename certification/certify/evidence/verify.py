"""`verify`: whether some evidence is as it was made, and who vouches for that.

Nothing that the evidence says of itself turns a check off. A check that should have been made, and
could not be, is inconclusive.
"""

from collections.abc import Iterator
from pathlib import Path

from certification.certify.evidence import signature
from certification.certify.evidence.manifest import MANIFEST, REPORT, RESULTS
from certification.certify.evidence.verify_folder import judge_folder
from certification.certify.evidence.verify_report import DO_NOT_RELY, carried_by, judge_report
from certification.core.findings import Finding, Judgement, Verdict, overall, scope
from certification.core.wording import listed
from specs.errors import InputError


class Verification(Judgement, kw_only=True):
    signature: signature.Signature
    report_verdict: Verdict | None


def verify(path: Path, trust: list[Path], trust_stampers: list[Path]) -> Verification:
    trusted = [each for file in trust for each in signature.load_certificates(file)]
    stampers = [each for file in trust_stampers for each in signature.load_certificates(file)]
    folder = _folder_of(path)
    try:
        report = folder / REPORT if folder else path
        pdf = report.read_bytes() if report.is_file() or not folder else b""
        if not (folder or pdf.startswith(b"%PDF")):
            raise InputError(f"{path} is neither an evidence folder nor a PDF.")
        signed = signature.Signature("unsigned")
        if pdf:
            signed = signature.check(pdf, trusted, stampers or trusted)
        carried = carried_by(pdf)
        findings = [judge_report(pdf, carried, signed)]
        if folder:
            findings += judge_folder(folder, carried)
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
    findings += _not_checked(folder, signed)
    findings.append(_signature(signed, bool(trust)))
    if signed.stamped_at:
        findings.append(_time_stamp(signed))
    return Verification(
        verdict=overall(findings),
        scope=scope(findings),
        findings=findings,
        signature=signed,
        report_verdict=carried.results.verdict if carried else None,
    )


def _folder_of(path: Path) -> Path | None:
    """A report that lies in its folder is checked with the folder."""
    if path.is_dir():
        if not any((path / name).exists() for name in (MANIFEST, RESULTS, REPORT)):
            raise InputError(f"{path} holds no cardcert evidence.")
        return path
    if path.name == REPORT and any((path.parent / name).exists() for name in (MANIFEST, RESULTS)):
        return path.parent
    return None


def _not_checked(folder: Path | None, signed: signature.Signature) -> Iterator[Finding]:
    """What lies beyond any run of `verify` on what it was given."""
    if not folder:
        message = "Only the report was given, so the files and logs of its folder were not checked."
        yield Finding("verify.files", "not_assessed", message)
    message = (
        "The tests were not run again. Files that the report names only by their hashes, such as"
        " the supplier's build and histories, were not checked."
    )
    yield Finding("verify.results", "not_assessed", message)
    if signed.signer or signed.stamper:
        message = "Revocation was not checked. Ask each certificate's issuer whether it is revoked."
        yield Finding("verify.revocation", "not_assessed", message)


def _signature(signed: signature.Signature, must_be_trusted: bool) -> Finding:
    by = f"{signed.signer} (certificate SHA-256 {signed.fingerprint})"
    flawed = f"The signature cannot be trusted, as {signed.fault}. It names {by}."
    message = {
        "trusted": f"Signed by a trusted key: {by}.",
        "broken": f"The signature does not hold: {signed.fault}.",
        "unfit_key": f"Signed with a certificate whose key usage is not for documents: {by}.",
        "weak_key": flawed,
        "unfit_issuer": flawed,
        "expired": (
            "Signed with a certificate that has expired, or whose issuer's has, and no trusted"
            f" time stamp shows that it signed before then: {by}."
        ),
        "unknown_key": f"Signed by an unknown key, which anyone could have made: {by}.",
        "unsigned": "Unsigned. This proves only that the evidence is consistent, not who made it.",
    }[signed.state]
    if signed.expired_on:
        message += f" The certificate expired on {signed.expired_on}."
    if signed.other_signers:
        message += f" Also signed by {listed(signed.other_signers)}."
    if signed.state == "trusted":
        return Finding("verify.signature", "pass", message)
    if not must_be_trusted and signed.state not in ("broken", "unfit_key"):
        return Finding("verify.signature", "not_assessed", message)
    remedy = DO_NOT_RELY
    if signed.state == "weak_key":
        remedy = "Ask its maker for a report that is signed with stronger keys and hashes."
    elif signed.state == "expired" and signed.stamped_at and not signed.stamp_trusted:
        remedy = "If you trust its time stamp, give the stamper's certificate as --trust-stamper."
    return Finding("verify.signature", "fail", message, remedy)


def _time_stamp(signed: signature.Signature) -> Finding:
    stamped = f"Time-stamped at {signed.stamped_at} by {signed.stamper}"
    if signed.stamp_trusted:
        return Finding("verify.time_stamp", "pass", f"{stamped}, a trusted stamper.")
    cause = f"but {signed.stamp_fault}" if signed.stamp_fault else "an unknown stamper"
    message = f"{stamped}, {cause}, so that time was not relied on."
    return Finding("verify.time_stamp", "not_assessed", message)
