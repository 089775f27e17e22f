"""Which lines of a sheet say nothing, and so need no rule.

A rule that passed for a heading would go unread, while a heading that passes for a rule costs one
entry under `set_aside`. So a line is a heading only if its words can do no more than name a topic.
"""

import re
from collections.abc import Sequence

from certification.rules.sheets.hand_names import hand_names
from certification.rules.sheets.numbers import NumberReader

EXAMPLE_NOTICES = (
    ", amended",
    " (an example, not a published game)",
    "This sheet is an example of a supplier's corrected submission. No such game is on offer.",
)
"""What cardcert itself prints on its example sheets."""

_TOPICS = """
    about account acting action additional amount ante appendix asked autoplay award background
    balance base basic behaviour betting bonus button calculating cancellation card chance
    characteristic chart choice coin combination community complaint condition configuration
    connection content control credit currency deal dealer dealing deck declaring definition
    denomination description detail disclaimer disconnection display dispute doubling draw drawing
    edition eligibility end ending error example explained failure fair fairness faq fault feature
    figure flow frequently fund gamble gambling game gameplay gaming general getting glossary goal
    guide hand help hint history holding important incomplete info information instruction interface
    interrupted interruption introduction issue jackpot key know lab legal level main making
    malfunction manual mathematic maximum mechanic menu method minimum misc miscellaneous mode multi
    multihand name navigation note notice number object objective odds option optional order other
    outcome overview parameter payment payoff payout paytable percentage phase placing player
    playing playthrough poker policy price prize probability problem procedure progressive
    qualifying question quick randomness rank ranking record recovery reference regulation replay
    requirement responsible result rng round rtp rule schedule screen section sequence session
    setting settlement sheet shortcut showdown side size solution sound special specification speed
    stage staking start started statistic step strategy studio suit summary symbol system table
    technology term theoretical tip type unfinished up value variant variation version video
    wagering winner winning
"""
_ALSO_VERBS = "bet double hold limit pay play return stake tie void wager win"
_JOINTS = "a an and for how in of or per the to what your"
_STATING = """
    above after all always any apply are at be beat below blackout by can cannot capped cent charge
    commission cost count cut daily deduct deduction double each equal every excluded expire fee
    forbidden forfeit forfeiture free from get give half halved halving has have high if is keep
    kept lapse less levy lose lost low mandatory may more must never no non none nonrefundable not
    nothing off on once only over paid penalty percent prohibited push quarter rake receive reduced
    reduction required retention rounding shall sunday surcharge take tax taxable tenth third twice
    unavailable under unless until void we weekend when wild will with withdrawal withheld without
    worth you
"""
_ACTORS = {"house", "dealer", "player", "casino", "operator", "tie", "malfunction", "error"}
_MARKS = ("# ", "##", "**")
_MOST_WORDS, _MOST_UNKNOWN_WORDS, _MOST_IN_A_TITLE = 8, 4, 14

_READER = NumberReader()
_FLAGS = re.IGNORECASE
_NUMBERING = re.compile(
    r"^(?:(?:section|part|appendix|table) \w{1,3}\b[.:]?|\d{1,2}(?:\.\d{1,2})*[.)]?"
    r"(?=\s+(?!(?:coin|credit|card|deck|hand|joker|round|bet|double|game|player)s\b|max|min)\w)"
    r"|[A-Z] ?[-.)](?=\s)|[IVX]+\.)",
    _FLAGS,
)
_COLUMN_NUMBERS = re.compile(r"(?<![\w.,%£$€])(\d{1,2})(?![\w.,%])")
_COIN_COLUMN = re.compile(r"\b\d(?: ?(?:-|\u2013|to) ?\d)? (?:coin|credit)s?\b(?![,.]| or)", _FLAGS)
_PAGE = re.compile(r"(?:page|p\.) ?\d+(?: ?(?:of|/) ?\d+)?|- ?\d+ ?-", _FLAGS)
_GAME_NAMES = re.compile(
    r"\b(?:\d+/\d+|(?:deuces|jokers?) wild(?= (?:video|poker|bonus|\())|wild (?:\d|five)"
    r"|(?:triple |double )+bonus|all american|(?:three|four|\d)[ -]card|(?:\d+|ten|five)[ -]play"
    r"|(?:jacks|tens|kings) or better|aces (?:and|&) (?:faces|eights)|crazy (?:4|four)"
    r"|(?:texas )?hold ?['\u2019]?em)\b",
    _FLAGS,
)
_SET_PHRASES = re.compile(
    r"\b(?:pay ?-?(?:tables?|outs?|lines?)|return to (?:the )?player|how (?:to|you) (?:play|win)"
    r"|(?:bet|stake|win) (?:limits|sizes|options|levels|ranges?)|double[ -](?:up|or nothing)"
    r"|game play|(?<=coins )bet|wild cards?$|after the deal|good to know|how it works)\b",
    _FLAGS,
)


