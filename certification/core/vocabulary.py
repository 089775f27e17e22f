"""A spec's identifiers and amounts as a reader would say them.

Findings are stored with their ids, which programs read. People get them through this.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Self

from certification.core.wording import wager_name
from specs.links import rule_wordings
from specs.model import Currency, Spec, Value
from specs.settings import limits_of, show_value

_LIMIT_NAMES = {
    "coins_max": "most coins on a hand",
    "coins_min": "fewest coins on a hand",
    "double_count_max": "most doubles in a round",
    "double_multiplier": "multiplier of a double",
    "double_win_max": "largest win from a double",
    "hands_max": "most hands",
    "hands_min": "fewest hands",
    "hands_steps": "other numbers of hands",
    "jackpot_contribution": "jackpot's share of stakes",
    "jackpot_floor": "jackpot's starting value",
    "max_payout": "maximum payout",
    "price_steps": "other prices",
    "stake_step": "step between stakes",
}
# An id in an option, a path, quotes or a file's name is there to be typed or found, and stays.
_IDENTIFIER = re.compile(
    r"""(?<![\w.$/=`"'-])(?P<rule>\(rule )?(?P<id>\w+(?:\.\w+)*)(?(rule)\)|(?![\w=`"/-]|\.\w))"""
)
_SETTING = re.compile(r"(?<![\w.])(\w+(?:\.\w+)*)=(\w+(?:[.:][0-9]+)?)")


def spaced(name: str) -> str:
    return name.replace("_", " ")


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def limit_name(name: str) -> str:
    code, _, own = name.rpartition(".")
    own = own.removesuffix("_minor").removesuffix("_basis_points")
    subject, _, end = own.rpartition("_")
    words = _LIMIT_NAMES.get(own) or spaced(own)
    if own not in _LIMIT_NAMES and end in ("min", "max"):
        words = f"{'smallest' if end == 'min' else 'largest'} {spaced(subject)}"
    return f"{words} in {code}" if code else words


class Vocabulary:
    def __init__(
        self,
        currencies: Sequence[Currency],
        lines: Iterable[str],
        limits: Collection[str],
        readings: Iterable[str],
        rules: Mapping[str, str],
    ) -> None:
        """`lines` are named WAGER.LINE, and `rules` gives each rule's text."""
        self._currencies, self._rules = currencies, rules
        self._words = {x: f"“{spaced(x).replace('.', ': ')}”" for x in (*readings, *rules)}
        self._words |= {name: f"the {limit_name(name)}" for name in limits}
        pairs = [name.partition(".")[::2] for name in lines]
        has_one_table = len({wager for wager, _ in pairs}) == 1
        for wager, line in pairs:
            owner = "" if has_one_table else f"{wager_name(wager)} "
            self._words |= {line: spaced(line), f"{wager}.{line}": owner + spaced(line)}
            self._words[wager] = wager_name(wager)
            for name in (name for name in limits if name.startswith(f"{wager}_")):
                self._words[name] = self._words[name].replace(spaced(wager), wager_name(wager))
        # A plain word may be an id too, but reads well as it is.
        self._words = {x: y for x, y in self._words.items() if "_" in x or "." in x}

    @classmethod
    def of(cls, spec: Spec) -> Self:
        rules = rule_wordings(spec)
        lines = (name for name, _ in spec.pay_lines())
        return cls(list(spec.currencies().values()), lines, limits_of(spec), spec.readings, rules)

    def plain(self, text: str) -> str:
        def said(match: re.Match[str]) -> str:
            name, before = match["id"], text[: match.start()]
            if match["rule"] and name in self._rules:
                # A rule that cites itself must not be quoted without end.
                wording = self.plain(self._rules[name].replace("(rule ", "("))
                return f"(the rule says: {wording.rstrip('.')})"
            if match["rule"]:
                return match[0]
            if (words := self._words.get(name)) is None:
                return name
            if before.lower().endswith(("the ", "the assumed ", "the limit ")):
                words = words.removeprefix("the ")
            return sentence_case(words) if not before or before.endswith(". ") else words

        return _IDENTIFIER.sub(said, text)

    def with_settings_spelt_out(self, text: str) -> str:
        """Also NAME=VALUE, which a terminal leaves for the user to type."""

        def said(match: re.Match[str]) -> str:
            if match[1] not in self._words:
                return match[0]
            value = int(match[2]) if match[2].isdigit() and len(match[2]) < 20 else match[2]
            return f"{self._words[match[1]]} set to {self.value(match[1], value)}"

        return self.plain(_SETTING.sub(said, text))

    def name(self, setting: str) -> str:
        """Of a pay line, limit or reading, to head a row."""
        return sentence_case(self._words.get(setting, setting).removeprefix("the ").strip("“”"))

    def value(self, setting: str, value: Value) -> str:
        if isinstance(value, tuple | list):
            return ", ".join(self.value(setting, each) for each in value) or "none"
        if isinstance(value, int) and setting.endswith("_minor"):
            named = (x for x in self._currencies if setting.startswith(f"{x.code}."))
            return next(named, self._currencies[0]).format(value)
        if isinstance(value, int) and setting.endswith("_basis_points"):
            return f"{value / 100:g}%"
        return f"{value:,}" if isinstance(value, int) else spaced(show_value(value))
