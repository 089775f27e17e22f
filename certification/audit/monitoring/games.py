"""Which rows of totals are of the game, where a file has several games."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from certification.audit.monitoring.totals_table import TotalsTable
from certification.core.account import Account
from certification.core.wording import counted, listed
from certification.ingest.remarks import ERROR_CELL
from certification.ingest.rows import CUT
from certification.ingest.tables import plain_name
from certification.ingest.values import NOTHING
from specs.errors import InputError
from specs.model import Spec

_A_SLIP_OF_THE_PEN = 0.85
_OF_AN_EDITION = re.compile(
    r"\(.*\)|\b(mobile|desktop|hd|live|online|web|app|new|old|v?[0-9][0-9./]*)\b", re.IGNORECASE
)
_REMEDY = (
    "Give --game with the name that the totals use for this game. If they use several, make them"
    " one."
)


def names_of_the_game(
    spec: Spec, tables: Sequence[TotalsTable], given: str | None, account: Account
) -> set[str]:
    """Only its own name, or the user's, is taken for the game. A likeness just raises a doubt."""
    periods_of = defaultdict(set)
    for row in (rows := [row for table in tables for row in table.rows]):
        periods_of[row.cells.get("game", "")].add(row.cells.get("period", ""))
    own = {plain_name(x) for x in ([given] if given else [spec.id, spec.title])}
    ours = {name for name in periods_of if plain_name(name) in own}
    others = periods_of.keys() - ours - {""}
    if others and not ours:
        raise InputError(
            f"The totals name {_quoted(others)}, and none of those is {given or spec.title}."
            " Which game is it? Give --game with the name that they use for it."
        )
    our_periods = {period for name in ours for period in periods_of[name]}
    doubted = {name for name in others if ERROR_CELL.search(name) or name.lower() in NOTHING}
    cut = {row.cells["game"] for row in rows if row.cells.get(CUT) == "game"} & others
    doubted |= {name for name in cut if any(x.startswith(plain_name(name)) for x in own)}
    if not given:
        for name in others:
            # A game that takes over where ours stops may be ours under a new name.
            takes_over = len(periods_of[name] & our_periods) < min(2, len(periods_of[name]))
            if takes_over or any(_is_like(name, x) for x in own):
                doubted.add(name)
    for table in tables:
        for row in table.rows:
            if (name := row.cells.get("game", "")) in doubted:
                cause = f"{name[:40]!r} may be this game, under another name."
                account.leave_unjudged(table.table.place(row.line), cause, _REMEDY)
    if left_out := others - doubted:
        games = counted(len(left_out), "other game")
        account.note(f"Left out the rows of {games}: {_quoted(left_out)}.")
    return ours


def _is_like(name: str, own: str) -> bool:
    """As the name of a version or of a platform is, or a misspelling."""
    plain = plain_name(name)[:60]
    is_close = SequenceMatcher(None, plain, own).ratio() >= _A_SLIP_OF_THE_PEN
    is_an_edition = plain_name(_OF_AN_EDITION.sub("", name[:200])) == own
    return is_an_edition or (is_close and abs(len(plain) - len(own)) <= 2)


def _quoted(names: set[str]) -> str:
    return listed(sorted(repr(name[:40]) for name in names))
