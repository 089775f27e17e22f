"""Whole columns of cards, or of few distinct cells, read at once.

Each reads a cell just as `values.Reader` does, or else says that it has not read it. Cards are cut
into short pieces, and each distinct piece goes to `parse_cards`. Any other cell is handed to the
`Reader`, once for each distinct one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from certification.core.interface.rounds import NO_AMOUNT, NO_CARD, Flags, Integers
from certification.core.wording import SUIT_SYMBOLS
from certification.ingest.cell_batch import Texts, bytes_of, distinct, texts_of
from certification.ingest.values import UnreadableError
from game.cards import SUIT_NAMES, Cards, parse_cards, show_cards
from specs.errors import InputError

UNREAD = NO_AMOUNT + 1
LARGEST = 2**50

_SUITS = (*SUIT_NAMES, *SUIT_NAMES.upper(), *SUIT_SYMBOLS.values())
_ENDS_A_SUIT = np.isin(np.arange(256), [suit.encode()[-1] for suit in _SUITS]).tobytes()
"""For each byte. A cell is cut after it, since few exports have many ways to write one card."""
_MOST_CARDS_IN_A_PIECE = 3


class CardCells(NamedTuple):
    cards: NDArray[np.int8]
    """Those of all the cells, end to end."""
    counts: Integers
    are_read: Flags


def looked_up(texts: Texts, meaning_of: Callable[[str], int]) -> Integers:
    """For a column of few distinct cells."""
    values, places = distinct(texts)
    meanings = [_or_unread(meaning_of, text) for text in values.to_pylist()]
    return np.array(meanings, np.int64)[places]


def cards_in(texts: Texts, cards_of: Callable[[str], Cards]) -> CardCells:
    """`cards_of` reads the cells that are not in a plain spelling."""
    cells = plain_cards_in(texts)
    if cells.are_read.all():
        return cells

    def plainly(text: str) -> str:
        try:
            return show_cards(cards_of(text))
        except UnreadableError:
            return "?"

    values, places = distinct(texts.filter(~cells.are_read))
    rewritten = texts_of(list(map(plainly, values.to_pylist()))).take(places)
    return plain_cards_in(pc.replace_with_mask(texts, ~cells.are_read, rewritten))


def plain_cards_in(texts: Texts) -> CardCells:
    """A cell is read if all its pieces are. One that is not may still show some of its cards."""
    pieces, firsts = _cut_after_each_suit(texts)
    values, places = distinct(pieces)
    parsed = [_cards_or_none(piece) for piece in values.to_pylist()]
    # A piece is nearly always one card. It is none if it only ends a cell, and two after a joker.
    sizes = np.array([len(cards or ()) for cards in parsed], np.int8)
    table = np.full((len(parsed), sizes.max(initial=1)), NO_CARD, np.int8)
    for row, cards in enumerate(parsed):
        table[row, : sizes[row]] = cards or ()
    laid_out, counts = table.take(places, axis=0).ravel(), np.diff(firsts)
    if (sizes != 1).any():
        laid_out = laid_out[laid_out != NO_CARD]
        counts = np.diff(np.append(0, np.cumsum(sizes.take(places), dtype=np.int64))[firsts])
    are_read = np.ones(len(texts), np.bool_)
    if None in parsed:
        unread = np.flatnonzero(np.array([cards is None for cards in parsed]).take(places))
        are_read[np.searchsorted(firsts, unread, "right") - 1] = False
    return CardCells(laid_out, counts, are_read)


def _cut_after_each_suit(texts: Texts) -> tuple[pa.LargeBinaryArray, Integers]:
    """With the place of each cell's first piece, and then the count of them all."""
    content, bounds = bytes_of(texts)
    content, bounds = content[bounds[0] : bounds[-1]], bounds - bounds[0]
    is_a_cut = np.append(True, np.frombuffer(content.tobytes().translate(_ENDS_A_SUIT), np.bool_))
    is_a_cut[bounds] = True
    cuts = np.flatnonzero(is_a_cut)
    buffers = [None, pa.py_buffer(cuts), pa.py_buffer(content)]
    pieces = pa.Array.from_buffers(pa.large_binary(), len(cuts) - 1, buffers)
    return pieces, np.searchsorted(cuts, bounds)


def _cards_or_none(piece: bytes) -> Cards | None:
    if piece[-1:].isdigit():  # Numbered cards are never cut, so there are too many cells to try.
        return None
    try:
        # A cut may have fallen inside some other character, which is then no card.
        cards = parse_cards(piece.decode(errors="replace"))
    except InputError:
        return None
    return cards if len(cards) <= _MOST_CARDS_IN_A_PIECE else None


def _or_unread(meaning_of: Callable[[str], int], text: str) -> int:
    try:
        meaning = meaning_of(text)
    except UnreadableError:
        return UNREAD
    return meaning if meaning == NO_AMOUNT or abs(meaning) < LARGEST else UNREAD
