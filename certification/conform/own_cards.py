"""Rounds that the game deals for itself, saved as a hand history and audited."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from certification.conform.causes import PartFindings
from certification.conform.difference import Difference, PlayedTrial
from certification.conform.supplier_game import SupplierGame
from certification.conform.trial import Trial
from certification.core.interface.driver import Facts
from certification.core.progress import Progress
from certification.core.round_cells import cells_of
from certification.core.wording import counted
from certification.ingest.columns import METER, METER_ID, amount, columns_of
from certification.report.spreadsheets import write_csv
from game.codec import encode
from game.money import MICRO_PER_MINOR, JackpotAwarded
from specs.model import SCENARIO_BALANCE_MINOR, ScenarioStep

_LOWEST_BETS = 3
_MOST_KEPT, _MOST_RIGHT_KEPT = 200, 2_000


def play_unforced(
    game: SupplierGame,
    outcome: PartFindings,
    rounds: int,
    seed: str,
    path: Path,
    progress: Progress,
) -> int:
    """Writes the history to `path`, and gives the number of rounds that it holds."""
    player = _Player(game, seed)
    columns = [x for x in player.columns.clean if x not in ("time", "player")]
    columns += [METER_ID] if METER_ID in player.columns.every else []

    def rows() -> Iterator[list[str]]:
        yield columns
        while outcome.tried < rounds and len(player.differences) < _MOST_KEPT:
            progress("Playing the game's own cards", outcome.tried, rounds)
            cells = player.play_round(f"round {outcome.tried + 1}")
            outcome.tried += 1
            if cells:
                yield [cells.get(column, "") for column in columns]

    try:
        with path.open("wb") as file:
            write_csv(file, rows(), for_excel=False)
    finally:
        outcome.add_by_kind("on its own cards, in", player.differences)
    played = counted(player.recorded, "round")
    if player.recorded:
        outcome.passes(f"The game agrees with the spec in {played} that it dealt for itself.")
    if player.voids:
        outcome.doubts(
            f"The game voided {player.voids:,} of its own rounds unasked. They were refunded, but"
            " their cards escape the audit."
        )
    return player.recorded


class _Player:
    """It chooses at random, at low stakes. The game is reset only when it must be."""

    def __init__(self, game: SupplierGame, seed: str) -> None:
        self._game, self._chance = game, random.Random(f"{seed}/own cards")
        self._trial, self._resets = Trial(game), 0
        self.columns = columns_of(game.spec)
        self.differences: list[tuple[str, Difference]] = []
        self.recorded = self.voids = 0

    def play_round(self, name: str) -> dict[str, str] | None:
        """Its cells, unless it did not end in both games."""
        trial = self._trial
        is_short = trial.reference.seat.books.real_minor < SCENARIO_BALANCE_MINOR // 10
        if trial.difference or trial.is_over or trial.reference.seat.in_round or is_short:
            trial = self._trial = Trial(self._game)
            self._resets += 1
        reference = trial.reference
        books = reference.seat.books
        for earlier in (trial.steps, trial.answers, reference.accepted):
            earlier.clear()
        with trial.judged():
            due = trial.play(self._bet())
            while reference.seat.in_round and not trial.is_over and "refused" not in due:
                legal = reference.seat.engine.legal_moves(reference.seat.state)
                due = trial.play(encode(legal.pick(self._chance.choice)))
        given = {"real_minor": books.real_minor}
        if books.bonus_minor:
            given["bonus_minor"] = books.bonus_minor
        if books.meter_micro:
            given["meter_minor"] = books.meter_micro // MICRO_PER_MINOR
        # A meter can be given only in whole minor units.
        first, *rest = trial.steps
        steps = [
            x | {"expect": _without_the_meter(x["expect"])}
            for x in (first | {"given": given}, *rest)
        ]
        difference = trial.difference and replace(trial.difference, steps=steps)
        if difference:
            self.differences.append((name, difference))
        else:
            self.voids += trial.is_over
        if difference or self.recorded < _MOST_RIGHT_KEPT:
            answers = list(map(_without_the_meter, trial.answers))
            played = PlayedTrial(
                f"own cards, {name}", self._game.spec.currency.code, steps, answers
            )
            self._game.played.append((played, difference))
        has_ended = "paid_minor" in trial.steps[-1]["expect"] and "paid_minor" in trial.answers[-1]
        return self._cells() if has_ended else None

    def _bet(self) -> ScenarioStep:
        def low(options: Sequence[Any]) -> Any:
            return options[self._chance.randrange(min(len(options), _LOWEST_BETS))]

        engine = self._trial.reference.seat.engine
        return encode(engine.legal_moves(engine.idle).pick(low))

    def _cells(self) -> dict[str, str]:
        """The cards are the game's, and so is every result. One that it did not state is blank."""
        spec, answers = self._game.spec, self._trial.answers
        reference = self._trial.reference
        moves = reference.accepted
        cells = cells_of(spec, [move.step for move in moves], reference.layout)
        stated = {name: fact for answer in answers[::-1] for name, fact in answer.items()}
        for column in self.columns.own_results:
            if f"{column}_minor" in stated:
                cells[column] = amount(stated[f"{column}_minor"], spec.currency)
            elif column in stated:
                cells[column] = stated[column]
            elif any(f"{column}_minor" in move.facts for move in moves):
                cells[column] = ""
        meter_minor = answers[0].get("meter_minor")
        events = (event for move in moves for event in move.step.events)
        if meter_minor is None and any(isinstance(event, JackpotAwarded) for event in events):
            meter_minor = moves[0].facts["meter_minor"]
        if meter_minor and moves[0].before.engine.meter_floor_minor is not None:
            cells |= {METER: amount(meter_minor, spec.currency), METER_ID: str(self._resets)}
        self.recorded += 1
        return cells | {
            "round_id": str(self.recorded),
            "paid": amount(answers[-1]["paid_minor"], spec.currency),
            "status": "complete",
        }


def _without_the_meter(facts: Facts) -> Facts:
    return {name: fact for name, fact in facts.items() if "meter" not in name}
