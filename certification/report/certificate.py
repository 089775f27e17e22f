"""The PDF report of `certify`, drawn from the contents of results.json and nothing else."""

import hashlib
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reportlab.platypus import Flowable

from certification.report.layout import build_pdf, chapter, table, text
from certification.report.par_tables import par_tables
from certification.report.spec_tables import (
    basis,
    defects_table,
    limits_table,
    readings_table,
    sheet_lines,
)
from certification.report.table import Badge, Cell, Number, Table
from certification.wording import listed, scope_sentence, verdict_label
from specs.json_text import canonical

Json = dict[str, Any]

_TITLE = "Game compliance test report"
_MEANING = {
    "fail": "At least one requirement is not met.",
    "inconclusive": "No check failed, but at least one could not be decided. This is not a pass.",
    "pass": "Every check that was made passed. Those not assessed are listed with each game.",
}
_SCOPE = (
    "This report is test evidence, not an accredited certificate. Its results apply only to the"
    " specs named by their hashes below. They concern each game's published rules and cardcert's"
    " reference implementation of them, not the supplier's own software."
)


def write_report(results: Json, path: Path) -> None:
    report_id = hashlib.sha256(canonical(results)).hexdigest()[:16]

    def story() -> list[Flowable]:
        return [flowable for part in _parts(results, report_id) for flowable in part]

    path.write_bytes(build_pdf(story, _TITLE, f"cardcert report {report_id}"))


def _parts(results: Json, report_id: str) -> Iterator[list[Flowable]]:
    games = results["games"]
    findings = {
        x["name"]: [y for y in results["findings"] if y["game"] == x["name"]] for x in games
    }
    yield [text(_TITLE, "title"), text(_SCOPE)]
    yield table(_identity(results, report_id))

    yield chapter(f"1. Verdict: {verdict_label(results['verdict'])}")
    yield [text(_MEANING[results["verdict"]])]
    rows: list[list[Cell]] = [
        [Badge(x["verdict"]), _title(x), scope_sentence(x["scope"])] for x in games
    ]
    yield table(Table("", ("Verdict", "Game", "Checks"), rows))
    for game in games:
        yield table(_deciding(game, findings[game["name"]]))

    for number, game in enumerate(games, start=2):
        yield chapter(f"{number}. {_title(game)}")
        yield from map(table, _game_tables(game, findings[game["name"]]))

    yield chapter(f"{len(games) + 2}. Method")
    yield table(_decision_rules(results["findings"]))
    yield [text("To repeat this run", "heading"), text("In the folder that holds this report:")]
    yield [text(_command(results)), text("End of report", "end")]


def _title(game: Json) -> str:
    return f"{game['spec']['title']} ({game['name']})"


def _identity(results: Json, report_id: str) -> Table:
    source = "Chosen by the user" if results["seed_chosen_by_user"] else "From the operating system"
    rows = [
        [
            "Report",
            f"{report_id}, made {results['created']} by cardcert {results['cardcert_version']}",
        ],
        ["Standard", results["standard"]["title"]],
        ["Seed", f"{source}: {results['seed']}"],
    ]
    if results["quick"]:
        rows.append(["Run", "--quick: checks were left out, so it cannot pass"])
    for game in results["games"]:
        lines = [f"Spec SHA-256 {game['spec']['sha256']}"]
        if game["sheet"]:
            lines.append(f"Sheet SHA-256 {game['sheet']['sha256']}")
        if overrides := game["spec"]["overrides"]:
            lines.append(
                f"Changed by the tester: {', '.join(f'{k}={v}' for k, v in overrides.items())}"
            )
        rows.append([game["name"], "\n".join(lines)])
    return Table("", ("", ""), rows)


def _found(finding: Json) -> str:
    return " ".join(
        filter(None, [finding["message"], finding.get("path") and f"At {finding['path']}."])
    )


def _deciding(game: Json, findings: list[Json]) -> Table:
    rows: list[list[Cell]] = [
        [Badge(verdict), each.get("clause", ""), _found(each), each.get("remedy", "")]
        for verdict in ("fail", "inconclusive")
        for each in findings
        if each["verdict"] == verdict
    ]
    title = f"{_title(game)}: the findings that decide it"
    return Table(title, ("Verdict", "Clause", "Finding and cause", "Remedy"), rows)


