"""Whether a folder holds the files that its report records, and whether their logs replay."""

from collections.abc import Iterator
from pathlib import Path

from certification.certify.evidence import revisions
from certification.certify.evidence.leftovers import leftovers_among
from certification.certify.evidence.manifest import (
    DRILL_LOG,
    MANIFEST,
    REPORT,
    RESULTS,
    SESSION_LOG,
    Hashes,
    files_in,
    manifest_in,
    respelt,
    sha256_of,
)
from certification.certify.evidence.verify_report import DO_NOT_RELY, Carried
from certification.core.findings import Finding
from certification.core.results.certification import GameResult
from certification.core.wording import counted, listed
from certification.play.logs.replaying.replay import replay
from specs.errors import InputError


def judge_folder(folder: Path, carried: Carried | None) -> Iterator[Finding]:
    names = files_in(folder)
    recorded = respelt(carried.hashes, names) if carried else {}
    unrecorded = {*names} - {*recorded, REPORT, MANIFEST}

    leftovers = [name for name in leftovers_among(folder, names) if name in unrecorded]
    if leftovers:
        yield _passed_over(leftovers)
    copies = {}
    for name in sorted(unrecorded - {*leftovers}):
        if carried and (finding := _copy_of_the_report(folder, name, carried)):
            copies[name] = finding
    yield from copies.values()

    set_aside = {*leftovers, *copies}
    present = {
        name: sha256_of(folder / name) if (folder / name).is_file() else ""
        for name in names
        if name not in set_aside and name != MANIFEST
    }
    faults: dict[str, str] = {}
    if manifest := manifest_in(folder):
        faults |= _differences(respelt(manifest, names), present, set_aside)
    else:
        faults[MANIFEST] = "is missing or damaged"
    # The report's own list comes last, since a signature covers that and not the manifest.
    if carried:
        faults |= _differences({**recorded, REPORT: present.get(REPORT, "")}, present, set_aside)
    for name, fault in faults.items():
        yield Finding("verify.files", "fail", f"{name} {fault}.", DO_NOT_RELY)
    if not faults:
        message = f"All {counted(len(present), 'file')} have their recorded hashes."
        yield Finding("verify.files", "pass", message)

    if carried and not faults:
        for game in carried.results.games:
            due = SESSION_LOG.format(game.name), DRILL_LOG.format(game.name)
            for name in dict.fromkeys([*due, *game.logs]):
                yield _log(folder, name, game, present)
    else:
        message = "The logs were not replayed, as the evidence is not intact."
        yield Finding("verify.log", "not_assessed", message)


def _differences(recorded: Hashes, present: Hashes, set_aside: set[str]) -> dict[str, str]:
    faults = {}
    for name in sorted({*recorded, *present} - set_aside):
        if name not in present:
            faults[name] = "is missing"
        elif recorded.get(name) != present[name]:
            faults[name] = "was changed" if name in recorded else "was added"
    return faults


def _passed_over(names: list[str]) -> Finding:
    """Every one is named, since a file could be planted under such a name."""
    message = (
        "Passed over what an unfinished run, a lock or a file manager left. Nothing vouches for"
        f" these, and they are no part of the evidence: {listed(names, most=len(names))}."
    )
    return Finding("verify.passed_over", "not_assessed", message, evidence={"files": names})


def _copy_of_the_report(folder: Path, name: str, carried: Carried) -> Finding | None:
    """`report --out` may write into the folder. None if this file cannot have come from it."""
    path = folder / name
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if file.read(4) != b"%PDF":
            return None
    pdf = path.read_bytes()
    if (revisions.attachments(pdf) or {}).get(RESULTS) != carried.content:
        return None
    if carried.draw(pdf):
        return Finding(
            "verify.copy", "pass", f"{name} is the report, drawn again from its results."
        )
    if not carried.name_other_software():
        return None
    message = (
        f"{name} was added. It carries the report's results, but its pages are not those that they"
        " draw here. Other software may have drawn it, or it may have been altered."
    )
    return Finding("verify.copy", "inconclusive", message, "Move it out of the folder.")


def _log(folder: Path, name: str, game: GameResult, present: Hashes) -> Finding:
    if name not in game.logs or name not in present:
        message = f"{name} was not replayed: every run writes it, but this evidence leaves it out."
        return Finding("verify.log", "inconclusive", message, DO_NOT_RELY)
    try:
        result = replay(folder / name, head=game.logs[name]).result()
    except InputError as error:
        message = f"{name} could not be replayed. {error}"
        return Finding("verify.log", "inconclusive", message, DO_NOT_RELY)
    if result.verdict != "pass":
        cause = next(x.message for x in result.findings if x.verdict == result.verdict)
        return Finding(
            "verify.log", result.verdict, f"{name} does not replay. {cause}", DO_NOT_RELY
        )
    if result.spec is None or result.spec.sha256 != game.spec.sha256:
        message = f"{name} is a log of another spec than the report's."
        return Finding("verify.log", "fail", message, DO_NOT_RELY)
    return Finding("verify.log", "pass", f"{name} replays, and ends in its recorded head hash.")
