"""A supplier audit's JSON as tables."""

from certification.report.table import Badge, Cell, Number, Table
from specs.json_text import Json
from specs.settings import show_value


def returns_table(audit: Json) -> Table:
    rows: list[list[Cell]] = [
        [
            each["group"],
            Number(each["rounds"]),
            Number(each["staked_minor"] / 100, 2),
            *(Number(x, 2, "percent") for x in (each["rtp"], each["expected_rtp"], *each["band"])),
            Badge(each["verdict"]),
        ]
        for each in audit["returns"]
    ]
    headers = ("Rounds of", "Count", "Staked", "Return", "Expected", "Band from", "to", "Verdict")
    note = (
        "Expected is what the hands as dealt were worth, played as they were. Each band is at 99%"
        " by itself, while the verdicts allow for how many tests there are."
    )
    return Table("The return, by stake and by period", headers, rows, note)


def relied_on(audit: Json) -> list[str]:
    return [
        f"{title}:"
        f" {'; '.join(f'{name}={show_value(value)}' for name, value in audit[key].items())}."
        for title, key in (
            ("Assumed values relied on", "assumed"),
            ("Readings relied on", "readings"),
        )
        if audit[key]
    ]


def coverage_table(audit: Json) -> Table:
    rows = [
        [f"{kind} {what.replace('_', ' ')}", ", ".join(names)]
        for kind, key in (("Rules", "rules"), ("Pay lines", "pay_lines"))
        for what, names in audit["coverage"][key].items()
        if names
    ]
    return Table("What the history exercised", ("", ""), rows)
