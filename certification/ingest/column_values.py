"""Whole columns of few distinct cells, read by reading each of those once."""

from collections.abc import Callable

import numpy as np

from certification.core.interface.rounds import NO_AMOUNT, Integers
from certification.ingest.cell_batch import Texts, bytes_of, distinct
from certification.ingest.values import UnreadableError

UNREAD = NO_AMOUNT + 1
LARGEST = 2**50


def looked_up(texts: Texts, meaning_of: Callable[[str], int]) -> Integers:
    if len(texts) and _are_alike(texts):
        return np.full(len(texts), _or_unread(meaning_of, texts[0].as_py()), np.int64)
    values, places = distinct(texts)
    meanings = [_or_unread(meaning_of, text) for text in values.to_pylist()]
    return np.array(meanings, np.int64).take(places)


def _are_alike(texts: Texts) -> bool:
    """As a currency or a status often is. This is many times quicker than hashing every cell."""
    content, bounds = bytes_of(texts)
    content, length = content[bounds[0] : bounds[-1]], bounds[1] - bounds[0]
    if len(content) != length * len(texts) or (np.diff(bounds) != length).any():
        return False
    return np.array_equal(content[length:], content[: len(content) - length])


def _or_unread(meaning_of: Callable[[str], int], text: str) -> int:
    try:
        meaning = meaning_of(text)
    except UnreadableError:
        return UNREAD
    return meaning if meaning == NO_AMOUNT or abs(meaning) < LARGEST else UNREAD
