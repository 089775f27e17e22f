"""Whole columns of cards, read at once.

Each cell is read just as `values.Reader` reads it, or else is said to be unread. A compiled loop
follows its bytes through a tree of the usual spellings and the mapping file's. Any other cell is
handed to the `Reader`, once for each distinct one.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from certification.core.interface.rounds import NO_CARD, Flags, Integers, Small
from certification.ingest.card_names import SEPARATORS, CardNames, usual_spellings
from certification.ingest.cell_batch import Texts, bytes_of, distinct
from certification.ingest.holds import BLANKS_AMONG_CARDS
from certification.ingest.values import RANK_OF_WORD, UnreadableError
from game.cards import HAND_SIZE, JOKER, STANDARD_DECK, Cards, deck_with
from rng.compiled import compiled

_SEPARATOR, _BAR, _BLANK, _REFUSED = range(JOKER + 1, JOKER + 5)
"""What a word may be besides a card."""
_RANK_FIRST, _SUIT_FIRST, _IN_WORDS, _ANY_STYLE = 1, 2, 4, 7
"""A cell keeps to one style, and only the first may be run together."""
_ALREADY_READ = b"\xff"
"""No text has this byte. It comes before the number of a card that the `Reader` has read."""
_ZERO, _NINE = b"09"
_SUIT_WORDS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


class Spellings(NamedTuple):
    """A tree with a branch for each byte. Node 0 leads nowhere, and node 1 is the root."""

    next_node: NDArray[np.uint32]
    meanings: Small
    """Of the word that ends at each node, or `NO_CARD`."""
    styles: Small


class CardCells(NamedTuple):
    cards: Small
    """Those of all the cells, end to end. An unread cell has none."""
    counts: Integers
    are_read: Flags
    group_sizes: Small
    """Where bars divide a cell: how many cards each part has, or -1 if they differ. Otherwise 0."""


def cards_in(
    texts: Texts, spellings: Spellings, cards_of: Callable[[str], list[Cards]]
) -> CardCells:
    """`cards_of` reads a cell that is spelt otherwise, and gives the parts that bars divide."""
    cells = spelt_cards_in(texts, spellings)
    if cells.are_read.all():
        return cells

    def respelt(text: str) -> bytes:
        try:
            parts = cards_of(text)
        except UnreadableError:
            return _ALREADY_READ
        return b"|".join(b"".join(_ALREADY_READ + bytes([x]) for x in part) for part in parts)

    values, places = distinct(texts.filter(~cells.are_read))
    others = pa.array(list(map(respelt, values.to_pylist())), pa.large_binary()).take(places)
    every = pc.replace_with_mask(texts.cast(pa.large_binary()), ~cells.are_read, others)
    return spelt_cards_in(every, spellings)


def spelt_cards_in(texts: Texts, spellings: Spellings) -> CardCells:
    content, bounds = bytes_of(texts)
    tree = spellings.next_node, spellings.meanings, spellings.styles
    return CardCells(*_read_cards(content, bounds, *tree))


@lru_cache(maxsize=16)
def spellings_of(names: CardNames | None, column_is: str = "cards") -> Spellings:
    """A column of a `hold` may have blanks among its cards, and one of `doubles` has arrows."""
    words = {x.encode(): (_SEPARATOR, _ANY_STYLE) for x in SEPARATORS}
    words[b"|"] = _BAR, _ANY_STYLE
    if column_is == "doubles":
        words[b"|"] = words[b">"] = _SEPARATOR, _ANY_STYLE
    words |= {_ALREADY_READ + bytes([card]): (card, _RANK_FIRST) for card in deck_with(1)}
    if names:
        words |= {f"-{digit}".encode(): (_REFUSED, 0) for digit in range(10)}
    if column_is == "hold":
        blanks = (x for x in BLANKS_AMONG_CARDS if not names or names.renamed(x) == x)
        words |= {blank.encode(): (_BLANK, _ANY_STYLE) for blank in blanks}
    if names:
        words |= {name.encode(): (card, _RANK_FIRST) for name, card in names.cards.items()}
    else:
        words |= {spelling.encode(): (card, style) for spelling, card, style in _our_spellings()}
    return _tree_of(words)


def _our_spellings() -> Iterator[tuple[str, int, int]]:
    for spelling, card in usual_spellings():
        yield spelling, card, _ANY_STYLE if card == JOKER else _RANK_FIRST
        if card != JOKER:
            yield spelling[-1] + spelling[:-1], card, _SUIT_FIRST
    word_of_rank = {rank: word for word, rank in RANK_OF_WORD.items()}
    for card in STANDARD_DECK:
        rank, suit = card.name[0], _SUIT_WORDS[card.name[1]]
        for word, gap in product((word_of_rank[rank], rank.replace("T", "10")), " _"):
            spelling = gap.join((word.title(), "of", suit.title()))
            for cased in (spelling, spelling.lower(), spelling.upper()):
                yield cased, card, _IN_WORDS


def _tree_of(words: dict[bytes, tuple[int, int]]) -> Spellings:
    nodes = {b"": 1}
    for word in words:
        for length in range(1, len(word) + 1):
            nodes.setdefault(word[:length], len(nodes) + 1)
    count = len(nodes) + 1
    tree = Spellings(
        np.zeros((count, 256), np.uint32),
        np.full(count, NO_CARD, np.int8),
        np.zeros(count, np.int8),
    )
    for start, node in nodes.items():
        if start:
            tree.next_node[nodes[start[:-1]], start[-1]] = node
        if start in words:
            tree.meanings[node], tree.styles[node] = words[start]
    return tree


@compiled
def _read_cards(
    content: NDArray[np.uint8],
    bounds: Integers,
    next_node: NDArray[np.uint32],
    meanings: Small,
    styles: Small,
) -> tuple[Small, Integers, Flags, Small]:
    """Places are unsigned, so that the compiled code need not look for negative ones."""
    one, cells = np.uint64(1), len(bounds) - 1
    cards, filled = np.empty(bounds[-1] - bounds[0], np.int8), np.uint64(0)
    counts, are_read = np.zeros(cells, np.int64), np.zeros(cells, np.bool_)
    group_sizes = np.zeros(cells, np.int8)
    for cell in range(cells):
        at, end = np.uint64(bounds[cell]), np.uint64(bounds[cell + 1])
        count = blanks = count_at_bar = group_size = 0
        style, is_joined = _ANY_STYLE, False
        while at < end and style:
            # The longest word that starts here.
            node, word, ahead, start = np.uint32(1), np.uint32(0), at, at
            while ahead < end:
                node = next_node[node, content[ahead]]
                if not node:
                    break
                ahead += one
                if meanings[node] != NO_CARD:
                    word, at = node, ahead
            meaning = meanings[word]
            style &= styles[word]
            if is_joined:
                joins_digits = _ZERO <= content[start - one] <= _NINE >= content[start] >= _ZERO
                style &= _RANK_FIRST * (meaning < _SEPARATOR and not joins_digits)
            if meaning < _SEPARATOR or meaning == _BLANK:
                cards[filled + np.uint64(count)] = meaning
                count, blanks = count + (meaning != _BLANK), blanks + (meaning == _BLANK)
                # A dash that follows a card at once is a separator, and never a minus sign.
                after = meanings[next_node[1, content[at]]] if at < end else _BAR
                is_joined = after not in (_SEPARATOR, _BAR)
                at += np.uint64(after == _SEPARATOR)
                style *= not (is_joined and meaning == _BLANK)
            elif meaning == _BAR:
                group_size = _size_with(group_size, count - count_at_bar)
                count_at_bar = count
        if (
            style
            and (count or bounds[cell] == bounds[cell + 1])
            and (not blanks or count + blanks == HAND_SIZE)
        ):
            counts[cell], are_read[cell] = count, True
            group_sizes[cell] = _size_with(group_size, count - count_at_bar) if group_size else 0
            filled += np.uint64(count)
    return cards[:filled], counts, are_read, group_sizes


@compiled
def _size_with(size_so_far: int, size: int) -> int:
    """Of the parts of a cell, if they all have one."""
    return size if 0 < size < 100 and size_so_far in (0, size) else -1


@compiled
def in_rows(cards: Small, counts: Integers, size: int) -> Small:
    """So many for each cell, with `NO_CARD` where they stop short."""
    rows, start = np.full((len(counts), size), NO_CARD, np.int8), 0
    for row in range(len(counts)):
        for place in range(min(counts[row], size)):
            rows[row, place] = cards[start + place]
        start += counts[row]
    return rows
