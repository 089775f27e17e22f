"""A batch of rows, read in bulk into the stakes, cards and choices that its layout names.

It reads a cell just as `RowReader` does, or else leaves that cell's row to it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow.compute as pc

from certification.core.interface.layout import Choice, Count, Holder, Layout, Reported
from certification.core.interface.rounds import (
    CARDS,
    NO_AMOUNT,
    NO_CARD,
    STAKE,
    Flags,
    Integers,
    Repeated,
    Small,
)
from certification.ingest.cell_batch import CellBatch, are_filled, where
from certification.ingest.column_amounts import Figures, amounts_in, figures_in
from certification.ingest.column_values import (
    UNREAD,
    CardCells,
    cards_in,
    looked_up,
    plain_cards_in,
)
from certification.ingest.currencies import Currencies
from certification.ingest.rows import CUT
from certification.ingest.values import NOTHING, Reader

_NAMES_CARDS = -1


class ColumnReader:
    def __init__(self, batch: CellBatch, read: Reader, currencies: Currencies) -> None:
        self._batch, self._read, self._currencies = batch, read, currencies
        self.are_read = ~are_filled(batch.problems) & are_filled(batch.columns["round_id"])
        """The rows in which every cell so far was read."""
        self.are_read &= ~are_filled(batch.column(CUT))  # Only the engine judges what was lost.

    def layout_columns(self, layout: Layout, void: Flags) -> dict[str, Any]:
        """Under their names in `Rounds`."""
        columns: dict[str, Any] = {}
        for holder in layout.holders:
            read = self._groups(holder, void) if holder.repeats else self._hand(holder)
            columns[CARDS + holder.column] = read
        for choice in layout.choices:
            columns[CARDS + choice.column] = self._chosen(choice, columns[CARDS + choice.among])
        ante_minor = columns[STAKE + layout.ante.column] = self.amounts(layout.ante.column)
        for wager in layout.wagers:
            if wager.column and wager is not layout.ante:
                blank = ante_minor * wager.goes_without_saying if wager.may_be_blank else None
                columns[STAKE + wager.column] = self.amounts(wager.column, blank)
        for count in layout.ante.counts:
            counted = layout.holder_counted_by(count)
            shown = columns[CARDS + counted.column].counts if counted else None
            columns[STAKE + count.column] = self._counts(count, shown)
        return columns

    def reported(self, reported: Reported) -> Integers:
        """`NO_AMOUNT` where the history does not say."""
        if reported.kind == "win" or reported.column not in self._batch.columns:
            return self.amounts(reported.column, NO_AMOUNT)
        return self._one_card(reported.column)

    def each(self, column: str, meaning_of: Callable[[str], int]) -> Integers:
        """For a column of few distinct cells."""
        return self._known(looked_up(self._batch.column(column), meaning_of))

    def amounts(
        self, column: str, blank: int | Integers | None = None, round_down: bool = False
    ) -> Integers:
        """`blank` stands for an empty cell. Without it, such a row is not read."""
        amounts_minor = np.full(len(self._batch), NO_AMOUNT)
        if texts := self._batch.columns.get(column):
            amounts_minor = amounts_in(texts, self._read, self._currencies, round_down)
        return self._known(_filled(amounts_minor, blank))

    def figures(self, column: str) -> Figures:
        """For amounts that may be finer than the minor unit, and may be blank."""
        figures = figures_in(self._batch.column(column), self._read, self._currencies)
        return figures._replace(whole_minor=self._known(figures.whole_minor))

    def _counts(self, count: Count, shown: Integers | None) -> Integers:
        def count_in(text: str) -> int:
            return NO_AMOUNT if text.strip().lower() in NOTHING else self._read.count(text)

        only = count.offered[0] if len(count.offered) == 1 else None
        return self._known(
            _filled(self.each(count.column, count_in), only if shown is None else shown)
        )

    def _hand(self, holder: Holder) -> Small:
        cells = cards_in(self._batch.columns[holder.column], self._read.cards)
        self.are_read &= cells.are_read & (cells.counts <= holder.size)
        if holder.comes_whole:
            self.are_read &= cells.counts % holder.size == 0
        return _in_rows(cells, holder.size)

    def _groups(self, holder: Holder, void: Flags) -> Repeated:
        """Where bars divide a cell, each part must be one whole group."""
        texts, size = self._batch.column(holder.column), holder.size
        if holder.repeats == "double":  # Those of a void are not played.
            texts = pc.replace_substring_regex(where(void, "", texts), "[>|]", " ")
        divided = pc.split_pattern(texts, "|")
        parts, bounds = cards_in(divided.values, self._read.cards), divided.offsets.to_numpy()
        firsts, parts_in_a_cell = bounds[:-1], np.diff(bounds)
        counts = np.add.reduceat(parts.counts, firsts)
        are_groups = np.logical_and.reduceat(parts.counts == size, firsts)
        are_whole = np.where(parts_in_a_cell > 1, are_groups, counts % size == 0)
        self.are_read &= are_whole & np.logical_and.reduceat(parts.are_read, firsts)
        values = parts.cards if are_whole.all() else parts.cards[np.repeat(are_whole, counts)]
        return Repeated(counts // size * are_whole, values.reshape(-1, size))

    def _one_card(self, column: str) -> Integers:
        def card_in(text: str) -> int:
            cards = () if text.strip().lower() == "stand" else self._read.cards(text)
            return UNREAD if cards[1:] else int(cards[0]) if cards else NO_CARD

        return self.each(column, card_in)

    def _chosen(self, choice: Choice, among: Small) -> Small:
        """Whether the cell names cards, or gives flags or places."""
        if choice.most == 1:
            named = self._one_card(choice.column).astype(np.int8)[:, None]
            return np.where(self._places_of(named, among), among, np.int8(NO_CARD))

        def marks_in(text: str) -> int:
            places = self._read.held_places(text)
            return _NAMES_CARDS if places is None else sum(1 << place for place in places)

        texts, size = self._batch.columns[choice.column], among.shape[1]
        cells, marks = plain_cards_in(texts), np.full(len(texts), _NAMES_CARDS)
        # A cell of mere dashes may be flags, and a mapping file may say that no hold is named.
        are_others = ~cells.are_read | (cells.counts == 0) | self._read.counts_places
        marks[are_others] = looked_up(texts.filter(are_others), marks_in)
        by_name = self._known(marks) == _NAMES_CARDS
        if not cells.are_read.all():
            cells = cards_in(where(~by_name, "", texts), self._read.held_cards)
        self.are_read &= cells.are_read & (cells.counts <= size)
        is_chosen = self._places_of(_in_rows(cells, size), among)
        if not by_name.all():
            is_chosen[~by_name] = marks[~by_name, None] >> np.arange(size) & 1
        return np.where(is_chosen, among, np.int8(NO_CARD))

    def _places_of(self, named: Small, among: Small) -> Flags:
        """Each named card takes the first place that has it and is still free."""
        places = np.ascontiguousarray(among.T)
        is_taken = np.zeros(places.shape, np.bool_)
        for cards in np.ascontiguousarray(named.T):
            is_sought = cards != NO_CARD
            for held, taken in zip(places, is_taken, strict=True):
                is_here = is_sought & (held == cards) & ~taken
                taken |= is_here
                is_sought ^= is_here
            self.are_read &= ~is_sought
        return is_taken.T

    def _known(self, numbers: Integers) -> Integers:
        self.are_read &= numbers != UNREAD
        return np.where(numbers == UNREAD, 0, numbers)


def _filled(numbers: Integers, blank: int | Integers | None) -> Integers:
    return np.where(numbers == NO_AMOUNT, UNREAD if blank is None else blank, numbers)


def _in_rows(cells: CardCells, size: int) -> Small:
    """So many for each round, with `NO_CARD` where they stop short."""
    cards = Repeated(cells.counts, cells.cards)
    if (cards.counts == size).all():
        return cards.values.reshape(-1, size)
    places, values = np.arange(size), np.append(cards.values, np.int8(NO_CARD))
    return values.take(np.where(places < cards.counts[:, None], cards.starts[:, None] + places, -1))
