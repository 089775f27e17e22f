"""Rounds sorted into kinds, so that what depends only on its kind is worked out once for each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_MOST_OF_A_TRAIT, _MOST_OF_THEM_ALL = 2**30, 2**32
"""Values to tell apart. Their product must fit in 63 bits."""


class Kinds(NamedTuple):
    """They are numbered as they first come."""

    of_rows: NDArray[np.intp]
    examples: NDArray[np.intp]
    """The first row of each."""


def kinds_of(traits: Sequence[NDArray[Any]]) -> Kinds:
    """Rows are of one kind if they agree in every trait, each a flag or a whole number."""
    keys, possible = np.zeros(len(traits[0]), np.int64), 1
    for trait in traits if len(keys) else ():
        least = int(trait.min())
        if (span := int(trait.max()) - least + 1) > _MOST_OF_A_TRAIT:
            trait, least, span = _numbered(trait), 0, len(keys)
        if span > 1:
            keys *= span
            keys += np.subtract(trait, least, dtype=np.int64, casting="unsafe") if least else trait
            possible *= span
        if possible > _MOST_OF_THEM_ALL:
            keys, possible = _numbered(keys), len(keys)
    of_rows = _numbered(keys)
    is_new = np.diff(np.maximum.accumulate(of_rows), prepend=-1) > 0
    return Kinds(of_rows, np.flatnonzero(is_new))


def _numbered(values: NDArray[Any]) -> NDArray[np.intp]:
    return np.array(pa.array(values).dictionary_encode().indices, np.intp)
