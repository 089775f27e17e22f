"""The rule by which `audit`, `monitor` and `rng test` reach a verdict.

A pass accounts for all that it was given. Every file, sheet and row was judged, or is plainly no
data, or was left out at the user's word, and every question was answered. Anything else makes the
verdict inconclusive. So a reader that does not hand a row on must enter it in the `Account`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from certification.core.findings import Finding, Judgement, overall, scope
from certification.core.wording import counted, listed, on_one_line

_NARROWS = "narrows_the_pass"
_CAUSES_NAMED = 100
_LINES_NAMED = 12
_TABLES_NAMED = 3


class Place(NamedTuple):
    table: str
    """A file, or a sheet of one."""
    line: int

    def __str__(self) -> str:
        return f"{self.table}, line {self.line}"


@dataclass
class _Unjudged:
    first: Place
    remedy: str
    rows: int = 0


class Lines:
    """However many there are, only the first few are kept."""

    def __init__(self) -> None:
        self.count, self._first = 0, set[int]()

    def add(self, line: int) -> None:
        self.count += 1
        self._first.add(line)
        if len(self._first) > _LINES_NAMED:
            self._first.remove(max(self._first))

    def __str__(self) -> str:
        has_more = self.count > len(self._first) == _LINES_NAMED
        more = [f"{self.count - _LINES_NAMED:,} more"] * has_more
        return f"line {listed([*sorted(self._first), *more], most=_LINES_NAMED + 1)}"


class Account:
    """Of whatever a command was given, and did not judge."""

    def __init__(self, check: str) -> None:
        """`check` is the id of its findings."""
        self._check = check
        self._notes: dict[tuple[str, str], None] = {}
        self._no_data: dict[tuple[str, str], Lines] = defaultdict(Lines)
        self._questions: list[Finding] = []
        self._unjudged: dict[tuple[str, str, str], _Unjudged] = {}
        self._tables_with: Counter[str] = Counter()
        self.tables: set[str] = set()
        """The files and sheets that were opened. If there are several, a note names its own."""
        self.rows_unjudged = 0
        """Nobody may be accused of the gaps that these leave."""

    def pass_over(self, place: Place, what: str = "titles or notes") -> None:
        """For a row that is plainly no data."""
        self._no_data[place.table, what].add(place.line)

    def leave_unjudged(
        self, place: Place, cause: str, remedy: str, rows: int = 1, check: str = ""
    ) -> None:
        """For rows that could hold data. `place` is that of the first."""
        key = check or self._check, place.table, cause
        if key not in self._unjudged and self._tables_with[cause] >= _TABLES_NAMED:
            key = key[0], "", cause  # Any further tables share one finding.
        if key not in self._unjudged and len(self._unjudged) >= _CAUSES_NAMED:
            key, remedy = (self._check, "", "There are more causes than can be listed."), ""
        self._tables_with[key[2]] += key not in self._unjudged
        self._unjudged.setdefault(key, _Unjudged(place, remedy)).rows += rows
        self.rows_unjudged += rows

    def ask(self, question: str, remedy: str) -> None:
        """For what was given and has no rows to point at, such as a file that is no table."""
        self._questions.append(Finding(self._check, "inconclusive", on_one_line(question), remedy))

    def note(self, text: str, table: str = "") -> None:
        """For how something was read, or for what the user had left out. It changes no verdict."""
        self._notes[table, text] = None

    def notes(self) -> list[str]:
        """What holds for many tables is said once."""
        passed_over: dict[str, dict[str, Lines]] = defaultdict(dict)
        for (table, what), lines in self._no_data.items():
            passed_over[what][table] = lines
        tables_of: dict[str, list[str]] = defaultdict(list)
        for what, by_table in passed_over.items():
            if len(by_table) > _TABLES_NAMED:
                count = counted(sum(lines.count for lines in by_table.values()), "line")
                tables_of[f"Passed over {count} of {what} in all."] += by_table
                continue
            for table, lines in by_table.items():
                text = f"Passed over {counted(lines.count, 'line')} of {what}: {lines}."
                tables_of[text].append(table)
        for table, text in self._notes:
            tables_of[text].append(table)
        notes = []
        for text, tables in tables_of.items():
            names = listed(filter(None, tables), _TABLES_NAMED) if len(self.tables) > 1 else ""
            notes.append(on_one_line(f"{names}: {text}" if names else text))
        return notes

    def findings(self) -> Iterator[Finding]:
        yield from self._questions
        for (check, _, cause), each in self._unjudged.items():
            start = "at" if each.rows == 1 else "starting at"
            message = f"{cause} {counted(each.rows, 'row')} went unjudged, {start} {each.first}."
            yield Finding(
                check, "inconclusive", on_one_line(message), each.remedy, line=each.first.line
            )


def narrowing(check: str, message: str, remedy: str = "") -> Finding:
    """A question that only narrows a pass, since what would answer it was never given."""
    return Finding(check, "not_assessed", message, remedy, evidence={_NARROWS: True})


def concluded(findings: Iterable[Finding], account: Account) -> Judgement:
    """Any other question that was not assessed bars a pass, and so does any row left unjudged."""
    every = list(account.findings())
    for finding in findings:
        is_unanswered = finding.verdict == "not_assessed" and _NARROWS not in finding.evidence
        every.append(replace(finding, verdict="inconclusive") if is_unanswered else finding)
    return Judgement(verdict=overall(every), scope=scope(every), findings=every)
