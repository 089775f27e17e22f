"""A make-believe supplier, with a generator of its own, which can be made to cheat."""

import random
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import reduce
from typing import Any

from certification.core.family import layout_of
from certification.core.round_cells import cells_of
from certification.ingest.columns import METER, amount, columns_of
from game.cards import Cards
from game.money import MICRO_PER_MINOR
from game.round import Move, State, Step
from game.seat import AMPLE_MINOR, Seat
from game.void import RoundMoney, tally
from rng.keys import Use
from specs.model import Spec

Cells = dict[str, str]

_START = datetime(2026, 1, 1)
_FAVOURITES = (0, 0, 2, 4, 9, -1)
"""Places among the options of a bet. Real players crowd on a few stakes, the top one among them."""


class Supplier:
    """An honest one, whose players choose at random. A cheat overrides one of the hooks."""

    def __init__(self, spec: Spec, seed: str) -> None:
        self.spec, self.chance = spec, random.Random(seed)
        self.layout, self.seat = layout_of(spec), Seat.at(spec, AMPLE_MINOR)
        self.moves: list[Move] = []
        """Those of this round so far, with the one whose cards are being dealt."""
        self.used: dict[Use, Cards] = {}

    def choose(self, state: State) -> Move:
        legal = self.seat.engine.legal_moves(state)
        return legal.pick(self.chance.choice if self.seat.in_round else self._favourite)

    def _favourite(self, options: Sequence[Any]) -> Any:
        if len(options) <= len(_FAVOURITES):
            return self.chance.choice(options)
        return options[min(self.chance.choice(_FAVOURITES), len(options) - 1)]

    def shuffle(self, use: Use, pool: Cards, count: int) -> Cards:
        return tuple(self.chance.sample(pool, count))

    def voids(self, staked_minor: int, paid_minor: int) -> bool:
        return self.chance.random() < 0.005

    def record(self, cells: Cells) -> Cells | None:
        return cells

    def top(self, use: Use, pool: Cards, count: int) -> Cards:
        if use not in self.used:
            self.used[use] = self.shuffle(use, pool, count)
        return self.used[use]

    def history(self, rounds: int) -> Iterator[list[str]]:
        """The first row is the header."""
        columns = columns_of(self.spec).clean
        yield list(columns)
        for number in range(1, rounds + 1):
            time = f"{_START + timedelta(seconds=20 * number):%Y-%m-%dT%H:%M:%SZ}"
            cells = self.record(
                self._round() | {"round_id": str(number), "time": time, "player": f"P{number % 7}"}
            )
            if cells:
                yield [cells.get(column, "") for column in columns]

    def _round(self) -> Cells:
        before = self.seat = self.seat.given(AMPLE_MINOR, self.seat.books.meter_micro)
        self.moves, self.used, steps = [], {}, list[Step]()
        money, meter_micro = RoundMoney(), 0
        while not steps or self.seat.in_round:
            move = self.choose(self.seat.state if steps else self.seat.engine.idle)
            self.moves.append(move)
            self.seat, events = self.seat.play(move, self)
            steps.append(Step(move, events))
            money = reduce(tally, events, money)
            meter_micro = meter_micro or self.seat.books.meter_micro
        cells = cells_of(self.spec, steps, self.layout) | {"status": "complete"}
        if meter_micro:
            cells[METER] = amount(meter_micro // MICRO_PER_MINOR, self.spec.currency)
        if self.voids(money.staked_minor, money.paid_minor):
            self.seat = before
            cells |= {"status": "void", "paid": amount(money.staked_minor, self.spec.currency)}
        return cells
