"""A spec against the rule sheet that it was written from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from certification.core.findings import Finding
from certification.core.results.sheet import CitedValue, SheetRecord, Unruled
from certification.core.wording import counted, listed
from certification.rules.sheets.cited_values import Citations
from certification.rules.sheets.editions import is_recorded, recorded_fingerprints
from certification.rules.sheets.following import Moves, moves_between, with_citations_moved
from certification.rules.sheets.headings import needs_no_rule
from certification.rules.sheets.reading import SheetText, excerpt, one_line
from certification.rules.sheets.terms import terms_of
from specs.links import accounted_lines, cited_lines
from specs.model import Spec

_LINES_SHOWN = 40
_REDRAFT = "`cardcert spec new SPEC --sheet FILE` carries the spec over to a new sheet"


@dataclass(frozen=True)
class HeldSpec:
    spec: Spec
    """With its citations where this sheet has the lines."""
    sheet: SheetText
    findings: list[Finding]
    """The first says whether this is the spec's sheet."""
    record: SheetRecord


def hold_to_sheet(spec: Spec, sheet: SheetText, earlier: Iterable[SheetText] = ()) -> HeldSpec:
    """The spec's own sheet may be among `earlier`, which lets its citations follow their lines."""
    is_the_file = spec.sheet is not None and is_recorded(spec.sheet, sheet)
    recorded = recorded_fingerprints(spec.sheet, [sheet, *earlier])
    moves = moves_between(recorded, sheet.lines) if recorded else None
    identified = _identified(spec, sheet, is_the_file, moves)
    blank: set[int] = set()
    if moves:
        blank = accounted_lines(spec).difference(moves.places, moves.removed)
        spec = with_citations_moved(spec, moves)

    citations = Citations(spec, sheet, terms_of(spec))
    values, cited = citations.values(), cited_lines(spec)
    aside = {number for part in set_aside(spec) for number in part.sheet_lines}
    with_text = [number for number, line in enumerate(sheet.lines, start=1) if line.strip()]
    left = [number for number in with_text if number not in cited and number not in aside]
    headings = {n: excerpt(sheet.line(n)) for n in left if _is_a_heading(spec, sheet, n)}
    pay_lines = {number for _, line in spec.pay_lines() for number in line.sheet_lines}
    strays = {
        number: _not_set_aside(spec, number, citations.unexplained(number, number in pay_lines))
        for number in sorted(cited)
    }
    findings = [
        identified,
        *_citations(cited, aside, with_text, blank),
        *_values(values),
        *_every_line(sheet, [n for n in left if n not in headings], strays),
    ]
    record = SheetRecord(
        name=sheet.name,
        sha256=sheet.sha256,
        kind=sheet.kind,
        pictures=sheet.pictures,
        lines_moved=moves.moved if moves else 0,
        values=values,
        headings=headings,
    )
    return HeldSpec(spec, sheet, findings, record)


def set_aside(spec: Spec, sheet: SheetText | None = None) -> list[Unruled]:
    def words(numbers: Sequence[int]) -> str:
        return " / ".join(" ".join(sheet.line(n).split()) for n in numbers) if sheet else ""

    of_lines = (
        Unruled(sheet_lines=x.sheet_lines, words=words(x.sheet_lines), why=x.why)
        for x in spec.set_aside
    )
    of_rules = (
        Unruled(sheet_lines=x.sheet_lines, words=x.text, why=x.set_aside, rule=x.id)
        for x in spec.rules
        if x.set_aside
    )
    return sorted([*of_lines, *of_rules], key=lambda part: part.sheet_lines)


def _not_set_aside(spec: Spec, number: int, figures: list[str]) -> list[str]:
    """The report prints a set-aside rule in its own words, so it answers only for what they say."""
    if any(number in part.sheet_lines for part in spec.set_aside):
        return []
    rules = (x for x in spec.rules if (x.set_aside or x.to_do) and number in x.sheet_lines)
    words = " ".join(rule.text for rule in rules)
    return [figure for figure in figures if one_line(figure.strip('"')) not in words]


def _is_a_heading(spec: Spec, sheet: SheetText, number: int) -> bool:
    names = terms_of(spec).own_names(spec)
    return needs_no_rule(sheet.lines, number - 1, spec.title, names)


