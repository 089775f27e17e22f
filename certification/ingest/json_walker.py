"""Finds the lists of rows in a JSON document of any size, wherever they lie."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from certification.core.wording import listed
from certification.ingest.json_cells import (
    DECODER,
    TOO_DEEP,
    Item,
    Picker,
    item_of,
    notice_currencies,
    samples_of,
    scalars_of,
)
from certification.ingest.remarks import could_hold_data
from certification.ingest.rows import MAX_TITLE_ROWS, NoTableError
from certification.ingest.source import MAX_LINE_LENGTH, Source
from certification.ingest.table import SourceTable
from specs.errors import InputError

_MAX_NESTING = 40
_OPENING = re.compile(r"[\[{]")
_SPACE = re.compile(r"\s*")


class Walker:
    """Goes down through a document, or several in a row, holding one row of it at a time."""

    def __init__(self, source: Source, start: int, picker: Picker, table: SourceTable) -> None:
        self._name, self._picker = source.name, picker
        self._table, self._wanted = table, table.wanted
        self._window = _Window(source)
        self._window.fill()
        self._window.advance(start)
        self._lists_of_rows: dict[str, None] = {}
        self._other_lists: dict[str, list[dict[str, Any]]] = {}
        """The first few objects of each, by its path."""
        self._ids_seen: dict[int, str] = {}
        self._count = 0
        self._currency: dict[str, Any] = {}
        """As a column of the rows, if an object around them has given it."""

    def rows(self) -> Iterator[Item]:
        yield from self._items("", 0, closing="")
        if len(self._lists_of_rows) > 1:
            note = f"Read the lists at {listed(self._lists_of_rows)} as one."
            self._table.account.note(note, self._table.name)
        if not self._lists_of_rows:
            raise self._nothing_found()

    def _items(self, path: str, depth: int, closing: str) -> Iterator[Item]:
        """The rows in a list. Once one of them is a row, all that follow are."""
        window, has_rows = self._window, False
        shapes_with_rows: set[frozenset[str]] = set()
        others: list[tuple[int, frozenset[str]]] = []
        while window.next_character() not in (closing, ""):
            try:
                whole, end = DECODER.raw_decode(window.text, window.at)
            except (ValueError, RecursionError) as error:
                if has_rows or window.next_character() not in "[{":
                    raise self._not_json(error) from None
                yield from self._value(path, depth + 1)  # It may be too large to read whole.
            else:
                item = item_of(window.line, whole, self._picker)
                has_rows = has_rows or (self._may_have_rows(path) and self._is_a_row(item))
                if has_rows:
                    self._note_the_list(path, item)
                    window.advance(end)
                    yield self._with_its_currency(item)
                else:
                    self._keep_as_a_sample(path, whole)
                    found = self._count
                    if _OPENING.search(window.text, window.at + 1, end) or isinstance(whole, list):
                        yield from self._value(path, depth + 1)
                    else:
                        notice_currencies(
                            whole if isinstance(whole, dict) else {path: whole}, self._table
                        )
                        window.advance(end)
                    shape = frozenset(whole if isinstance(whole, dict) else ())
                    if self._count > found:
                        shapes_with_rows.add(shape)
                    elif self._could_be_a_row(path, item):
                        others.append((item.line, shape))
            window.skip(",")
        if closing and not window.skip(closing):
            raise InputError(f"{self._name} is cut short: its list is never closed.")
        for line, shape in others:
            # A session in which nothing was played has the same keys as those that hold rounds.
            if not (shape and shape in shapes_with_rows):
                self._leave_unjudged(path, line)

    def _may_have_rows(self, path: str) -> bool:
        chosen = self._wanted.list_path
        return chosen is None or fnmatchcase(path, chosen)

    def _is_a_row(self, item: Item) -> bool:
        return self._picker.is_a_row(item.values)

    def _could_be_a_row(self, path: str, item: Item) -> bool:
        """What lies off the path that the mapping file gives is left out at the user's word."""
        return self._may_have_rows(path) and self._table.could_hold_a_row(scalars_of(item.whole))

    def _leave_unjudged(self, path: str, line: int) -> None:
        # A deeper key may be a player's name, which must not be repeated.
        under = f" under {key[:40]}" if (key := path.partition(".")[0]).isidentifier() else ""
        cause = f"The JSON{under} could hold data, but lacks the rows' keys."
        self._table.account.leave_unjudged(self._table.place(line), cause, self._wanted.list_advice)

    def _value(self, path: str, depth: int) -> Iterator[Item]:
        window = self._window
        if depth > _MAX_NESTING:
            raise self._not_json(RecursionError())
        if window.skip("["):
            yield from self._items(path, depth, closing="]")
        elif window.skip("{"):
            yield from self._members(path, depth)
        else:
            line, scalar = window.line, self._scalar()
            notice_currencies({path: scalar}, self._table)
            is_a_text = isinstance(scalar, str) and self._may_have_rows(path)
            if is_a_text and could_hold_data([scalar], least=3):
                self._leave_unjudged(path, line)

    def _members(self, path: str, depth: int) -> Iterator[Item]:
        """The rows inside an object. They take its currency, as a session's rounds do."""
        window, outer_currency, has_rows = self._window, self._currency, False
        while not window.skip("}"):
            key = str(self._scalar())
            if not window.skip(":"):
                raise self._not_json(ValueError("Expecting ':' delimiter"))
            inner_path = f"{path}.{key}" if path else key
            if self._wanted.column_of(key) == "currency" and window.next_character() == '"':
                self._currency = {"currency": self._scalar()}
                self._table.notice(self._currency.values(), f"at {inner_path[:40]}")
            elif item := self._row_under(key, path, has_rows):
                has_rows |= _is_an_id(key)
                self._note_the_list(path, item)
                yield self._with_its_currency(item)
            else:
                yield from self._value(inner_path, depth + 1)
            window.skip(",")
        self._currency = outer_currency

    def _row_under(self, key: str, path: str, has_rows: bool) -> Item | None:
        """An object may hold its rows under their ids, in place of a list."""
        window = self._window
        if not (self._may_have_rows(path) and window.next_character() == "{"):
            return None
        try:
            whole, end = DECODER.raw_decode(window.text, window.at)
        except (ValueError, RecursionError) as error:
            if has_rows:
                raise self._not_json(error) from None
            return None
        item = item_of(window.line, whole, self._picker)
        if not (has_rows or self._is_a_row(item)):
            if _is_an_id(key):
                self._keep_as_a_sample(path, whole)
                is_flat = window.text.find("{", window.at + 1, end) < 0
                if is_flat and self._could_be_a_row(path, item):
                    self._leave_unjudged(path, item.line)
            return None
        window.advance(end)
        return item

    def _with_its_currency(self, item: Item) -> Item:
        return item._replace(values=self._currency | item.values) if self._currency else item

    def _scalar(self) -> Any:
        self._window.next_character()
        try:
            value, end = DECODER.raw_decode(self._window.text, self._window.at)
        except (ValueError, RecursionError) as error:
            raise self._not_json(error) from None
        self._window.advance(end)
        return value

    def _note_the_list(self, path: str, item: Item) -> None:
        """Flat lists with no row in common, such as one for each day, make one table."""
        wanted = self._wanted
        self._count += 1
        self._lists_of_rows[path or "the top"] = None
        if wanted.list_path is not None or not path:
            return
        key = hash(str(item.values.get(next(iter(wanted.required)))))
        is_a_repeat = self._ids_seen.setdefault(key, path) != path
        if len(self._lists_of_rows) > 1 and (
            is_a_repeat or len(item.values) > wanted.score(list(item.whole or ()))
        ):
            lists = listed(self._lists_of_rows)
            raise InputError(f"{self._name} has lists of rows at {lists}. {wanted.list_advice}")

    def _keep_as_a_sample(self, path: str, whole: Any) -> None:
        is_known = path in self._other_lists or len(self._other_lists) < MAX_TITLE_ROWS
        if isinstance(whole, dict) and is_known:
            samples = self._other_lists.setdefault(path, [])
            samples += [whole] * (len(samples) < MAX_TITLE_ROWS)

    def _nothing_found(self) -> InputError:
        wanted, lists = self._wanted, self._other_lists
        if wanted.list_path is not None:
            lists = {x: lists[x] for x in lists if fnmatchcase(x, wanted.list_path)}
            if not lists:
                known = listed(filter(None, self._other_lists)) or "no path"
                return NoTableError(
                    f"{self._name} has no list of objects at {wanted.list_path}."
                    f" It has them at {known}."
                )
        # The rows are likely to be in the list with the most to it, short of what wraps it.
        inner = [x for x in lists if len(lists[x]) > 1] or [x for x in lists if x] or list(lists)
        objects = lists[max(inner, key=lambda x: len(samples_of(lists[x])))] if lists else []
        columns = {column for each in objects for column in self._picker.values(each)}
        try:
            wanted.require(columns, self._name, samples_of(objects))
        except InputError as error:
            return error
        return NoTableError(f"{self._name} has no object with most of {listed(wanted.required)}.")

    def _not_json(self, error: Exception) -> InputError:
        self._window.advance(getattr(error, "pos", self._window.at))
        cause = TOO_DEEP if isinstance(error, RecursionError) else getattr(error, "msg", error)
        return InputError(f"{self._name} is not JSON: line {self._window.line}: {cause}.")


def _is_an_id(key: str) -> bool:
    return bool(re.search("[0-9]", key))


class _Window:
    """Always enough text ahead for one object."""

    def __init__(self, source: Source) -> None:
        self._read = source.text().read
        self.text, self.at, self.line, self._ended = "", 0, 1, False

    def fill(self) -> None:
        if not self._ended and len(self.text) - self.at < MAX_LINE_LENGTH:
            more = self._read(2 * MAX_LINE_LENGTH)
            self.text, self.at = self.text[self.at :] + more, 0
            self._ended = len(more) < 2 * MAX_LINE_LENGTH

    def advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def next_character(self) -> str:
        """Moves up to it. There is none at the end of the file."""
        while True:
            self.fill()
            space = _SPACE.match(self.text, self.at)
            if not space or space.end() == self.at:
                return self.text[self.at : self.at + 1]
            self.advance(space.end())

    def skip(self, character: str) -> bool:
        found = self.next_character() == character
        self.at += found
        return found
