"""The pays that a line of a sheet gives, apart from the numbers in the names of its hands."""

import re
from dataclasses import dataclass
from fractions import Fraction

from certification.rules.sheets.hand_names import HandName, hand_names
from certification.rules.sheets.numbers import Number, NumberReader
from specs.pays import JACKPOT

_FLAGS = re.IGNORECASE
_ODDS = re.compile(r"\s?[:/]\s?|[ -](?:to|for)[ -]|-", _FLAGS)
_IN_WORDS = re.compile(
    r"(?P<jackpot>(?:progressive )?jackpot|progressive)|even money|evens", _FLAGS
)
_PUSH = re.compile(r"\b(?:push(?:es)?|stand-?off)\W*$", _FLAGS)
_BET_BEFORE = re.compile(
    r"\b(?:at|with|on|for|when|bet|betting|playing|max|maximum)(?: of)?(?: an?| the| all)? $",
    _FLAGS,
)
_COINS_AFTER = re.compile(
    r"(?: ?(?:-|\u2013|to|or) ?\w+)?[ -](?:coin|credit)s?\b( ?(?:bet|played|wagered|:))?", _FLAGS
)
_LABEL_AFTER = re.compile(r"[ -](?:cards?|hands?|of a)\b", _FLAGS)
_PAYS_BEFORE = re.compile(r"(?:\b(?:pays?|wins?|returns?|awards?|paid)|[:|\t]| ) $|[:|\t]$", _FLAGS)
_CELL_BEFORE = re.compile(r"(?:(?<!\d):|: |[|\t]|  |\.\.|\u2026)\s*$")
_OF_A_PAY = re.compile(r"\b(?:pays?|per|each|coins?|credits?|times|for|to 1)\b|\dx", _FLAGS)
_FILLER = re.compile(
    r"\b(?:pays?|wins?|returns?|awards?|is|paid|an?|the|and|or|but|x|times|your|bet|stake|per|each"
    r"|coins?|credits?|at|with|for|on|when|of|max|maximum|played|wagered|to|any)\b|[\W_]",
    _FLAGS,
)


@dataclass(frozen=True)
class Printed:
    """One pay, as the sheet has it."""

    value: Fraction | None
    """None for the jackpot."""
    start: int
    end: int
    ratio: str = ""
    """Of odds that are not to one, such as 3:2."""
    is_money: bool = False


@dataclass(frozen=True)
class PayRow:
    name: HandName | None
    pays: tuple[Printed, ...]
    coins: tuple[int, ...]
    """The bets that it speaks of, as in "4,000 with five coins"."""
    words: str
    says_more: bool
    """Whether it has words beyond a hand's name and its pays."""

    def values(self) -> list[Fraction | str]:
        return [JACKPOT if pay.value is None else pay.value for pay in self.pays]


def pay_rows(text: str, reader: NumberReader) -> list[PayRow]:
    """One for each hand that the text names, or else one for all of it."""
    names = hand_names(text)
    if not names:
        return [_row(text, None, 0, len(text), reader)]
    starts = [0, *(name.start for name in names[1:])]
    ends = [*starts[1:], len(text)]
    return [_row(text, *each, reader) for each in zip(names, starts, ends, strict=True)]


def _row(text: str, name: HandName | None, start: int, end: int, reader: NumberReader) -> PayRow:
    first = name.end if name else start
    blanked = " " * first + text[first:end]
    numbers = [x for x in reader.numbers(blanked) if x.kind != "percent"]
    # Where the pays stand in cells, a number before the first cell is a part of the label.
    cells = [x for x in numbers if _CELL_BEFORE.search(text[max(0, x.start - 4) : x.start])]
    label = text[first : cells[0].start] if cells else ""
    if re.search(r"[^\W\d]", label) and not (name and _OF_A_PAY.search(label)):
        numbers = numbers[numbers.index(cells[0]) :]

    pays, bets = _pays_and_bets(text, numbers)
    pays = [pay for pay in pays if not pay.is_money] or pays  # The amounts are then an example.
    for words in _IN_WORDS.finditer(text, first, end):
        value = None if words["jackpot"] else Fraction(1)
        if value or all(pay.value for pay in pays):
            pays.append(Printed(value, *words.span()))
    if not pays and (push := _PUSH.search(text, first, end)):
        pays.append(Printed(Fraction(0), *push.span()))
    pays.sort(key=lambda pay: pay.start)

    rest = list(text[start:end])
    read: list[Printed | Number | HandName] = [*pays, *bets, *filter(None, [name])]
    for part in read:
        rest[part.start - start : part.end - start] = " " * (part.end - part.start)
    says_more = bool(_FILLER.sub("", "".join(rest)))
    return PayRow(
        name, tuple(pays), tuple(int(bet.value) for bet in bets), text[start:end], says_more
    )


def _pays_and_bets(text: str, numbers: list[Number]) -> tuple[list[Printed], list[Number]]:
    pays: list[Printed] = []
    bets: list[Number] = []
    waiting = numbers[::-1]
    while waiting:
        number = waiting.pop()
        before = text[max(0, number.start - 30) : number.start]
        coins = _COINS_AFTER.match(text, number.end)
        is_a_bet = coins and (coins[1] or _BET_BEFORE.search(before)) and number.value <= 100
        if coins and is_a_bet:
            bets.append(number)
            while waiting and waiting[-1].start < coins.end():
                bets.append(waiting.pop())
        elif waiting and _are_odds(text, number, waiting[-1], len(numbers)):
            stake = waiting.pop()
            ratio = "" if stake.value == 1 else f"{number.value}:{stake.value}"
            pays.append(Printed(number.value / stake.value, number.start, stake.end, ratio))
        elif _LABEL_AFTER.match(text, number.end):
            continue
        elif not number.spelled or coins or _PAYS_BEFORE.search(before) or _ends(text, number):
            pays.append(Printed(number.value, number.start, number.end, "", number.kind == "money"))
    return pays, bets


def _are_odds(text: str, won: Number, stake: Number, numbers: int) -> bool:
    if numbers > 2 and text[won.end : stake.start].strip() in ("/", "-"):
        return False  # It parts the columns, as in "9 / 18 / 27".
    if not (_ODDS.fullmatch(text, won.end, stake.start) and 0 < stake.value <= 20):
        return False
    # "4,000 for 5 coins" is a pay and its bet.
    return stake.value == 1 or not _COINS_AFTER.match(text, stake.end)


def _ends(text: str, number: Number) -> bool:
    return bool(re.match(r"\s*(?:times\b|x\b|[.,;|]|and\b|$)", text[number.end :]))