def _identified(spec: Spec, sheet: SheetText, is_the_file: bool, moves: Moves | None) -> Finding:
    if spec.sheet is None:
        message = "The spec records no sheet, so its line numbers may be another file's."
        mend = f'Add "sheet" with a title and the sha256 {sheet.sha256}.'
        return Finding("sheet.hash", "inconclusive", message, mend, path="$.sheet")
    if moves is None:
        changes = f"its SHA-256 is {sheet.sha256}"
    elif not (changes := _changes(spec, sheet, moves)):
        if regrouped := _under_another_heading(spec, sheet, moves):
            message = f"Pays have moved under another heading, to line {listed(regrouped)}."
            return Finding("sheet.hash", "inconclusive", message, f"{_REDRAFT}.")
        message = "The sheet has the SHA-256 in the spec."
        if spec.sheet.sha256 != sheet.sha256:
            message = "The sheet has the recorded text, saved another way."
        if moves.moved:
            message = (
                f"The sheet has the recorded text, with {counted(moves.moved, 'line')} in another"
                " place. The citations follow them."
            )
        return Finding("sheet.hash", "pass", message)
    if is_the_file:
        message = f"The spec has this file's SHA-256, but the lines of another text: {changes}."
        mend = f"If the sheet is new, {_REDRAFT}. If not, give the text kept with earlier evidence."
        return Finding("sheet.hash", "inconclusive", message, mend, path="$.sheet.fingerprints")
    return Finding(
        "sheet.hash",
        "fail",
        f"This is not the sheet that the spec was written from: {changes}.",
        f"Use the original sheet. {_REDRAFT}{'' if moves else ', given --old-sheet'}.",
        path="$.sheet.sha256",
    )


def _changes(spec: Spec, sheet: SheetText, moves: Moves) -> str:
    """A heading that was added or removed is no change."""
    changes = []
    if added := [number for number in moves.added if not _is_a_heading(spec, sheet, number)]:
        changes.append(f"line {listed(added)} of this one is new or changed")
    accounted = accounted_lines(spec)
    if removed := [number for number in moves.removed if number in accounted]:
        changes.append(f"line {listed(removed)} of that one is gone")
    return ", and ".join(changes)


def _under_another_heading(spec: Spec, sheet: SheetText, moves: Moves) -> list[int]:
    """In a game of several pay tables, a row means what the heading above it says."""
    if len(spec.pay_tables) == 1 or not moves.moved:
        return []
    now = {old: new[0] for old, new in moves.places.items()}
    headings = {old for old, new in now.items() if _is_a_heading(spec, sheet, new)}
    regrouped = set()
    for row in (x for _, line in spec.pay_lines() for x in line.sheet_lines if x in now):
        then = max((old for old in headings if old < row), default=0)
        above = [old for old in headings if now[old] < now[row]]
        if then != max(above, key=now.__getitem__, default=0):
            regrouped.add(now[row])
    return sorted(regrouped)


def _citations(
    cited: set[int], aside: set[int], with_text: list[int], blank: set[int]
) -> Iterator[Finding]:
    if missing := sorted(blank | (cited | aside).difference(with_text)):
        message = f"The spec cites lines that are blank or past the end: {listed(missing)}."
        yield Finding("sheet.citations", "fail", message, "Correct those sheet_lines.")
    elif cited:
        message = (
            f"Of the sheet's {counted(len(with_text), 'line')} of text, the spec cites"
            f" {len(cited):,} and sets aside {len(aside - cited):,} more."
        )
        yield Finding("sheet.citations", "pass", message)
    else:
        message = "No rule cites any line of the sheet."
        yield Finding("sheet.citations", "inconclusive", message, "Give each rule its sheet_lines.")


def _values(values: list[CitedValue]) -> Iterator[Finding]:
    missing = [value for value in values if not value.found]
    for value in missing:
        message = (
            f"{value.what}: the spec records {value.value} as {value.basis}, but {value.note}."
        )
        if value.words:
            message += f' Line {listed(value.sheet_lines)} says: "{excerpt(value.words)}"'
        # A limit can follow from other numbers. A pay is always printed.
        is_derived = value.basis == "interpreted" and ".limits." in value.path
        yield Finding(
            "sheet.value",
            "not_assessed" if is_derived else "inconclusive",
            message,
            "Correct the value or its sheet_lines. If the sheet does not give it, it is assumed.",
            path=value.path,
            line=min(value.sheet_lines, default=None),
        )
    if values and not missing:
        message = f"All {len(values)} pays, limits and returns are in the lines that they cite."
        yield Finding("sheet.value", "pass", message)


def _every_line(
    sheet: SheetText, uncited: list[int], strays: dict[int, list[str]]
) -> Iterator[Finding]:
    aside = '"set_aside": [{{"sheet_lines": [{}], "why": "..."}}]'
    for number in uncited[:_LINES_SHOWN]:
        message = f"No rule cites line {number}: {excerpt(sheet.line(number))}"
        mend = f"Cite it from a rule, or give the reason under {aside.format(number)}."
        yield Finding("sheet.uncited_line", "inconclusive", message, mend, line=number)
    if rest := uncited[_LINES_SHOWN:]:
        message = f"No rule cites {len(rest):,} more lines: {listed(rest)}."
        yield Finding("sheet.uncited_line", "inconclusive", message, "Cite them or set them aside.")
    for number, figures in strays.items():
        if figures:
            yield Finding(
                "sheet.unexplained_number",
                "inconclusive",
                f"Line {number} has {listed(figures)}, which no value of the spec stands for:"
                f" {excerpt(sheet.line(number))}",
                f"Put it in the spec, or give the reason under {aside.format(number)}.",
                line=number,
            )
    if not uncited and not any(strays.values()):
        message = "Every line that says something is cited, or set aside with a reason."
        yield Finding("sheet.every_line", "pass", message)
