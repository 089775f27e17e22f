"""Small histories, and what an audit makes of them."""

import csv
import json
from collections import defaultdict
from decimal import Decimal
from functools import cache
from pathlib import Path

from certification.audit.history.audit import Options, audit
from certification.certify.selftest.supplier import Supplier
from tests.support import spec

SAMPLES = Path(__file__).parent / "samples"
"""Dealt and settled by a separate program. expected.json holds what is known of each."""
AWKWARD = Path(__file__).parent / "awkward"
"""Made-up files in the shapes of real exports."""


@cache
def _generated(name, rounds):
    header, *rows = Supplier(spec(name), "tests").history(rounds)
    return [dict(zip(header, row, strict=True)) for row in rows]


def honest(name, rounds=60):
    return [row.copy() for row in _generated(name, rounds)]


def written(rows, name="history.csv", encoding="utf-8", **dialect):
    with Path(name).open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return name


def audit_findings(name, rows):
    """One for each cause, as `certify` gives them."""
    return audit(spec(name), [Path(written(rows))], Options(solve=False)).grouped_findings()


def dealt_by(supplier, name, rounds=1_100):
    """By default, just enough rounds for the fairness checks."""
    header, *rows = supplier(spec(name), "planted").history(rounds)
    return [dict(zip(header, row, strict=True)) for row in rows]


def failures(result):
    return [
        (x.get("round_id"), x["id"].removeprefix("history."), x.get("evidence", {}).get("rule"))
        for x in result["findings"]
        if x["verdict"] == "fail" and "round_id" in x
    ]


def staked(row):
    if "ante" in row:
        return sum(Decimal(row[x]) for x in ("ante", "ante", "wild_5", "wild_7", "play"))
    return Decimal(row["price"]) * int(row["hands"]) * int(row.get("coins", 1))


def with_books(rows, game):
    """With the columns that an operator's platform adds."""
    balances = defaultdict(lambda: Decimal(100_000))
    for row in rows:
        before = balances[row["player"]]
        balances[row["player"]] += Decimal(row["paid"]) - staked(row)
        row |= {"currency": game.currency.code, "staked": str(staked(row))}
        row |= {"balance_before": str(before), "balance_after": str(balances[row["player"]])}
    return rows


def audited(cardcert, name, rows, *options, mapping=None):
    """Of rows, or of a file by its name."""
    if mapping is not None:
        Path("map.json").write_text(json.dumps(mapping))
        options = (*options, "--map", "map.json")
    file = written(rows) if isinstance(rows, list) else rows
    return cardcert("audit", name, file, "--json", *options)


def said(result, verdict):
    """The findings with that verdict, by their checks."""
    found = [x for x in result["findings"] if x["verdict"] == verdict]
    return [x["id"].removeprefix("history.") for x in found]


def message_of(result, check):
    (finding,) = (x for x in result["findings"] if x["id"] == f"history.{check}")
    return f"{finding['message']} {finding.get('remedy', '')}"


def without(rows, *columns):
    return [{x: cell for x, cell in row.items() if x not in columns} for row in rows]
