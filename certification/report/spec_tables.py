"""The parts of a spec's JSON as tables, for `spec show` and the report."""

from collections.abc import Iterable

from certification.report.table import Table
from specs.json_text import Json
from specs.settings import show_value


def sheet_lines(part: Json) -> str:
    return ", ".join(map(str, part.get("sheet_lines", ())))


def basis(part: Json) -> str:
    if replaces := part.get("replaces"):
        return f"{part['basis']}, in place of {replaces['value']}"
    return str(part["basis"])


def limits_table(limits: Json) -> Table:
    rows = [[name, show_value(x["value"]), basis(x), x["rule"]] for name, x in limits.items()]
    note = "A name that ends in _minor is in pence or cents."
    return Table("Limits", ("Limit", "Value", "Basis", "Rule"), rows, note)


def readings_table(readings: Json) -> Table:
    rows = [
        [
            name,
            f"{each['value']}: {each['options'][each['value']]}",
            basis(each),
            ", ".join(option for option in each["options"] if option != each["value"]),
            "" if "replaces" in each else each.get("why", ""),
        ]
        for name, each in readings.items()
    ]
    return Table("Readings", ("Reading", "In force", "Basis", "Others", "Why"), rows)


def defects_table(defects: Iterable[Json]) -> Table:
    rows = [[x["severity"], x["text"], x["remedy"], sheet_lines(x)] for x in defects]
    return Table("Defects noted in the sheet", ("Kind", "Defect", "Remedy", "Lines"), rows)
