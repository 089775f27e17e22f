"""A mapping file for the auditor to start from, when a history's columns are not found."""

import json
import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import Any

import msgspec

from certification.ingest.columns import Columns
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Samples
from certification.ingest.tables import plain_name

_LIKELY_HEADERS = {
    "round_id": "round roundno roundnumber roundref gameround gameno gameid handid playid id",
    "time": "timestamp date datetime created createdat started startedat starttime",
    "player": "playerid user userid username account accountid customer customerid",
    "paid": "payout totalpayout return returned totalreturn totalwin winnings won winamount",
    "status": "state roundstatus",
    "currency": "ccy currencycode",
    "staked": "stake totalstake totalbet bet betamount wagered wager",
    "balance_before": "openingbalance startbalance",
    "balance_after": "closingbalance endbalance",
}
_KINDS_OF_TRANSACTION = {
    "refund": re.compile("refund|rollback|cancel|void|revers", re.IGNORECASE),
    "stake": re.compile("bet|stake|wager|debit", re.IGNORECASE),
    "win": re.compile("win|pay|credit|result", re.IGNORECASE),
}
_CLOSE_ENOUGH = 0.75
_UNKNOWN = "?"


def starter_advice(
    columns: Columns,
    required: Sequence[str],
    column_of: Callable[[str], str | None],
    mapping: Mapping,
    samples: Samples,
) -> str:
    samples = dict(list(samples.items())[:200])
    free = [header for header in samples if header.strip() and not column_of(header)]
    starter: dict[str, Any] = msgspec.to_builtins(mapping)
    named = {x: y for x, y in mapping.columns.items() if _is_there(y, samples, column_of)}
    found = {*named, *mapping.constants, *map(column_of, samples)}
    if "paid" not in found and not mapping.transactions:
        found |= _suggest_transactions(free, samples, starter, named)
    if mapping.transactions:
        found |= {"paid", "staked"}
    wanted = [column for column in columns.every if column not in found]
    named |= _best_matches(wanted, free, {**_LIKELY_HEADERS, **columns.layout.likely_headers})
    named |= {x: _UNKNOWN for x in wanted if x in required and x not in named}
    starter = {"columns": named} | {key: x for key, x in starter.items() if key != "columns"}
    fill_in = f', and fill in each "{_UNKNOWN}"' if _UNKNOWN in named.values() else ""
    return (
        f"{mapping.asking_for('columns')}. Confirm each of these likely matches{fill_in}:\n"
        + json.dumps(starter, indent=2, ensure_ascii=False)
    )


def _is_there(name: str, samples: Samples, column_of: Callable[[str], str | None]) -> bool:
    """An expression with a filter or a function is taken on trust."""
    is_a_header = any(plain_name(header) == plain_name(name) for header in samples)
    return is_a_header or bool(re.search(r"\[\?|\w\(", name))


def _suggest_transactions(
    free: list[str], samples: Samples, starter: dict[str, Any], named: dict[str, str]
) -> set[str]:
    """Gives the columns that they stand for, if a type and an amount are there."""
    for kind_header in free:
        words: dict[str, list[str]] = {kind: [] for kind in _KINDS_OF_TRANSACTION}
        for word in dict.fromkeys(samples[kind_header]):
            kinds = (x for x, pattern in _KINDS_OF_TRANSACTION.items() if pattern.search(word))
            if kind := next(kinds, None):
                words[kind].append(word[:40])
        parent, _, _ = kind_header.rpartition("[].")
        amounts = [x for x in free if re.search("amount|value|sum", x.lower()) and parent in x]
        if not (words["stake"] and words["win"] and amounts):
            continue
        if parent:  # Each round has a list of its own transactions.
            key, amount = (x.removeprefix(f"{parent}[].") for x in (kind_header, amounts[0]))
            for column, kinds_of_it in (("staked", ["stake"]), ("paid", ["win", "refund"])):
                tests = [f"{key}=='{word}'" for kind in kinds_of_it for word in words[kind]]
                named[column] = f"{parent}[?{' || '.join(tests)}].{amount}"
        else:
            in_order = {kind: words[kind] for kind in ("stake", "win", "refund")}
            starter["transactions"] = {"type": kind_header, "amount": amounts[0], **in_order}
        free.remove(kind_header)
        free.remove(amounts[0])
        return {"paid", "staked"}
    return set()


def _best_matches(columns: list[str], headers: list[str], likely: dict[str, str]) -> dict[str, str]:
    pairs = [
        (_likeness(column, likely.get(column, ""), header), column, header)
        for column in columns
        for header in headers
    ]
    matches: dict[str, str] = {}
    for likeness, column, header in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _CLOSE_ENOUGH and column not in matches and header not in matches.values():
            matches[column] = header
    return {column: matches[column] for column in columns if column in matches}


def _likeness(column: str, likely: str, header: str) -> float:
    """A path is judged by its last key too, and the first of the likely names count for most."""
    forms = {plain_name(header[:60]), plain_name(header.rpartition(".")[2][:60])}
    return max(
        SequenceMatcher(None, name, form).ratio() - place / 1000
        for place, name in enumerate([plain_name(column), *likely.split()])
        for form in forms
    )
