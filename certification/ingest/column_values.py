"""Whole columns of amounts and cards, read at once.

Each reads a cell just as `values.Reader` does, or else says that it has not read it. The usual
spellings are read in bulk, and any other is handed to the `Reader`, once for each distinct cell.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from certification.core.interface.rounds import NO_AMOUNT
from certification.core.wording import SUIT_SYMBOLS
from certification.ingest.cell_batch import (
    Flags,
    Places,
    Texts,
    bytes_of,
    distinct,
    flags,
    texts_of,
    trimmed,
)
from certification.ingest.currencies import Currencies
from certification.ingest.values import NOTHING, Reader, UnreadableError
from game.cards import HAND_SIZE, JOKER, RANK_NAMES, SUIT_NAMES, Cards, show_cards
from rng.compiled import compiled

UNREAD = NO_AMOUNT + 1

_PLAIN = r"^[0-9]{1,9}(\.([0-9]{1,2}|[0-9]{2}00))?$"
_GROUPED = r"([0-9]{1,9}|[1-9][0-9]{0,2}(%s[0-9]{3}){1,2})[%s][0-9]{2}"
_TO_THE_PENNY = f"({_GROUPED % (',', '.')}|{_GROUPED % ('[.]', ',')})"


def _by_byte(meanings: dict[str, int]) -> NDArray[np.int8]:
    table = np.full(256, -1, np.int8)
    for name, meaning in meanings.items():
        table[[ord(name.lower()), ord(name.upper())]] = meaning
    return table


_RANKS = _by_byte({name: rank for rank, name in enumerate(RANK_NAMES)})
_SUITS = _by_byte({name: suit for suit, name in enumerate(SUIT_NAMES)})
_SUITS_OF_SYMBOLS = np.full(256, -1, np.int8)
_SUITS_OF_SYMBOLS[[SUIT_SYMBOLS[name].encode()[-1] for name in SUIT_NAMES]] = range(4)
_SPACE, _BAR = 0, 1
_SEPARATORS = _by_byte({" ": _SPACE, ",": _SPACE, ";": _SPACE, "|": _BAR})
_TEN, _JACK, _KING = (RANK_NAMES.index(name) for name in "TJK")
_ONE, _ZERO, _JOKER = ord("1"), ord("0"), int(JOKER)


class CardCells(NamedTuple):
    cards: NDArray[np.int8]
    """Those of all the cells, end to end."""
    counts: NDArray[np.int32]
    are_read: Flags


def looked_up(texts: Texts, meaning_of: Callable[[str], int]) -> Places:
    """For a column of few distinct cells."""
    values, places = distinct(texts)
    meanings = [_or_unread(meaning_of, text) for text in values.to_pylist()]
    return np.array(meanings, np.int64)[places]


def amounts_in(texts: Texts, read: Reader, currencies: Currencies, round_down: bool) -> Places:
    """An amount that is marked as another currency is left unread."""
    own_marks = {read.currency.symbol.strip(), read.currency.code}

    def amount_minor(text: str) -> int:
        if text.strip().lower() in NOTHING:
            return NO_AMOUNT
        is_own = own_marks.issuperset(currencies.marks_in(text))
        return read.amount_minor(text, round_down) if is_own else UNREAD

    values, places = distinct(texts)
    bare = trimmed(values)
    hundredths = np.zeros(len(values), np.int64)
    is_usual = flags(pc.match_substring_regex(bare, _PLAIN))
    plain = bare.filter(is_usual).cast(pa.float64()).to_numpy()
    hundredths[is_usual] = np.rint(plain * 100)
    if not is_usual.all():
        mark = "|".join(map(re.escape, filter(None, own_marks)))
        dressed = f"^(({mark}) ?)?{_TO_THE_PENNY}( ?({mark}))?$"
        is_dressed = ~is_usual & flags(pc.match_substring_regex(bare, dressed))
        digits = pc.replace_substring_regex(bare.filter(is_dressed), "[^0-9]+", "")
        hundredths[is_dressed] = digits.cast(pa.int64()).to_numpy()
        is_usual |= is_dressed
    amounts_minor, rest = np.divmod(hundredths * read.scale, 100)
    others = np.flatnonzero(~is_usual | (rest > 0))
    amounts_minor[others] = [_or_unread(amount_minor, x) for x in values.take(others).to_pylist()]
    return np.asarray(amounts_minor[places])


def cards_in(texts: Texts, cards_of: Callable[[str], Cards], by_hand: bool = False) -> CardCells:
    """With `by_hand`, a bar divides hands, and a cell is read only if each of them is whole."""
    scanned = CardCells(*_scan(*bytes_of(texts), by_hand))
    if scanned.are_read.all():
        return scanned

    def plainly(text: str) -> str:
        try:
            return "|".join(
                show_cards(cards_of(x)) for x in (text.split("|") if by_hand else [text])
            )
        except UnreadableError:
            return "?"

    values, places = distinct(texts.filter(~scanned.are_read))
    rewritten = texts_of(list(map(plainly, values.to_pylist()))).take(places)
    texts = pc.replace_with_mask(texts, ~scanned.are_read, rewritten)
    return CardCells(*_scan(*bytes_of(texts), by_hand))


def are_plain_cards(texts: Texts) -> Flags:
    """Whether each cell is blank, or has only cards in a usual spelling."""
    return _scan(*bytes_of(texts), False)[2]


def _or_unread(meaning_of: Callable[[str], int], text: str) -> int:
    try:
        meaning = meaning_of(text)
    except UnreadableError:
        return UNREAD
    return meaning if meaning == NO_AMOUNT or abs(meaning) < 2**50 else UNREAD


@compiled
def _scan(
    content: NDArray[np.uint8], bounds: Places, by_hand: bool
) -> tuple[NDArray[np.int8], NDArray[np.int32], Flags]:
    """Takes a rank and then a suit, as a letter or a symbol, and Jk for the joker."""
    cards = np.empty((bounds[-1] - bounds[0]) // 2, np.int8)
    counts = np.zeros(len(bounds) - 1, np.int32)
    are_read = np.ones(len(bounds) - 1, np.bool_)
    total = 0
    for row in range(len(counts)):
        at, end, count, bars = bounds[row], bounds[row + 1], 0, 0
        while at < end:
            separator = _SEPARATORS[content[at]]
            if separator >= 0:
                bars += separator == _BAR
                if by_hand and separator == _BAR and count != bars * HAND_SIZE:
                    break
                at += 1
                continue
            card, at = _card_at(content, at, end)
            if card < 0:
                are_read[row] = False
                break
            cards[total + count] = card
            count += 1
        if at < end or (by_hand and bars and count != (bars + 1) * HAND_SIZE):
            are_read[row] = False
        if are_read[row]:
            counts[row] = count
            total += count
    return cards[:total], counts, are_read


@compiled
def _card_at(content: NDArray[np.uint8], at: int, end: int) -> tuple[int, int]:
    """The card, or -1, and where the next thing starts."""
    rank = int(_RANKS[content[at]])
    if content[at] == _ONE and at + 1 < end and content[at + 1] == _ZERO:
        rank, at = _TEN, at + 1
    if rank < 0 or at + 1 >= end:
        return -1, at
    suit = int(_SUITS[content[at + 1]])
    if suit >= 0:
        return rank * 4 + suit, at + 2
    if rank == _JACK and _RANKS[content[at + 1]] == _KING:
        return _JOKER, at + 2
    # In UTF-8, ♣, ♦, ♥ and ♠ differ only in their third byte.
    if at + 3 < end and content[at + 1] == 0xE2 and content[at + 2] == 0x99:
        suit = int(_SUITS_OF_SYMBOLS[content[at + 3]])
        if suit >= 0:
            return rank * 4 + suit, at + 4
    return -1, at
