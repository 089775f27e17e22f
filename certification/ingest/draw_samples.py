"""Decks and draws from a file: one a line, or in named columns of a table."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import factorial, prod

import numpy as np

from certification.findings import Finding, Verdict
from certification.ingest.rows import Wanted
from certification.ingest.source import Source
from certification.ingest.tables import plain_name, table_rows
from certification.wording import counted
from game.cards import JOKER, parse_cards
from rng.battery.draws.form import Form
from rng.battery.draws.sample import MAX_WIDTH, ROWS_PER_BATCH
from rng.battery.tails import Array
from specs.errors import InputError

MAX_FAULTS = 100

_ROWS_TO_GUESS_FROM = 2_000
_PUNCTUATION = str.maketrans(dict.fromkeys(",;|\"'[]()", " "))
_INTEGER = re.compile(r"[-+]?[0-9]{1,20}(\.0+)?")
_A_VALUE = re.compile(r"(?:10|[2-9tjqka])[cdhs♣♦♥♠]|jk|(?<!\S)-?[0-9.]+(?!\S)", re.IGNORECASE)
_BETWEEN_NUMBERS = re.compile(r"(?<=[0-9])[-/](?=[0-9])")

Line = tuple[int, str]


@dataclass(frozen=True)
class Layout:
    """What the user has said of a sample. None is left to be worked out."""

    format: str | None = None
    range: tuple[int, int] | None = None
    replacement: bool | None = None
    sorted: bool | None = None
    jokers: int | None = None
    columns: Sequence[str] = ()


def _words(text: str) -> list[str]:
    return _BETWEEN_NUMBERS.sub(" ", text.translate(_PUNCTUATION)).split()


def _is_data(text: str) -> bool:
    """Mostly cards or numbers, so that a deck with a bad card in it is not taken for a title."""
    plain = " ".join(_words(text))
    return 2 * sum(map(len, _A_VALUE.findall(plain))) > len(plain.replace(" ", ""))


class DrawReader:
    def __init__(self, source: Source, layout: Layout) -> None:
        self.notes: list[str] = []
        self.faults: list[Finding] = []
        self.faulty_rows = 0
        self._name, self._layout = source.name, layout
        lines = self._in_columns(source) if layout.columns else self._whole_lines(source)
        first = list(islice(lines, _ROWS_TO_GUESS_FROM))
        if not first:
            raise InputError(f"{source.name} holds no cards or numbers.")
        self._lines = chain(first, lines)
        words = [word for _, text in first[:100] for word in _words(text)]
        self._named = 2 * sum(bool(re.search("[cdhs♣♦♥♠]|jk", x.lower())) for x in words) > len(
            words
        )
        rows = [row for _, text in first if not isinstance(row := self._values(text), str)]
        if not rows:
            raise InputError(
                f"{source.name}, line {first[0][0]}: {self._values(first[0][1])} If it is a"
                " table, name the column with --column."
            )
        width = Counter(map(len, rows)).most_common(1)[0][0]
        if width > MAX_WIDTH:
            raise InputError(
                f"{source.name} has {width:,} values a line, past the limit of {MAX_WIDTH}."
                " Write one draw a line."
            )
        self._work_out([row for row in rows if len(row) == width], width)

    def _whole_lines(self, source: Source) -> Iterator[Line]:
        started, titles = False, 0
        for number, text in enumerate(source.text_lines(), start=1):
            if not started and (_is_data(text) or titles > 20):
                started = True
                if titles:
                    self.notes.append(f"Passed over {counted(titles, 'line')} of titles.")
            if text.translate(_PUNCTUATION).strip():
                titles += not started
                if started:
                    yield number, text

    def _in_columns(self, source: Source) -> Iterator[Line]:
        names = {plain_name(name): name for name in self._layout.columns}
        advice = "Give --column a header that it has."
        wanted = Wanted(lambda header: names.get(plain_name(header)), list(names.values()), advice)
        apart, blank = None, 0
        for row in table_rows(source, wanted):
            cells = [row.cells[name] for name in names.values() if row.cells.get(name, "").strip()]
            blank += len(names) - len(cells)
            if row.problem:
                self._fault(row.line, f"It cannot be read: {row.problem}.", "inconclusive")
            elif cells:
                if apart is None:
                    apart = len(_words(cells[0])) > 1
                    how = "Each cell is a draw." if apart else "The cells of a row are one draw."
                    if len(names) > 1:
                        self.notes.append(how)
                yield from ((row.line, text) for text in (cells if apart else [" ".join(cells)]))
        if blank:
            self.notes.append(f"{counted(blank, 'blank cell')} held no draw.")

    def _values(self, text: str) -> Sequence[int] | str:
        """Or why there are none."""
        if self._named:
            try:
                return parse_cards(text.translate(_PUNCTUATION))
            except InputError as error:
                return str(error)
        try:
            return list(map(int, text.replace(",", " ").split()))
        except ValueError:
            words = _words(text)
        if odd := next((word for word in words if not _INTEGER.fullmatch(word)), None):
            return f"{odd[:20]!r} is not a whole number."
        return [int(word.partition(".")[0]) for word in words]

    def _work_out(self, rows: list[Sequence[int]], width: int) -> None:
        layout = self._layout
        span = layout.range or self._deck_range(rows, width)
        if self._named and layout.range:
            raise InputError(f"{self._name} holds card names, so --range does not apply.")
        self.low, size = span[0], span[1] - span[0] + 1
        self.format = layout.format or ("draws" if layout.range else "decks")
        replacement, is_sorted = layout.replacement, layout.sorted
        if width < size or self.format == "draws":
            replacement = False if replacement is None and self.format == "decks" else replacement
            # Taking either of these for granted could pass a generator that is at fault.
            no_repeats = prod(1 - x / size for x in range(min(width, size + 1)))
            clean = sum(len(set(row)) == width for row in rows)
            rising = sum(list(row) == sorted(row) for row in rows)
            questions = []
            if replacement is None and clean >= len(rows) * 0.999 and no_repeats**clean < 1e-9:
                questions.append(
                    "never repeat a number: say --without-replacement or --with-replacement"
                )
            in_order = prod((size + x) / size for x in range(width)) / factorial(min(width, 100))
            if (
                is_sorted is None
                and len(rows) > 30
                and rising > len(rows) * (1 + in_order) / 2 + 10
            ):
                questions.append("are mostly in rising order: say --sorted or --unsorted")
            if questions:
                raise InputError(f"The draws in {self._name} {'. They '.join(questions)}.")
        if replacement is None:
            replacement = self.format == "draws"
        if not replacement and width > size:
            raise InputError(
                f"{self._name} has {width} values a line, more than the {size} that there are."
            )
        self.form = Form(size, width, replacement, bool(is_sorted) and width > 1)

    def _deck_range(self, rows: list[Sequence[int]], width: int) -> tuple[int, int]:
        if self._named:
            jokers = self._layout.jokers
            # One stray joker is an unknown card, and not a deck of 53.
            seen = sum(JOKER in row for row in rows) * 53 / (width * len(rows))
            return 0, 51 + (seen > 0.1 if jokers is None else jokers)
        # Of what is common, so that one stray number is a finding and not a new range.
        counts = Counter(value for row in rows for value in row)
        common = [
            value
            for value, count in counts.items()
            if count * 10 * len(counts) >= len(rows) * width
        ]
        low, high = min(common), max(common)
        size, is_decks = high - low + 1, self._layout.format == "decks"
        whole, usual = size == width, size in (52, 53)
        if (
            self._layout.format != "draws"
            and low in (0, 1)
            and (whole or usual if is_decks else whole and usual)
        ):
            return low, high
        raise InputError(
            f"{self._name} holds numbers from {min(counts)} to {max(counts)}. Say which could have"
            " been drawn, with --range LO-HI."
        )

    def batches(self) -> Iterator[Array]:
        form, low, high = self.form, self.low, self.low + self.form.size - 1
        batch: list[Sequence[int]] = []
        length = 0
        for number, text in self._lines:
            row = self._values(text)
            cut_short = not (text.endswith("\n") or self._layout.columns) and len(text) < length
            length = len(text.rstrip())
            if isinstance(row, str) or len(row) != form.width:
                reason = (
                    row
                    if isinstance(row, str)
                    else f"It has {counted(len(row), 'value')}, not {form.width}."
                )
                is_a_deck = self.format == "decks" and not cut_short
                self._fault(number, reason, "fail" if is_a_deck else "inconclusive")
            elif min(row) < low or max(row) > high:
                odd = next(value for value in row if not low <= value <= high)
                self._fault(
                    number,
                    f"{odd} is not in the {'deck' if self.format == 'decks' else 'range'}.",
                    "fail",
                )
            elif not form.replacement and len(set(row)) < form.width:
                self._fault(number, f"{Counter(row).most_common(1)[0][0]} appears twice.", "fail")
            else:
                batch.append([value - low for value in row] if low else row)
                if len(batch) == ROWS_PER_BATCH:
                    yield self._array(batch)
                    batch = []
        if batch:
            yield self._array(batch)

    def _array(self, batch: list[Sequence[int]]) -> Array:
        if self.form.size <= 256:
            return (
                np.frombuffer(b"".join(map(bytes, batch)), np.uint8).reshape(len(batch), -1).copy()
            )
        return np.array(batch, np.uint64)

    def _fault(self, line: int, reason: str, verdict: Verdict) -> None:
        self.faulty_rows += 1
        # A failure is always listed once, however many unreadable lines came first.
        if len(self.faults) < MAX_FAULTS or all(x.verdict != verdict for x in self.faults):
            remedy = "Find out how the source gave this." if verdict == "fail" else "Mend the line."
            self.faults.append(
                Finding("rng.row", verdict, f"Line {line:,}: {reason}", remedy, line=line)
            )
