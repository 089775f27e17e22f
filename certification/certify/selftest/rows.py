"""A make-believe supplier's rounds, written as the rows of a hand history."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.certify.selftest.dealer import REPORTED
from certification.core.interface.layout import Layout
from certification.core.interface.rounds import NO_CARD, Integers, Rounds, Small
from game.cards import JOKER, Card
from specs.model import Currency

_NAMES = pa.array([Card(card).name for card in range(JOKER + 1)], pa.large_string())


def history_rows(layout: Layout, rounds: Rounds) -> Iterator[Sequence[str]]:
    """The first row is the header."""
    own = _own_cells(layout, rounds)
    cells = {
        "round_id": _numbers(rounds.id_order + 1),
        "time": np.datetime_as_string(rounds.time.view("M8[us]"), "s").tolist(),
        "player": [rounds.player.names[code] for code in rounds.player.codes.tolist()],
        **{column: own[column] for column in layout.columns if column in own},
        "paid": _amounts(rounds.paid_minor, layout.currency),
        "status": np.where(rounds.void, "void", "complete").tolist(),
    }
    yield list(cells)
    yield from zip(*cells.values(), strict=True)


def _own_cells(layout: Layout, rounds: Rounds) -> dict[str, list[str]]:
    cells = {}
    for wager in layout.wagers:
        if wager.column:
            cells[wager.column] = _amounts(rounds.stakes(wager.column), layout.currency)
        for count in wager.counts:
            cells[count.column] = _numbers(rounds.stakes(count.column))
    for holder in layout.holders:
        if holder.repeats:
            counts, cards = rounds.repeated_cards(holder.column)
            each = _shown(cards, between=">" if holder.repeats == "double" else " ")
            cells[holder.column] = _joined(each, counts, "|").to_pylist()
        else:
            cells[holder.column] = _shown(rounds.cards(holder.column)).to_pylist()
    for choice in layout.choices:
        cells[choice.column] = _shown(rounds.cards(choice.column)).to_pylist()
    for reported in layout.reported:
        values = rounds.column(REPORTED + reported.column)
        if reported.kind == "card":
            cells[reported.column] = _shown(values[:, None]).to_pylist()
        else:
            cells[reported.column] = _amounts(values, layout.currency)
    return cells


def _numbers(numbers: Integers) -> list[str]:
    return list(map(str, numbers.tolist()))


def _amounts(amounts_minor: Integers, currency: Currency) -> list[str]:
    texts = {x: str(currency.to_units(x)) for x in np.unique(amounts_minor).tolist()}
    return [texts[amount_minor] for amount_minor in amounts_minor.tolist()]


def _shown(cards: Small, between: str = " ") -> pa.Array:
    """Each row of cards as text. `NO_CARD` is left out."""
    is_shown = cards != NO_CARD
    return _joined(_NAMES.take(cards[is_shown]), is_shown.sum(axis=1), between)


def _joined(texts: pa.Array, counts: Integers, between: str) -> pa.Array:
    lists = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(counts)), texts)
    return pc.binary_join(lists, pa.scalar(between, pa.large_string()))