def needs_no_rule(
    lines: Sequence[str], index: int, title: str = "", names: Sequence[str] = ()
) -> bool:
    """Of the line at `index`. `title` is the game's, which the sheet's first line may repeat.

    `names` are patterns for the game's wagers, which name a topic whatever their words.
    """
    line = lines[index]
    for name in names:
        # Alone it is a heading. Before a number it may be a hand and its pay, as in "Trips 3".
        if not re.search(r"\d", unnamed := re.sub(name, "wagering", line, flags=_FLAGS)):
            line = unnamed
    for notice in EXAMPLE_NOTICES:
        line, title = line.replace(notice, ""), title.replace(notice, "")
    text = line.strip(" \t\f\ufeff#*_=|•·-\u2013:")
    if not any(map(str.isalnum, text)) or _PAGE.fullmatch(text):
        return True
    if text.endswith((".", "!", ";", ",")):
        return False
    is_first = not any(each.strip() for each in lines[:index])
    if hand_names(text) and (
        re.search(r"[\s|]\d+$", text) or not (is_first or _named_in(title, text))
    ):
        return False
    if is_first:
        text = re.sub(r"\b(?:deuces|jokers?) wild\b", "game", text, flags=_FLAGS)
    text = _SET_PHRASES.sub("game", _GAME_NAMES.sub("game", _NUMBERING.sub("", text)))
    if len(_COIN_COLUMN.findall(text)) > 1:
        text = _COIN_COLUMN.sub("|", text)
    if has_columns := _heads_columns(text):
        text = _COLUMN_NUMBERS.sub("|", text)
    if re.search(r"[\d%£$€¥]", text) or hand_names(text) or _READER.numbers(text):
        return False

    phrases = [re.findall(r"[^\W\d_]+", x) for x in re.split(r"[|\t(),/&]|  | and ", text.lower())]
    words = [word for phrase in phrases for word in phrase]
    if not all(map(_names_a_topic, phrases)):
        return False
    unknown = [word for word in words if not _among(word, f"{_TOPICS} {_ALSO_VERBS} {_JOINTS}")]
    if not unknown:
        return max(map(len, phrases)) <= _MOST_WORDS
    named = re.findall(r"[^\W\d_]+", title.lower())
    if has_columns or any(_could_state(word, x) for x in phrases for word in x if word in unknown):
        return False
    if is_first and any(word in named or word == "game" for word in words):
        return len(words) <= _MOST_IN_A_TITLE
    return len(words) <= _MOST_UNKNOWN_WORDS and _is_marked(lines, index)


def _named_in(title: str, text: str) -> bool:
    """As when each page of "Jacks or Better" is headed by that name."""
    return bool(title) and title.lower() in text.lower()


def _heads_columns(text: str) -> bool:
    """As in "Coins 1 2 3 4 5", over a pay table."""
    numbers = [int(number) for number in _COLUMN_NUMBERS.findall(text)]
    counting = list(range(1, len(numbers) + 1))
    is_a_list = re.search(r"\d(?:,| or| to|-) ?\d", text)
    return len(numbers) > 1 and numbers in (counting, counting[::-1]) and not is_a_list


def _names_a_topic(words: list[str]) -> bool:
    """The words "Ante pays" do. "Dealer wins" and "Tie pays double" do not."""
    verbs = [place for place, word in enumerate(words) if _among(word, _ALSO_VERBS)]
    for place in verbs:
        if place and words[place - 1].removesuffix("s") in _ACTORS:
            return False
        after = words[place + 1 :]
        if after and (place or words[0].endswith("s")) and after[0] not in ("per", "for", "in"):
            return False
    return True


def _could_state(word: str, phrase: list[str]) -> bool:
    """A word in -s or -ed may be a verb, unless it stands alone or after an adjective."""
    is_inflected = word.endswith(("s", "ed")) and not word.endswith(("ss", "us", "os"))
    before = phrase[: phrase.index(word)]
    if word.endswith("ed"):
        is_a_name = word != phrase[-1] and not before
    else:
        is_a_name = len(phrase) == 1 or "".join(before).endswith(("al", "ic", "ous", "ed"))
    return _among(word, _STATING) or (is_inflected and not is_a_name)


def _is_marked(lines: Sequence[str], index: int) -> bool:
    """As a heading: it is no item of a list, starts a new thought, and has something below it."""
    line = lines[index].strip()
    has_text_below = any(each.strip() for each in lines[index + 1 : index + 4])
    return has_text_below and (line[0].isupper() or line[0].isdigit() or line[:2] in _MARKS)


def _among(word: str, words: str) -> bool:
    return not {word, word.removesuffix("s")}.isdisjoint(words.split())
