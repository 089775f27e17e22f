"""Columns that may reflect the results, such as those of `--by`. They give only leads."""

from collections.abc import Iterator, Sequence

import numpy as np

from certification.audit.fairness.factors import MOST_NAMES, Coded, Factor, of_column, of_names
from certification.audit.fairness.sequence import PlayOrder
from certification.audit.fairness.survey import Players
from certification.core.interface.rounds import BY, Rounds
from certification.core.scratch import Scratch

FILE = "the file"
_ROUNDS_FOR_DECILES = 60_000


class Leads:
    def __init__(
        self, scratch: Scratch, order: PlayOrder, players: Players, files: Sequence[str]
    ) -> None:
        sample = order.sample
        self._named = {}
        for column in (x for x in sample.spool.names if x.startswith(BY)):
            query = f"""SELECT cell FROM rounds WHERE cell IS NOT NULL
                GROUP BY cell ORDER BY count(*) DESC, cell LIMIT {MOST_NAMES}"""
            cells = (x.batch.rename_columns(["cell"]) for x in sample.blocks(column))
            names = [name for (name,) in scratch.rows(query, rounds=cells)]
            spread = sample.spread(_ROUNDS_FOR_DECILES, column).batch[column].to_pylist()
            self._named[column] = of_column(column.removeprefix(BY), names, spread)
        self.factors = [each.factor for each in self._named.values()]
        self.columns = [*self._named, "file"]

        self._is_named = self.file = None
        if 0 < players.named_rounds < sample.rounds:
            # Rounds with no name are no one player's, but a cheat could hide among them.
            self._is_named = _of_a_few("the player", ["not named", "named"])
            self.factors.append(self._is_named)
            self.columns.append("player")
        # A long fair file could hide a short rigged one. But files that follow one another in the
        # order of play are only stretches of it, and where they were cut must not matter.
        if 1 < len(files) <= MOST_NAMES and not (order.by and _files_follow_in_turn(order)):
            self.file = _of_a_few(FILE, files)

    def coded(self, rounds: Rounds) -> Iterator[Coded]:
        for column, named in self._named.items():
            yield named.coded(rounds.batch[column])
        if self._is_named:
            yield Coded(self._is_named, np.asarray(rounds.batch["player"].is_valid(), np.uint8))
        if self.file:
            yield Coded(self.file, rounds.file.astype(np.uint16))


def _of_a_few(name: str, levels: Sequence[str]) -> Factor:
    return of_names(name, name, levels, f"where {name} was {{}}", 1).factor


def _files_follow_in_turn(order: PlayOrder) -> bool:
    """Rounds that tie may lie on either side of a cut."""
    spans: dict[int, tuple[int, int]] = {}
    for rounds in order.blocks("file"):
        files, earlier = rounds.file, rounds.column("earlier")
        for file in np.flatnonzero(np.bincount(files)).tolist():
            first, last = earlier[files == file][[0, -1]].tolist()
            spans[file] = spans.get(file, (first, last))[0], last
    ends, starts = np.array(sorted(spans.values())).T[::-1]
    return bool((ends[:-1] <= starts[1:]).all())
