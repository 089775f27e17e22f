"""`cardcert report` and `verify`."""

from pathlib import Path
from typing import Annotated

import typer

from certification.certify.evidence.manifest import MANIFEST, REPORT, RESULTS
from certification.cli import options
from certification.cli.outputs import check_output, write_file
from certification.cli.terminal import conclude, print_findings, print_json, say, tell
from certification.core.wording import verdict_label


def report(
    folder: options.EvidenceFolder,
    out: Annotated[Path | None, options.file("Default: the folder's own report.")] = None,
    paper: options.Paper = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
) -> None:
    """Draw the PDF again from DIR/results.json, with no recomputation."""
    from certification.certify.evidence.drawing import record_new_report, redrawn, stored_results

    path = out or folder / REPORT
    inputs = [folder / name for name in (RESULTS, MANIFEST, *stored_results(folder).files)]
    check_output("--out" if out else "The report", path, overwrite, inputs, own_evidence=folder)
    write_file(path, redrawn(folder, paper))
    if path.resolve() == (folder / REPORT).resolve() and not record_new_report(folder):
        tell(f"The results are not those that {MANIFEST} records, so `verify` will fail.")
    if as_json:
        print_json({"file": str(path)})


def verify(
    path: Annotated[
        Path, typer.Argument(metavar="DIR|PDF", help="An evidence folder, or its report.")
    ],
    trust: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="CERT",
            help="Fail unless signed by this certificate, or one it issued. Repeatable.",
        ),
    ] = None,
    trust_stamper: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="CERT", help="Rely on this time stamper, or one it issued. Default: --trust."
        ),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Check evidence: its pages, hashes, logs and signature. Exits by the verdict."""
    from certification.certify.evidence import verify as verifying

    result = verifying.verify(path, trust or [], trust_stamper or [])

    def print_details(result: verifying.Verification) -> None:
        print_findings(result.findings, most=40)
        if result.verdict == "pass" and result.report_verdict:
            own = verdict_label(result.report_verdict)
            say(f"Nothing that was checked has changed. The report's own verdict is {own}.")

    conclude(result, as_json, print_details, "Verification")
