"""`certify`: run every check on some specs, and write the evidence folder."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from certification.audit.cap import check_cap
from certification.audit.coverage import check_scenarios, run_scenarios
from certification.audit.declared_return import check_declared_returns
from certification.audit.disclosure import check_disclosure, unconfirmed_defects
from certification.audit.logs import check_session
from certification.audit.malfunctions import check_malfunctions
from certification.audit.pay_tables import VALID, check_pay_tables, equal_pays
from certification.audit.returns import LEFT_OUT, check_returns
from certification.audit.shuffles import Sizes, check_shuffles
from certification.audit.traceability import traceability, untested_rules
from certification.audit.unassessed import unassessed
from certification.evidence import REPORT, RESULTS, evidence_folder
from certification.findings import Finding, judgement, overall, scope
from certification.identity import identity
from certification.maths.analysis import analyse
from certification.maths.par import par_sheet
from certification.progress import Progress, quietly
from certification.report.certificate import write_report
from certification.workers import Workers
from rng.keys import fresh_seed
from specs.errors import InputError
from specs.json_text import pretty
from specs.model import Spec
from specs.standard import Standard, default_standard

RESULTS_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Options:
    seed: str | None = None
    quick: bool = False
    all_readings: bool = False
    use_cache: bool = True
    overwrite: bool = False

    @property
    def shuffles(self) -> int:
        return 100_000 if self.quick else 1_000_000

    @property
    def session_rounds(self) -> int:
        return 200 if self.quick else 2_000


def certify(
    specs: Sequence[Spec],
    out: Path,
    options: Options,
    progress: Progress = quietly,
) -> dict[str, Any]:
    """The contents of results.json."""
    standard, seed, created = default_standard(), options.seed or fresh_seed(), _now()
    named = _by_unique_name(specs)
    with evidence_folder(out, options.overwrite) as folder:
        sizes = Sizes(options.shuffles, 100 * options.shuffles)
        shuffles = check_shuffles(named, seed, sizes, 0.01, Workers(None), progress)

        run = _Run(folder, standard, seed, options, progress)
        games, findings = [], []
        for name, spec in named.items():
            game, own = run.certify_game(name, spec, shuffles[name])
            games.append(game)
            findings += own

        progress("Writing the report", 0, 1)
        results = {
            "format_version": RESULTS_FORMAT_VERSION,
            "cardcert_version": version("cardcert"),
            "created": created,
            "standard": {"id": standard.id, "title": standard.title},
            "seed": seed,
            "seed_chosen_by_user": options.seed is not None,
            "quick": options.quick,
            "all_readings": options.all_readings,
            "files": sorted([REPORT, *(path.name for path in folder.iterdir())]),
            **judgement(findings),
            "games": games,
        }
        _write_json(folder / RESULTS, results)
        write_report(results, folder / REPORT)
    return results


@dataclass(frozen=True)
class _Run:
    folder: Path
    standard: Standard
    seed: str
    options: Options
    progress: Progress

    def certify_game(
        self, name: str, spec: Spec, shuffles: list[Finding]
    ) -> tuple[dict[str, Any], list[Finding]]:
        self.progress(f"{name}: playing the scenarios", 0, 1)
        spec_file, log_file = self.folder / f"{name}.spec.json", self.folder / f"{name}.log.jsonl"
        _write_json(spec_file, spec.document())
        coverage = run_scenarios(spec)

        self.progress(f"{name}: working out the returns", 0, 1)
        analysis = analyse(
            spec,
            main_game=not self.options.quick,
            all_readings=self.options.all_readings,
            use_cache=self.options.use_cache,
            progress=lambda stage, *count: self.progress(f"{name}: {stage.lower()}", *count),
        )
        maths = par_sheet(analysis)
        if analysis.cached:
            self.progress(f"{name}: using the main game's cached counts", 0, 1)

        self.progress(f"{name}: logging and replaying a session", 0, 1)
        seed, faults_file = f"{self.seed}/{name}", self.folder / f"{name}.faults.jsonl"
        replayed = check_session(spec, f"{seed}/session", self.options.session_rounds, log_file)
        faults = check_malfunctions(spec, f"{seed}/faults", faults_file)
        for lock in self.folder.glob("*.lock"):
            lock.unlink()

        findings = [
            *check_returns(analysis, self.standard),
            *check_declared_returns(analysis),
            *([check_cap(spec)] if spec.family == "wild_five" else []),
            *check_disclosure(spec),
            VALID,
            *check_pay_tables(spec),
            *check_scenarios(coverage),
            *shuffles,
            replayed,
            faults,
            *self._left_out(),
            *unassessed(spec),
            *untested_rules(spec),
        ]
        findings += unconfirmed_defects(spec, list(findings))
        findings = [replace(x, game=name, clause=self.standard.clause_of(x.id)) for x in findings]
        game = {
            "name": name,
            "spec": identity(spec),
            "spec_file": spec_file.name,
            "log_file": log_file.name,
            "sheet": spec.sheet and {"title": spec.sheet.title, "sha256": spec.sheet.sha256},
            "verdict": overall(findings),
            "scope": scope(findings),
            "observations": equal_pays(spec),
            "maths": maths,
            **traceability(spec, coverage, findings),
        }
        return game, findings

    def _left_out(self) -> list[Finding]:
        if not self.options.quick:
            return []
        full = Options()
        message = (
            f"--quick tested {self.options.shuffles:,} of the usual {full.shuffles:,} shuffles, and"
            f" replayed {self.options.session_rounds:,} of {full.session_rounds:,} rounds."
        )
        return [Finding("run.quick", "inconclusive", message, LEFT_OUT)]


def _by_unique_name(specs: Sequence[Spec]) -> dict[str, Spec]:
    """An edited copy usually keeps its id, and may be certified beside the original."""
    named: dict[str, Spec] = {}
    for spec in specs:
        name, copies = spec.id, 1
        while name in named:
            copies += 1
            name = f"{spec.id}-{copies}"
        named[name] = spec
    return named


def _now() -> str:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        moment = datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(
            "SOURCE_DATE_EPOCH must be a whole number of seconds since 1970."
        ) from None
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def _write_json(path: Path, value: object) -> None:
    path.write_bytes(f"{pretty(value)}\n".encode())
