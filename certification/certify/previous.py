"""`certify --previous`: the evidence of the report that this one supersedes."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from certification.certify.checks.subject import Game
from certification.certify.evidence.drawing import parse_results
from certification.certify.evidence.manifest import (
    MANIFEST,
    RESULTS,
    files_in,
    from_text,
    respelt,
    sha256_of,
)
from certification.certify.supplied import INPUTS
from certification.core.results.certification import UNCOPIED_PREVIOUS, UNRECORDED_GAME, GameResult
from certification.core.results.revision import Superseded
from certification.core.wording import listed
from certification.rules.revisions.diff import diff_specs
from certification.rules.sheets.reading import read_sheet
from specs.errors import InputError
from specs.files import read_bytes
from specs.loader import load_spec
from specs.model import Spec

_MAX_RESULTS_BYTES = 200_000_000
_COPIES = f"{INPUTS}/previous"


class Previous:
    """Only files that have the hashes which their own evidence gives them are believed."""

    def __init__(self, folder: Path, specs: Mapping[str, Spec]) -> None:
        self._folder = folder
        if not ((folder / RESULTS).is_file() and (folder / MANIFEST).is_file()):
            raise InputError(f"--previous {folder}: that is no evidence folder of `certify`.")
        self._hashes = from_text(read_bytes(folder / MANIFEST)) or {}
        self._used = {MANIFEST: folder / MANIFEST}
        content = read_bytes(self._intact(RESULTS), _MAX_RESULTS_BYTES)
        self._results = parse_results(content, str(folder / RESULTS))
        self._hashes |= self._results.files
        self._games = self._earlier_specs(specs)
        given = (argument.partition("=") for argument in self._results.command)
        self.sheets = [read_sheet(self._intact(x)) for option, _, x in given if option == "--sheet"]
        """By these, an old spec's citations can follow their lines into a new sheet."""

    def _intact(self, name: str) -> Path:
        present = files_in(self._folder)
        [(on_disk, digest)] = respelt({name: self._hashes.get(name, "")}, present).items()
        path = self._folder / on_disk
        if not (on_disk in present and path.is_file() and sha256_of(path) == digest):
            raise InputError(
                f"--previous {self._folder}: {name} is missing or has been altered."
                " `cardcert verify` says more."
            )
        self._used[name] = path
        return path

    def _earlier_specs(self, specs: Mapping[str, Spec]) -> dict[str, tuple[GameResult, Spec]]:
        """By the name of each game that it covered. A lone game may have changed its id."""
        games, matched = self._results.games, {}
        for name, spec in specs.items():
            kin = [game for game in games if game.spec.family == spec.family]
            same = [x for x in kin if x.name == name] or [x for x in kin if x.spec.id == spec.id]
            has_rivals = sum(other.family == spec.family for other in specs.values()) > 1
            if same or (len(kin) == 1 and not has_rivals):
                game = (same or kin)[0]
                matched[name] = game, load_spec(self._intact(f"{game.name}.spec.json"))
        if not matched:
            raise InputError(
                f"--previous {self._folder} is a report on {listed(x.name for x in games)},"
                f" and on no earlier version of {listed(specs)}."
            )
        return matched

    def superseded(self, game: Game) -> Superseded | None:
        if game.name not in self._games:
            return None
        (result, spec), digest = self._games[game.name], self._hashes[RESULTS]
        diff = diff_specs(spec, game.spec, game.run.standard, game.solving, game.analysis)
        diff.version_old = result.version or diff.version_old
        return Superseded(
            report_id=digest[:16],
            reference=self._results.reference,
            results_sha256=digest,
            created=self._results.created,
            laboratory=self._results.laboratory,
            verdict=result.verdict,
            diff=diff,
        )

    def kept_in(self, evidence: Path) -> str:
        """Copies what has been read, and gives the argument that a repeat of the run needs."""
        # The results of release 2.0 hold an adapter's arguments, and may hold its error output.
        if any(x.startswith("--game=") and x != UNRECORDED_GAME for x in self._results.command):
            return UNCOPIED_PREVIOUS
        for name, path in self._used.items():
            copy = evidence / _COPIES / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        return f"--previous={_COPIES}"