def _game_tables(game: Json, findings: list[Json]) -> Iterator[Table]:
    others: list[list[Cell]] = [
        [Badge(each["verdict"]), each.get("clause", ""), each["id"], _found(each)]
        for each in findings
        if each["verdict"] not in ("fail", "inconclusive")
    ]
    yield Table("The other checks", ("Verdict", "Clause", "Check", "Result"), others)
    yield defects_table(game["defects"])
    yield Table("Equal pays, which change no verdict", ("",), [[x] for x in game["observations"]])
    yield readings_table(game["readings"])
    yield limits_table(game["limits"])
    yield from par_tables(game["maths"], game["spec"]["currency"]["code"])
    evidence = {each["id"]: each.get("evidence", {}) for each in findings}
    yield _shuffles(evidence["rng.cards.deal"].get("tests", []))
    log = [["File", game["log_file"]]]
    if replayed := evidence["log.replay"]:
        log += [["Rounds", f"{replayed['rounds']:,}"], ["Head SHA-256", replayed["head_sha256"]]]
    yield Table("The logged session", ("", ""), log)
    yield from _traceability(game)


def _shuffles(tests: list[Json]) -> Table:
    rows: list[list[Cell]] = [
        [
            each["test"],
            Number(each["sample"]),
            Number(each["decks"]),
            Number(each["statistic"], 3),
            Number(each["p_value"], 6),
            Number(each["adjusted_p_value"], 6),
        ]
        for each in tests
    ]
    headers = ("Test", "Sample", "Decks", "Statistic", "p", "Adjusted p")
    return Table(
        "Shuffle tests", headers, rows, "Passing does not show that cards are unpredictable."
    )


def _traceability(game: Json) -> Iterator[Table]:
    edited = {each["id"]: each["label"] for each in game["scenarios"] if each["edited"]}

    def evidence(part: Json) -> str:
        names = (f"{name} (edited)" if name in edited else name for name in part["scenarios"])
        return listed(names, most=3) or part.get("check", "none")

    def row(part: Json, wording: str) -> list[Cell]:
        source = f"\nlines {sheet_lines(part)}" if sheet_lines(part) else ""
        return [
            f"{part['id']}\n{wording}",
            basis(part) + source,
            evidence(part),
            Badge(part["verdict"]),
        ]

    headers = ("Basis", "Scenarios", "Verdict")
    lines = [row(each, f"{each['text']}: {each['pay']}") for each in game["pay_lines"]]
    yield Table("From pay lines to scenarios", ("Pay line", *headers), lines)
    rules = [row(each, each["text"]) for each in game["rules"]]
    note = "Verdicts are on the reference engine. results.json lists every scenario."
    yield Table("From rules to scenarios", ("Rule", *headers), rules, note)
    yield Table(
        "Scenarios checked against edited values", ("Scenario", "How"), list(edited.items())
    )


def _decision_rules(findings: list[Json]) -> Table:
    checks: dict[str, dict[str, None]] = {}
    for finding in (each for each in findings if "decision_rule" in each):
        parts = finding["id"].split(".")
        check = parts[0] if parts[0] == "defect" else ".".join(parts[:2])
        checks.setdefault(finding["decision_rule"], {})[check] = None
    note = (
        "A game fails if any check fails, and is otherwise inconclusive if any check is. Returns"
        " are exact, so they carry no sampling risk. A claim about the published game that rests on"
        " an assumed value is inconclusive."
    )
    rows = [["\n".join(names), rule] for rule, names in checks.items()]
    return Table("Decision rules", ("Checks", "Rule"), rows, note)


def _command(results: Json) -> str:
    words = ["cardcert", "certify", *(game["spec_file"] for game in results["games"])]
    words += [f"--{flag.replace('_', '-')}" for flag in ("quick", "all_readings") if results[flag]]
    return shlex.join([*words, f"--seed={results['seed']}", "--out", "again"])
