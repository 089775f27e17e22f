"""A hold that is written as five flags, or as places among the dealt cards."""

import re

from game.cards import HAND_SIZE

_HELD = frozenset({"h", "hold", "held", "k", "keep", "kept", "y", "yes", "t", "true", "1"})
_DISCARDED = frozenset(
    {"", "-", "_", ".", "x", "d", "discard", "discarded", "draw", "n", "no", "f", "false", "0"}
)
NO_CARD_HERE = _DISCARDED - {"d", "n", "f"} | {"xx", "--", "__", "-1", "*", "null", "none"}
"""What stands for a discard, among held cards that are named."""
BLANKS_AMONG_CARDS = ("0", "x", "xx", "X", "XX", "-1", "*", "_", "__", "null")
"""The usual ones of those that are words of their own, however the five words are divided."""

_BESIDE_A_CROSS = frozenset({"", "-", "_", ".", "o", "0"})

_WRAPPING = str.maketrans("", "", "[](){}\"'")
_AS_SPACES = str.maketrans(dict.fromkeys("[](){}\"'", " "))
FIRST_PLACE = {"places_from_0": 0, "places_from_1": 1}


def five_slots(text: str) -> list[str] | None:
    """If the cell has a word, or a blank, for each dealt card."""
    plain = text.translate(_WRAPPING).lower()
    for words in (re.split("[,;|/:]", plain), plain.split(), plain.split("-")):
        if len(words) == HAND_SIZE:
            return [word.strip() for word in words]
    return None


def without_blanks(text: str) -> str:
    """Of a hold that names its cards, and may have a blank for each discard."""
    words = re.findall(r"(?<![^\s,;|/-])-1|[^\s,;|/-]+", text.translate(_AS_SPACES))
    if len(words) == HAND_SIZE and not set(words).isdisjoint(BLANKS_AMONG_CARDS):
        return " ".join(word for word in words if word.lower() not in NO_CARD_HERE)
    slots = five_slots(text) or []
    if not NO_CARD_HERE.isdisjoint(slots):
        return " ".join(slot for slot in slots if slot not in NO_CARD_HERE)
    return text


def flagged_places(text: str, numbers_are_flags: bool) -> tuple[int, ...] | None:
    """None unless it is five flags. Where numbers mean something else, all five must be written."""
    plain = text.translate(_WRAPPING).lower()
    if numbers_are_flags and re.fullmatch("[01]{1,4}", plain.strip()) and len(plain) < HAND_SIZE:
        plain = plain.strip().zfill(HAND_SIZE)  # A spreadsheet has dropped its leading zeros.
    if not numbers_are_flags and re.fullmatch("[1 ]*", plain) and len(plain.split()) < HAND_SIZE:
        return tuple(range(HAND_SIZE)) if plain.strip() == "1" * HAND_SIZE else None
    words = five_slots(text) or list(plain if len(plain) == HAND_SIZE else plain.strip())
    words = [word.strip() for word in words]
    held = {word for word in words if word in _HELD}
    others = set(words) - held
    # One word for each, so that cards such as Kh Th are never taken for flags.
    if len(words) != HAND_SIZE or len(held) > 1 or len(others) > 1 or not others <= _DISCARDED:
        return None
    if others == {"x"} and not held:  # A cross may mark either.
        return None
    return tuple(place for place, word in enumerate(words) if word in held)


def crosses_in(text: str) -> list[bool] | None:
    """For five flags of which each is a cross, or else one sign that means nothing by itself."""
    plain = text.translate(_WRAPPING).lower()
    words = five_slots(text) or [sign.strip() for sign in plain.ljust(HAND_SIZE)]
    others = set(words) - {"x"}
    if len(words) != HAND_SIZE or len(others) > 1 or not others <= _BESIDE_A_CROSS:
        return None
    return [word == "x" for word in words]


def numbered_places(text: str, counting: str) -> tuple[int, ...] | None:
    """None unless it is different places of a hand."""
    if not re.fullmatch(r"[0-9\s,;|/-]*", text.translate(_WRAPPING)):
        return None
    places = [int(digit) - FIRST_PLACE[counting] for digit in re.findall("[0-9]", text)]
    if places == [-1]:  # A lone 0 is no place when they count from 1.
        return ()
    if len(set(places)) < len(places) or not set(places) <= set(range(HAND_SIZE)):
        return None
    return tuple(places)
