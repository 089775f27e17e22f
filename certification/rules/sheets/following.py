"""Citations that follow their lines into another edition of a sheet.

A spec keeps a fingerprint of each line of its sheet, taken over the words alone. So a line is found
again after it has been moved, indented, wrapped otherwise, or saved as another kind of file.
"""

import hashlib
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, TypeVar

from msgspec.structs import replace

from specs.model import Spec

BLANK = "."
_DIGITS = 16
_MOST_WORDS_WRAPPED = 300
_MOST_LINES_WRAPPED = 2_000
_LAYOUT = str.maketrans(
    {"|": " ", "•": " ", "#": " ", "\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'}
)
PartT = TypeVar("PartT", bound=Any)


@dataclass(frozen=True)
class Moves:
    places: dict[int, tuple[int, ...]]
    """By the number of each old line that is still there: where its words now stand."""
    removed: list[int]
    """Old lines."""
    added: list[int]
    """New lines."""

    @property
    def moved(self) -> int:
        return sum(new != (old,) for old, new in self.places.items())

    def of(self, numbers: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted({new for old in numbers for new in self.places.get(old, ())}))


def fingerprints(lines: Sequence[str]) -> str:
    return " ".join(_fingerprint(_words(line)) for line in lines)


def moves_between(recorded: str, lines: Sequence[str]) -> Moves:
    old = {n: x for n, x in enumerate(recorded.split(), start=1) if x != BLANK}
    new = {n: x for n, x in enumerate(fingerprints(lines).split(), start=1) if x != BLANK}
    old_numbers, new_numbers = list(old), list(new)
    places: dict[int, tuple[int, ...]] = {}
    # Of lines that read alike, each is first paired with the one that has the same neighbours.
    matcher = SequenceMatcher(None, list(old.values()), list(new.values()))
    for first, second, size in matcher.get_matching_blocks():
        for step in range(size):
            places[old_numbers[first + step]] = (new_numbers[second + step],)
            del old[old_numbers[first + step]], new[new_numbers[second + step]]

    waiting: dict[str, deque[int]] = defaultdict(deque)
    for number, fingerprint in old.items():
        waiting[fingerprint].append(number)
    for number, fingerprint in list(new.items()):
        if waiting.get(fingerprint):
            places[waiting[fingerprint].popleft()] = (number,)
            del new[number]
    added = list(new)
    if any(waiting.values()) and len(added) <= _MOST_LINES_WRAPPED:
        added = _place_wrapped({n: _words(lines[n - 1]) for n in added}, waiting, places)
    return Moves(places, [number for number in old if number not in places], added)


def _place_wrapped(
    unplaced: dict[int, list[str]],
    waiting: dict[str, deque[int]],
    places: dict[int, tuple[int, ...]],
) -> list[int]:
    """Looks for old lines among the words of the new, and gives the lines that have words left."""
    words = [word for line in unplaced.values() for word in line]
    line_of = [number for number, line in unplaced.items() for _ in line]
    added, start = [], 0
    while start < len(words):
        digest = hashlib.sha256()
        for end in range(start, min(start + _MOST_WORDS_WRAPPED, len(words))):
            digest.update(f"{words[end]} ".encode())
            if numbers := waiting.get(digest.hexdigest()[:_DIGITS]):
                places[numbers.popleft()] = tuple(dict.fromkeys(line_of[start : end + 1]))
                start = end + 1
                break
        else:
            added.append(line_of[start])
            while start < len(words) and line_of[start] == added[-1]:
                start += 1
    return added


def with_citations_moved(spec: Spec, moves: Moves) -> Spec:
    """A citation of a line that is gone is dropped."""

    def moved(part: PartT) -> PartT:
        result: PartT = replace(part, sheet_lines=moves.of(part.sheet_lines))
        return result

    def each(parts: Iterable[PartT]) -> tuple[PartT, ...]:
        return tuple(map(moved, parts))

    return replace(
        spec,
        pay_tables={wager: each(table) for wager, table in spec.pay_tables.items()},
        limits={name: moved(limit) for name, limit in spec.limits.items()},
        other_currencies=tuple(
            replace(other, limits={name: moved(limit) for name, limit in other.limits.items()})
            for other in spec.other_currencies
        ),
        declared_rtp=each(spec.declared_rtp),
        rules=each(spec.rules),
        set_aside=each(spec.set_aside),
        defects=each(spec.defects),
    )


def _words(line: str) -> list[str]:
    words = unicodedata.normalize("NFKC", line).translate(_LAYOUT).split()
    return words[1:] if words[:1] in (["-"], ["*"]) else words


def _fingerprint(words: list[str]) -> str:
    if not words:
        return BLANK
    return hashlib.sha256("".join(f"{word} " for word in words).encode()).hexdigest()[:_DIGITS]
