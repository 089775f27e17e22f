"""Which currency a row is in, from its currency column and the marks on its amounts."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from babel.numbers import get_currency_precision

from certification.ingest.columns import PARTS, UNITS
from certification.ingest.currency_names import MARK, codes_meant_by
from certification.ingest.mapping import Mapping
from certification.ingest.table import SourceTable
from specs.errors import InputError
from specs.model import Currency, Spec


class MixedCurrenciesError(Exception):
    pass


class Currencies:
    def __init__(self, spec: Spec) -> None:
        self._known = spec.currencies()
        symbols = {each.symbol.strip() or each.code for each in self._known.values()}
        own = sorted((x for x in symbols if not re.fullmatch(MARK, x)), key=len, reverse=True)
        marks = "|".join([*map(re.escape, own), MARK])
        self._marks = re.compile(rf"(?<![A-Za-z#])(?:{marks})(?![A-Za-z])")
        self.marks_in = lru_cache(2**12)(self._marks_in)
        self.shown_by = lru_cache(2**8)(self._shown_by)

    def check_those_named(self, table: SourceTable, marks: Iterable[str], mapping: Mapping) -> None:
        """For a table with rows that have no currency cell, and were judged by these marks alone.

        Judged in the wrong currency, they could pass or fail for no reason of the game's.
        """
        taken = {self.shown_by((mark,)).code for mark in set(marks) - {""} or {""}}
        for name, where in table.currencies_named.items():
            if taken.isdisjoint(self._codes_meant_by(name)):
                example = json.dumps({"currency": self.shown_by((name,)).code}, ensure_ascii=False)
                raise InputError(
                    f"{table.path} names {name!r} {where}, but its rows do not say that they are in"
                    f" that currency. {mapping.asking_for('constants')}, such as {example}, or name"
                    ' the column under "columns".'
                )

    def marks_of(self, cells: dict[str, str], amounts: Iterable[str]) -> Iterator[str]:
        """Those of a history's row: in its own cell, in the headers and on those amounts."""
        yield cells.get("currency", "")
        yield from cells.get(UNITS, "").split(PARTS)
        for column in amounts:
            yield from self.marks_in(cells.get(column, ""))

    def _marks_in(self, amount: str) -> tuple[str, ...]:
        return tuple(self._marks.findall(amount)) if re.search("[0-9]", amount) else ()

    def _shown_by(self, marks: Iterable[str]) -> Currency:
        """With no mark it is the spec's first, and so it is with any that could mean that one."""
        names = sorted({mark.strip()[:30] for mark in marks if mark.strip()})
        meanings = [self._codes_meant_by(name) for name in names]
        if not (codes := set.intersection(*meanings) if names else set(self._known)):
            raise MixedCurrenciesError(f"it has amounts in {' and in '.join(names)}")
        if known := [each for code, each in self._known.items() if code in codes]:
            return known[0]
        code = min(codes) if len(codes) == 1 else names[0]
        return Currency(code, f"{code} " if code.isalnum() else code, get_currency_precision(code))

    def _codes_meant_by(self, mark: str) -> set[str]:
        own = {code for code, each in self._known.items() if mark in (code, each.symbol.strip())}
        return codes_meant_by(mark) | own
