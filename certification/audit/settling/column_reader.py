"""A batch of rows, read in bulk into the stakes, cards and choices that its layout names.

It reads a cell just as `RowReader` does, or else leaves that cell's row to it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from certification.core.interface.layout import Choice, Count, Holder, Layout, Reported, Wager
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
from certification.ingest.cell_batch import (
    CellBatch,
    Texts,
    are_filled,
    lengths_of,
    texts_of,
    where,
)
from certification.ingest.column_amounts import Figures, amounts_in, figures_in
from certification.ingest.column_cards import cards_in, in_rows, spellings_of, spelt_cards_in
from certification.ingest.column_values import UNREAD, looked_up
from certification.ingest.currencies import Currencies
from certification.ingest.rows import CUT
from certification.ingest.values import NOTHING, Reader, unpacked, without_arrows
from game.cards import Cards
from rng.compiled import compiled

_NAMES_CARDS = -1


class ColumnReader:
    def __init__(self, batch: CellBatch, read: Reader, currencies: Currencies) -> None:
        self._batch, self._read, self._currencies = batch, read, currencies
        self.are_read = (lengths_of(batch.problems) == 0) & are_filled(batch.columns["round_id"])
        """The rows in which every cell so far was read."""
        if self.has(CUT):  # Only the engine judges what was lost.
            self.are_read &= ~are_filled(batch.columns[CUT])

    def layout_columns(self, layout: Layout, void: Flags) -> dict[str, Any]:
        """Under their names in `Rounds`."""
        columns: dict[str, Any] = {}
        for holder in layout.holders:
            read = self._groups(holder, void) if holder.repeats else self._hand(holder)
            columns[CARDS + holder.column] = read
        for choice in layout.choices:
            columns[CARDS + choice.column] = self._chosen(choice, columns[CARDS + choice.among])
        stakes = self._all_stakes(layout)
        columns |= {STAKE + column: stakes_minor for column, stakes_minor in stakes.items()}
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
        if column not in self._batch.columns:
            meaning = looked_up(texts_of([""]), meaning_of)[0]
            return self._known(np.full(len(self._batch), meaning))
        return self._known(looked_up(self._batch.columns[column], meaning_of))

    def amounts(
        self, column: str, blank: int | Integers | None = None, round_down: bool = False
    ) -> Integers:
        """`blank` stands for an empty cell. Without it, such a row is not read."""
        if column not in self._batch.columns:
            return self._known(np.full(len(self._batch), UNREAD if blank is None else blank))
        texts = self._batch.columns[column]
        amounts_minor = amounts_in(texts, self._read, self._currencies, round_down)
        return self._known(_filled(amounts_minor, blank))

    def has(self, column: str) -> bool:
        return column in self._batch.columns

    def figures(self, column: str) -> Figures:
        """For amounts that may be finer than the minor unit, and may be blank."""
        figures = figures_in(self._batch.column(column), self._read, self._currencies)
        return figures._replace(whole_minor=self._known(figures.whole_minor))

    def _all_stakes(self, layout: Layout) -> dict[str, Integers]:
        """A blank ante is read only where side bets are played alone, and no word says more."""
        ante = layout.ante
        others = [wager for wager in layout.wagers if wager.column and wager is not ante]
        has_words = any(self._read.has_words(wager.column) for wager in others)
        may_be_blank = layout.has_bets_played_alone and not has_words
        ante_minor = self.amounts(ante.column, NO_AMOUNT if may_be_blank else None)
        if may_be_blank:
            is_blank = ante_minor == NO_AMOUNT
            ante_minor = np.where(is_blank, 0, ante_minor)
        stakes = {ante.column: ante_minor} | {x.column: self._stakes(x, ante_minor) for x in others}
        if may_be_blank:
            self.are_read &= ~is_blank | layout.is_played_alone(stakes)
        return stakes

    def _stakes(self, wager: Wager, ante_minor: Integers) -> Integers:
        column = wager.column
        blank = ante_minor * wager.goes_without_saying if wager.may_be_blank else None
        if not self._read.has_words(column):
            return self.amounts(column, blank)

        def antes_in(text: str) -> int:
            antes = self._read.antes_meant_by(column, text)
            if antes is None:
                return NO_AMOUNT
            return UNREAD if self._currencies.marks_in(text) else antes

        antes, texts = self.each(column, antes_in), self._batch.column(column)
        are_words = antes != NO_AMOUNT
        amounts_minor = amounts_in(where(are_words, "", texts), self._read, self._currencies, False)
        amounts_minor[are_words] = antes[are_words] * ante_minor[are_words]
        return self._known(_filled(amounts_minor, blank))

    def _counts(self, count: Count, shown: Integers | None) -> Integers:
        def count_in(text: str) -> int:
            return NO_AMOUNT if text.strip().lower() in NOTHING else self._read.count(text)

        only = count.offered[0] if len(count.offered) == 1 else None
        return self._known(
            _filled(self.each(count.column, count_in), only if shown is None else shown)
        )

    def _hand(self, holder: Holder) -> Small:
        texts, read = self._batch.columns[holder.column], self._read
        cells = cards_in(texts, spellings_of(read.names), lambda text: [read.cards(text)])
        self.are_read &= cells.are_read & (cells.counts <= holder.size)
        if holder.comes_whole:
            self.are_read &= (cells.counts == 0) | (cells.counts == holder.size)
        return in_rows(cells.cards, cells.counts, holder.size)

    def _groups(self, holder: Holder, void: Flags) -> Repeated:
        """Where bars divide a cell, each part must be one whole group, or one card."""
        texts, size, read = self._batch.column(holder.column), holder.size, self._read

        def hands_in(text: str) -> list[Cards]:
            return list(map(read.cards, unpacked(text).split("|")))

        if holder.repeats == "double":
            texts = where(void, "", texts) if void.any() else texts  # A void's are not played.
            spellings = spellings_of(read.names, "doubles")
            cells = cards_in(texts, spellings, lambda text: [read.cards(without_arrows(text))])
        else:
            cells = cards_in(texts, spellings_of(read.names), hands_in)
        groups = cells.counts // size
        parts = cells.group_sizes
        are_whole = ((parts == 0) | (parts == 1) | (parts == size)) & (
            groups * size == cells.counts
        )
        self.are_read &= are_whole & cells.are_read
        values = cells.cards if are_whole.all() else cells.cards[np.repeat(are_whole, cells.counts)]
        return Repeated(groups * are_whole, values.reshape(-1, size))

    def _one_card(self, column: str) -> Integers:
        def card_in(text: str) -> int:
            cards = () if text.strip().lower() == "stand" else self._read.cards(text)
            return UNREAD if cards[1:] else int(cards[0]) if cards else NO_CARD

        return self.each(column, card_in)

    def _chosen(self, choice: Choice, among: Small) -> Small:
        """Whether the cell names cards, or gives flags or places."""
        if choice.most == 1:
            named = self._one_card(choice.column).astype(np.int8)[:, None]
            marks = _places_of(named, among)
        else:
            marks = self._held(self._batch.columns[choice.column], among)
        return _marked(among, self._known(marks))

    def _held(self, texts: Texts, among: Small) -> Integers:
        """A bit for each place."""
        read, size = self._read, among.shape[1]

        def marks_in(text: str) -> int:
            places = read.held_places(unpacked(text))
            return _NAMES_CARDS if places is None else sum(1 << place for place in places)

        spellings = spellings_of(read.names, "hold")
        cells = spelt_cards_in(texts, spellings)
        marks = _places_of(in_rows(cells.cards, cells.counts, size), among)
        # Flags may look like cards, but then like one card or a card that comes again. And a
        # mapping file may say that no hold is named.
        are_plain = (cells.counts > bool(read.names)) & (cells.counts <= size) & (marks != UNREAD)
        others = np.flatnonzero(~are_plain | read.counts_places)
        marks[others] = looked_up(texts.take(others), marks_in)
        if len(named := others[marks[others] == _NAMES_CARDS]):
            cells = cards_in(texts.take(named), spellings, lambda x: [read.held_cards(unpacked(x))])
            places = _places_of(in_rows(cells.cards, cells.counts, size), among[named])
            marks[named] = np.where(cells.are_read & (cells.counts <= size), places, UNREAD)
        return marks

    def _known(self, numbers: Integers) -> Integers:
        if not (are_unread := numbers == UNREAD).any():
            return numbers
        self.are_read &= ~are_unread
        return np.where(are_unread, 0, numbers)


def _filled(numbers: Integers, blank: int | Integers | None) -> Integers:
    if not (are_blank := numbers == NO_AMOUNT).any():
        return numbers
    return np.where(are_blank, UNREAD if blank is None else blank, numbers)


@compiled
def _places_of(named: Small, among: Small) -> Integers:
    """With a bit for each. A named card takes the first place that has it and is still free."""
    marks = np.zeros(len(among), np.int64)
    for row in range(len(among)):
        taken, is_missing = 0, False
        for number in range(named.shape[1]):
            card, free = named[row, number], 0
            for place in range(among.shape[1]):
                free |= (among[row, place] == card) << place
            free &= ~taken * (card != NO_CARD)
            taken |= free & -free
            is_missing |= (card != NO_CARD) & (free == 0)
        marks[row] = UNREAD if is_missing else taken
    return marks


@compiled
def _marked(among: Small, marks: Integers) -> Small:
    chosen = np.empty_like(among)
    for row in range(len(among)):
        for place in range(among.shape[1]):
            chosen[row, place] = among[row, place] if marks[row] >> place & 1 else NO_CARD
    return chosen
