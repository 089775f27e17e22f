"""How figures and names are written in findings, tables and the report."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

_WAGER_NAMES = {
    "base": "The base game",
    "double": "The double",
    "main": "The main game",
    "top_stakes": "The main game and Wild 5 at top stakes",
}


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
