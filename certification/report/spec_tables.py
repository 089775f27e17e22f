"""The parts of a spec as tables, for `spec show` and the report."""

from collections.abc import Callable, Iterable
from functools import partial

from certification.core.results.certification import Traced
from certification.core.vocabulary import Vocabulary
from certification.report.table import Table
from specs.model import Defect, Limit, PayLine, Reading, Rule, SetAside, Value
from specs.settings import show_value


def sheet_lines(part: Rule | Defect | SetAside | Traced) -> str:
    return ", ".join(map(str, part.sheet_lines))


def basis(
    part: PayLine | Limit | Reading | Traced, shown: Callable[[Value], str] = show_value
) -> str:
    if replaces := part.replaces:
        return f"{part.basis}, in place of {shown(replaces.value)}"
    return part.basis


def limits_table(limits: dict[str, Limit], words: Vocabulary) -> Table:
    rows = [
        [words.name(name), words.value(name, x.value), basis(x, partial(words.value, name)), name]
        for name, x in limits.items()
    ]
    return Table("Limits", ("Limit", "Value", "Basis", "Its name in the spec"), rows)


def readings_table(readings: dict[str, Reading]) -> Table:
    rows = [
        [
            name,
            f"{each.value}: {each.options[each.value]}",
            basis(each),
            ", ".join(option for option in each.options if option != each.value),
            "" if each.replaces else each.why,
        ]
        for name, each in readings.items()
    ]
    return Table("Readings", ("Reading", "In force", "Basis", "Others", "Why"), rows)


def defects_table(defects: Iterable[Defect]) -> Table:
    rows = [[x.severity, x.text, x.remedy, sheet_lines(x)] for x in defects]
    return Table("Defects noted in the sheet", ("Kind", "Defect", "Remedy", "Lines"), rows)
