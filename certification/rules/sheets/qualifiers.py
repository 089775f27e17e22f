"""Words in a cited line that make the game another than the spec's: a cut in wins, or other cards.

They only ever make a line inconclusive until it is set aside, so they err on the side of asking.
"""

import re
from collections.abc import Iterator

from certification.rules.sheets.numbers import NumberReader
from specs.model import Spec

_FLAGS = re.IGNORECASE
_UNDENIED = r"(?<!no )(?<!not )(?<!never )(?<!without )\b"
_DEDUCTION = re.compile(
    rf"{_UNDENIED}(?:(?:house|casino|operator|we) (?:keep|take|retain)s?"
    r"|commission(?! licen)(?<!gambling commission)(?<!gaming commission)|rake|fees?|halved"
    r"|withh[eo]ld\w*|deduct\w* from (?:\w+ )?win\w*)\b",
    _FLAGS,
)
OF_A_WIN = re.compile(r"\b(?:win(?:s|nings)?|prizes?|award\w*|pay-?outs?|pays|paid)\b", _FLAGS)
_CUT_IN_A_WIN = re.compile(
    rf"{_UNDENIED}(?:(?:less|minus) (?:an?|one|two|five|ten|\d+)|reduc(?:ed|es|tion)"
    r"|(?:sur)?charges?|tax(?:ed|es|able)?|lev(?:y|ied)|retains?(?! (?:\w+ )?cards?)|net of"
    r"|half(?![ -](?:up|even|an? ))|multiplied by 0?[.,]\d+|rounded down to the nearest \d+"
    r"|(?:an?|one|two|three|nine)[ -](?:third|quarter|fifth|tenth)s?(?! (?:\w+ )?(?:card|street)))"
    r"\b",
    _FLAGS,
)
_CAP = re.compile(rf"{_UNDENIED}(?:capped|exceeds?|limited to|a maximum of|at most)\b", _FLAGS)
_OTHER_LIMIT = re.compile(
    r"doubl|gambl|\b(?:bets?|stakes?|wagers?|played)\b|\b(?:one|once)\b(?! hundred| thou| mill)",
    _FLAGS,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_CARDS_AFTER = re.compile(r"[ -]card (?:\w+ )?(?:deck|pack)s?\b", _FLAGS)
_DECKS_AFTER = re.compile(r"(?: standard| \d+[ -]card)* (?:decks|packs)\b|-deck shoe", _FLAGS)
_FULL_DECK, _HAND = 52, 5


def cuts_in_wins(spec: Spec, above: str, line: str) -> list[str]:
    """The line above is needed where a sentence is wrapped."""
    found = [each[0] for each in _DEDUCTION.finditer(line)]
    opening = _SENTENCE_END.split(f"{above.strip()} ")[-1] if line.lstrip()[:1].islower() else ""
    for sentence in _SENTENCE_END.split(line):
        whole, opening = opening + sentence, ""
        if OF_A_WIN.search(whole):
            found += [each[0] for each in _CUT_IN_A_WIN.finditer(sentence)]
            if "max_payout_minor" not in spec.limits and not _OTHER_LIMIT.search(whole):
                found += [each[0] for each in _CAP.finditer(sentence)]
    return found


def other_decks(spec: Spec, line: str, reader: NumberReader) -> Iterator[str]:
    """A sheet may leave the jokers out of its count, or speak of what a deal has left."""
    size = _FULL_DECK + spec.deck.jokers
    for number in reader.numbers(line):
        if cards := _CARDS_AFTER.match(line, number.end):
            if number.value not in (_FULL_DECK, size, size - _HAND):
                yield line[number.start : cards.end()]
        elif (decks := _DECKS_AFTER.match(line, number.end)) and number.value > 1:
            yield line[number.start : decks.end()]
