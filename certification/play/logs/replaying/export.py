"""A log's rounds as the rows of a hand history."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from certification.core.family import layout_of
from certification.core.interface.layout import Layout
from certification.core.round_cells import cells_of
from certification.ingest.columns import EXPORTED_BY, FORCED, METER, OUR_MARK, amount, columns_of
from certification.play.logs.format.rounds import Round
from game.card_source import KeyedCards
from game.errors import RefusedError
from game.money import MICRO_PER_MINOR
from game.round import Move, Step
from game.seat import AMPLE_MINOR, Seat
from rng.stream import KEY_BYTES
from specs.model import Spec


def history_rows(spec: Spec, rounds: Iterable[Round], any_forced: bool) -> Iterator[list[str]]:
    """The header, and a row for each round that has ended."""
    columns = list(columns_of(spec).clean)
    if any_forced:
        columns.append(FORCED)
    columns.append("currency")
    columns.append(EXPORTED_BY)  # last, so that a program that counts columns finds the others
    yield columns
    idle, layout = Seat.at(spec, AMPLE_MINOR), layout_of(spec)
    for played in rounds:
        if played.status != "open":
            row = _row(idle, layout, played)
            yield [row.get(column, "") for column in columns]


def _row(idle: Seat, layout: Layout, played: Round) -> dict[str, str]:
    void, currency = played.void, idle.engine.spec.currency
    if void and void.move is not None and not played.moves:
        row = _failed_deal(idle, layout, void.move)
    else:
        row = cells_of(idle.engine.spec, played.steps, layout)
        if idle.engine.meter_floor_minor is not None:
            row[METER] = amount(_meter_minor(played), currency)
        if void:
            row["paid"] = amount(void.money.refund_minor, currency)
    return row | {
        "round_id": str(played.number),
        "time": played.time,
        "player": played.player,
        "status": played.status,
        "currency": currency.code,
        EXPORTED_BY: OUR_MARK,
        FORCED: "yes" if played.forced else "no",
    }


def _meter_minor(played: Round) -> int:
    """At the move after the deal, which is when a jackpot is won, or else as the deal left it."""
    if len(played.moves) > 1:
        return played.moves[1].meter_micro // MICRO_PER_MINOR
    return played.moves[0].record.shown.meter_minor


def _failed_deal(idle: Seat, layout: Layout, deal: Move) -> dict[str, str]:
    """It failed before its stakes were taken, which a history can only show as a refund."""
    row = cells_of(idle.engine.spec, [Step(deal, ())], layout)
    with suppress(RefusedError):  # Replay fails a log that holds a deal that the game refuses.
        seat, _ = idle.play(deal, KeyedCards(bytes(KEY_BYTES)))
        row["paid"] = amount(AMPLE_MINOR - seat.books.real_minor, idle.engine.spec.currency)
    return row
