"""Wrong ways to compare two hands of one category, as faulty games have them.

No spec may state one. The search for the cause of wrong rounds tries each as a reading.
"""

from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T", bound=float)

KICKERS = "kickers"
"""The name of that reading. Its value is a way, or WAY:CATEGORY if it holds in one category."""
WAYS = {
    "none": "always tie",
    "ignored": "are compared without their kickers",
    "first_only": "are compared by their leading rank alone",
    "one_only": "are compared by one kicker, and no further",
    "last_ignored": "are compared without their last kicker",
    "lowest_first": "are compared from their lowest kicker up",
    "kickers_first": "are compared by their kickers first",
    "highest_card": "are compared from their highest card down, paired or not",
    "second_group_first": "are compared by their second group of equal ranks first",
}
_GROUPS: dict[str, tuple[int, ...]] = {
    "high_card": (),
    "pair": (2,),
    "two_pair": (2, 2),
    "three_of_a_kind": (3,),
    "flush": (),
    "full_house": (3, 2),
    "four_of_a_kind": (4,),
}


def distinct_values(size: int) -> Iterator[str]:
    """Of the reading, for hands of so many cards. Of two that compare alike, only the first."""
    examples: list[tuple[str, tuple[int, ...]]] = [("straight", (0,))]
    categories = [name for name, groups in _GROUPS.items() if sum(groups) <= size]
    for name in categories:
        groups = _GROUPS[name]
        falling = tuple(range(len(groups) + size - sum(groups), 0, -1))
        examples += [(name, falling), (name, (0, *falling[:-1]) if groups else falling)]
    seen = {tuple(ranks for _, ranks in examples)}
    for value in (*WAYS, *(f"{way}:{name}" for name in categories for way in WAYS)):
        if (compared := tuple(ranks_compared(value, *each) for each in examples)) not in seen:
            seen.add(compared)
            yield value


def ranks_compared(kickers: str, category: str, ranks: tuple[T, ...]) -> tuple[T, ...]:
    """`ranks` has each once: those of the groups, largest first, and then the rest, falling."""
    way, _, only = kickers.partition(":")
    if way == "none" and only in ("", category):
        return ()
    if only not in ("", category) or category not in _GROUPS:
        return ranks
    groups = _GROUPS[category]
    # In a hand without a pair, the top card makes the hand and the others are its kickers.
    made, rest = ranks[: len(groups) or 1], ranks[len(groups) or 1 :]
    match way:
        case "ignored":
            return made
        case "first_only":
            return ranks[:1]
        case "one_only":
            return made + rest[:1]
        case "last_ignored":
            return made + rest[:-1]
        case "lowest_first":
            return made + rest[::-1] if groups else ranks[::-1]
        case "kickers_first" if groups:
            return rest + made
        case "highest_card" if groups:
            cards = [rank for rank, size in zip(made, groups, strict=True) for _ in range(size)]
            return tuple(sorted([*cards, *rest], reverse=True))
        case "second_group_first":
            return made[::-1] + rest
    return ranks
