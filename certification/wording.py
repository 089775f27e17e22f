"""How figures and names are written in findings, tables and the report."""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

SUIT_SYMBOLS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ABBREVIATIONS = {
    "three ": "3 ",
    "four ": "4 ",
    "five ": "5 ",
    " with kicker": "+kicker",
    "royal flush": "royal",
    "straight flush": "str flush",
    "natural": "nat",
    "deuces royal": "wild royal",
}
_WAGER_NAMES = {
    "base": "The base game",
    "double": "The double",
    "main": "The main game",
    "top_stakes": "The main game and Wild 5 at top stakes",
}


def harmless(text: str) -> str:
    """With nothing in it that a terminal would obey."""
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def wager_name(wager: str) -> str:
    return _WAGER_NAMES.get(wager) or wager.replace("_", " ").capitalize()


def percent(value: Fraction | float, decimals: int = 2) -> str:
    return f"{float(value) * 100:.{decimals}f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int = 12) -> str:
    names = list(map(str, items))
    if len(names) > most:
        names[most:] = [f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def verdict_label(verdict: str) -> str:
    return verdict.replace("_", " ").upper()


def scope_sentence(scope: Mapping[str, int]) -> str:
    return (
        f"{counted(scope['pass'], 'check')} passed, {scope['fail']:,} failed,"
        f" {scope['inconclusive']:,} inconclusive, {scope['not_assessed']:,} not assessed"
    )


def move_in_words(move: Mapping[str, Any], money: Callable[[int], str]) -> str:
    """A move as a log or scenario writes it."""
    match move["move"]:
        case "deal" if "hands" in move:
            return f"deal {counted(move['hands'], 'hand')} at {money(move['price_minor'])}"
        case "deal":
            return f"deal, with an Ante of {money(move['ante_minor'])}"
        case "draw":
            return f"hold {move['hold'] or 'nothing'}"
        case "pick":
            return f"pick card {move['position']}"
        case "play":
            discard = f"discard {move['discard']}" if move["discard"] else "stand"
            return f"play {money(move['play_minor'])} and {discard}"
    return str(move["move"])


def in_words(name: str, short: bool = False) -> str:
    """The id of a line or category."""
    words = name.replace("_", " ")
    if short:
        for long, brief in _ABBREVIATIONS.items():
            words = words.replace(long, brief)
    return words.capitalize()
