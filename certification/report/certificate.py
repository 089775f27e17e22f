"""The PDF report of `certify`, drawn from the contents of results.json and nothing else."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from string import ascii_uppercase

from certification.core.identity import FileIdentity
from certification.core.results.certification import (
    HISTORY_BESIDE,
    UNCOPIED_PREVIOUS,
    UNRECORDED_GAME,
    CertificationResult,
)
from certification.report import annexes
from certification.report.blocks import Block, Contents, Heading, OnePage, Text
from certification.report.clause_tables import requirement_tables
from certification.report.engine_annex import engine_annex
from certification.report.front_page import TITLE, front_page
from certification.report.game_chapter import game_chapter
from certification.report.game_view import GameView, views_of
from certification.report.pdf import build_pdf
from certification.report.table import Cell, Number, Table

_MAX_FILES_LISTED = 100
"""Enough for a quarter of daily files."""
_THRESHOLDS = {
    "minimum_rtp_percent": "A return must be {:g}% or more.",
    "side_bets_alone": "By the profile's own rule, a side bet is judged alone.",
    "double_rtp_percent": "A double must return {}%.",
    "top_award_once_in": "The top award must come at least once in {:,}.",
}
_NEEDED_TO_REPEAT = {
    HISTORY_BESIDE: "Put the hand histories beside this folder, under the names in section 1.",
    UNRECORDED_GAME: "For COMMAND, give the one that starts the supplier's adapter. It is not"
    " recorded, since it may hold a password.",
    UNCOPIED_PREVIOUS: "For DIR, give the evidence of the earlier report. It is not copied, since"
    " it records the command of an adapter.",
}


def draw_report(
    results: CertificationResult,
    hashes: Mapping[str, str],
    attached: Mapping[str, bytes],
    paper: str | None,
) -> bytes:
    views, report = views_of(results), hashes["results.json"][:16]
    if results.reference:
        report = f"{results.reference} ({report})"
    blocks: list[Block] = [OnePage(list(front_page(results, views, report)))]
    blocks += [Contents(), Heading("1. Items and scope"), *_scope(results, views)]
    for number, view in enumerate(views, start=2):
        blocks += [
            Heading(f"{number}. {view.title}", new_page=number == 2),
            *game_chapter(view, number),
        ]
    annexed: dict[str, Iterable[Block]] = {
        "The clauses in full": requirement_tables(views),
        "PAR sheets": annexes.par_sheets(views),
        "Checks of the rules": annexes.rule_checks(views),
        "The supplier's data in detail": annexes.supplier_figures(views),
        "Method": annexes.method(views),
        "Files, and how to repeat the run": _files(results, hashes),
        "Checks of cardcert's own engine": engine_annex(views),
    }
    for letter, (title, annex) in zip(ascii_uppercase, annexed.items(), strict=False):
        blocks += [Heading(f"Annex {letter}. {title}", new_page=letter == "A"), *annex]
    blocks.append(Text("End of report", "end"))
    footer = f"Report {report}"
    return build_pdf(blocks, TITLE, footer, paper or results.paper, attached, results.created)


def _scope(results: CertificationResult, views: list[GameView]) -> Iterator[Block]:
    rows: list[list[Cell]] = []
    for view in views:
        lines = [f"{view.title}, {view.version}", f"Spec fingerprint {view.game.spec.sha256}"]
        if sheet := view.game.sheet:
            lines += [f"Rule sheet: {sheet.title}", f"Sheet SHA-256 {sheet.sha256}"]
        rows.append(["Game", "\n".join(lines)])
    standard = results.standard
    thresholds = " ".join(
        words.format(getattr(standard.thresholds, name))
        for name, words in _THRESHOLDS.items()
        if getattr(standard.thresholds, name)
    )
    rows.append(["Standard", f"{standard.title}\n{thresholds}".strip()])
    if standard.leaves_out:
        rows.append(["Left out", "\n".join(standard.leaves_out)])
    rows.append(["Deviations", "\n".join(_deviations(results, views)) or "None"])
    note = (
        "The spec is the game's rules as the tester transcribed them. Its fingerprint is the"
        " SHA-256 of its content, however the file is laid out, so it differs from the hash of the"
        " spec's file in annex F."
    )
    yield Table("", ("", ""), rows, note)

    note = "These were hashed, not run. That they are the game in service is the supplier's word."
    yield _by_hash("The supplier's delivered files", results.build, note)
    if not results.build:
        yield Text("No delivered files were given, so this report is tied to no build.", "note")

    histories = [file for game in results.games if game.audit for file in game.audit.files]
    left_out = [file for file in histories if file.sha256 not in results.files.values()]
    note = "These were audited but not copied into the evidence, since they may hold personal data."
    yield _by_hash("Hand histories", left_out, note)


def _by_hash(title: str, files: list[FileIdentity], note: str) -> Table:
    rows: list[list[Cell]] = [
        [x.name, Number(x.bytes), x.sha256] for x in files[:_MAX_FILES_LISTED]
    ]
    if (more := len(files) - len(rows)) > 0:
        note += f" results.json lists {more:,} more."
    return Table(title, ("File", "Bytes", "SHA-256"), rows, note)


def _deviations(results: CertificationResult, views: list[GameView]) -> Iterator[str]:
    if results.quick:
        yield "A quick run leaves checks out, and so cannot pass."
    if release := results.standard.release:
        yield f"The profile is the one that cardcert {release} shipped. A later one corrects it."
    elif not results.standard.bundled:
        yield "The standard's profile is the tester's own file, standard.json."
    for view in views:
        for name, value in view.game.spec.overrides.items():
            setting, value = view.words.name(name), view.words.value(name, value)
            yield f"The tester changed {view.title}. {setting}: {value}."


def _files(results: CertificationResult, hashes: Mapping[str, str]) -> Iterator[Block]:
    note = (
        "This PDF carries results.json and this list as attachments, and its id is the start of the"
        " hash of results.json. SHA256SUMS adds the PDF itself."
    )
    yield Table("", ("File", "SHA-256 of its bytes"), sorted(hashes.items()), note)
    yield Text("To repeat the run, in the folder that holds this report", "heading")
    yield Text(shlex.join(results.command), "code")
    for start, words in _NEEDED_TO_REPEAT.items():
        if any(argument.startswith(start) for argument in results.command):
            yield Text(words)
    origin = "was chosen by the tester" if results.seed_chosen_by_user else "was drawn at random"
    yield Text(
        f"The seed {origin}. The run was made at {results.created}. To check this evidence without"
        " repeating it, run “cardcert verify .” or “sha256sum -c SHA256SUMS”."
    )
    versions = ", ".join(f"{x} {y}" for x, y in results.software.versions.items())
    yield Text(f"source.sha256 lists cardcert's own files. Software: {versions}.", "note")
