"""A person's findings: the checklist that asks for them, and the file that brings them back."""

import datetime
import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from certification.certify.evidence.details import checked_lines
from certification.certify.evidence.settings_file import read_settings
from certification.core.findings import FOR_A_PERSON, Finding
from certification.core.results.certification import (
    CertificationResult,
    JudgedClause,
    JudgedReview,
    Review,
)
from certification.core.wording import listed
from specs.errors import InputError, choose_from
from specs.json_text import pretty
from specs.standard import Standard

_VERDICTS = ("pass", "fail", "not_applicable")
_MAX_NOTE, _MAX_NOTE_LINES, _MAX_NAME = 4_000, 40, 200


class ChecklistItem(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """One entry of a review file. Those with no verdict are still to do."""

    clause: str
    game: str = ""
    requirement: str = ""
    look_for: str = ""
    verdict: str = ""
    by: str = ""
    date: str = ""
    note: str = ""
    files: list[str] = []


def checklist(results: CertificationResult) -> list[ChecklistItem]:
    items = []
    for game in results.games:
        for clause in game.clauses:
            for leaf in clause.leaves:
                if "review" in leaf.awaits:
                    item = ChecklistItem(clause=leaf.id, game=game.name, look_for=leaf.look_for)
                    item.requirement = f"{clause.title}: {leaf.requirement}".removeprefix(": ")
                    if leaf.verdict == "fail":
                        item.look_for += " A check has failed it, which no review can overrule."
                    elif "data" in leaf.awaits:
                        item.look_for += " A pass also waits for data: see the report."
                    items.append(item)
    return items


def checklist_text(items: Sequence[ChecklistItem], as_toml: bool) -> str:
    if not as_toml:
        return pretty({"reviews": msgspec.to_builtins(items)}) + "\n"
    lines = [
        "# Fill in verdict (pass, fail or not_applicable), by, date (2026-03-01) and note.",
        "# Files are found from this file's folder. An entry that is left blank is passed over.",
        *([] if items else ["reviews = []"]),
    ]
    for item in items:
        # A JSON string, or a list of them, is TOML too.
        pairs = (f"{key} = {json.dumps(x, ensure_ascii=False)}" for key, x in asdict(item).items())
        lines += ["", "[[reviews]]", *pairs]
    return "\n".join(lines) + "\n"


def load_reviews(path: Path, standard: Standard, games: Collection[str]) -> list[Review]:
    """Each attachment comes back as a path from the working folder."""
    document = read_settings(path)
    if list(document) != ["reviews"] or not isinstance(document["reviews"], list):
        raise InputError(f"{path} must hold one list, named reviews. `cardcert review` writes one.")
    reviews = []
    for number, entry in enumerate(document["reviews"], start=1):
        try:
            if review := _review(entry, path.parent, standard, games):
                reviews.append(review)
        except (InputError, msgspec.ValidationError) as error:
            stop = "" if str(error).endswith((".", "?")) else "."
            raise InputError(f"{path}, review {number}: {error}{stop}") from None
    return reviews


def _review(entry: Any, folder: Path, standard: Standard, games: Collection[str]) -> Review | None:
    if isinstance(entry, dict):
        entry = {key: value for key, value in entry.items() if value is not None}
        if isinstance(entry.get("date"), datetime.date):  # TOML reads an unquoted date as one.
            entry["date"] = entry["date"].isoformat()[:10]
    item = msgspec.convert(entry, ChecklistItem)
    verdict = "_".join(item.verdict.lower().split())
    if not verdict:
        if item.note.strip() or item.files:
            raise InputError(f"{item.clause} has a note or files, but no verdict")
        return None
    if verdict not in _VERDICTS:
        raise InputError(f"{item.verdict!r} is no verdict. {choose_from(verdict, _VERDICTS)}")
    if item.game and item.game not in games:
        raise InputError(f"{item.game} is not being certified. {choose_from(item.game, games)}")
    try:
        date = datetime.date.fromisoformat(item.date.strip())
    except ValueError:
        raise InputError(f"write its date as 2026-03-01, not {item.date!r}") from None
    if missing := [name for name in item.files if not (folder / name).is_file()]:
        raise InputError(f"there is no file {folder / missing[0]}")
    fields = {
        "clause": _clause_named(item.clause, standard),
        "verdict": verdict,
        "by": checked_lines("Its `by`", item.by, _MAX_NAME, 1),
        "date": date.isoformat(),
        "note": checked_lines("Its `note`", item.note, _MAX_NOTE, _MAX_NOTE_LINES),
        "game": item.game,
        "files": [str(folder / name) for name in item.files],
    }
    return msgspec.convert(fields, Review)


def _clause_named(name: str, standard: Standard) -> str:
    def bare(text: str) -> str:
        return "".join(text.lower().split())

    ids = {bare(x.id): x.id for clause in standard.clauses for x in (clause, *clause.parts)}
    if bare(name) in ids:
        return ids[bare(name)]
    advice = "`cardcert review` lists those that are left."
    if whole := ids.get(bare(name).partition("(")[0]):
        advice = f"Review {whole} as a whole, or a part that `cardcert review` lists."
    raise InputError(f"the profile {standard.id} has no clause {name}. {advice}")


def judged_reviews(reviews: Sequence[Review], clauses: list[JudgedClause]) -> list[JudgedReview]:
    by_id = {x.id: x for clause in clauses for x in (clause, *clause.parts)}
    judged = []
    for review in reviews:
        clause = by_id[review.clause]
        settled = [
            x for x in clause.leaves if "reviewed" in x.basis and x.verdict == review.verdict
        ]
        counts = review.verdict == "fail" or bool(settled)
        remark = "" if review.verdict == "fail" else " ".join(_unsettled(review, clause, counts))
        judged.append(JudgedReview(**asdict(review), counts=counts, remark=remark))
    return judged


def _unsettled(review: Review, clause: JudgedClause, counts: bool) -> Iterator[str]:
    failed = [x.id for x in clause.leaves if x.verdict == "fail"]
    wanting = [x.id for x in clause.leaves if "data" in x.awaits]
    if failed or clause.verdict == "fail":
        yield f"A review cannot overrule the failure of {listed(failed or [clause.id])}."
    if wanting:
        yield f"A review cannot stand in for the data that is wanting for {listed(wanting)}."
    if not (counts or failed or wanting or clause.verdict == "fail"):
        if review.verdict == "not_applicable" and clause.verdict != "not_applicable":
            yield "The other evidence shows that the clause applies."
        else:
            yield "The clause needed no review."


def after_reviews(findings: Sequence[Finding], clauses: Sequence[JudgedClause]) -> list[Finding]:
    """A doubt that was left to a person ends when reviews have passed each clause that cites it."""
    leaves = [leaf for clause in clauses for leaf in clause.leaves]
    settled = []
    for finding in findings:
        if FOR_A_PERSON in finding.evidence:
            finding = _as_reviewed(finding, [x for x in leaves if finding.id in x.evidence])
        settled.append(finding)
    return settled


def _as_reviewed(doubt: Finding, citing: Sequence[JudgedClause]) -> Finding:
    if not citing:
        message = f"{doubt.message} No clause of this profile asks about that."
        return replace(doubt, verdict="not_assessed", message=message)
    names = listed([clause.id for clause in citing])
    if all(clause.verdict == "pass" for clause in citing):
        message = f"{doubt.message} A person read the sheet, and passed {names}."
        return replace(doubt, verdict="pass", message=message, remedy="")
    return replace(doubt, remedy=f"{doubt.remedy} A review of {names} can settle this.".strip())


def review_findings(
    reviews: Sequence[JudgedReview], game: str, standard: Standard
) -> list[Finding]:
    whole = {x.id: clause.id for clause in standard.clauses for x in (clause, *clause.parts)}
    return [
        Finding(
            f"review.{review.clause}",
            review.verdict if review.counts else "not_assessed",
            f"Reviewed by {review.by} on {review.date}: {review.note} {review.remark}".strip(),
            "Mend what the review found, and review it again." if review.verdict == "fail" else "",
            game=game,
            clause=whole[review.clause],
            source="review",
        )
        for review in reviews
    ]
