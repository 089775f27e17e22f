"""Rounds put together from several rows: one for each hand, or one for each transaction."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from certification.core.account import Account
from certification.core.interface.rounds import BY, Flags, Integers
from certification.core.wording import counted, listed
from certification.ingest.cell_batch import (
    CellBatch,
    Texts,
    are_filled,
    distinct,
    flags,
    repeated,
    scalar,
    tables_of,
    trimmed,
    where,
)
from certification.ingest.columns import BALANCES, DOUBT, PARTS, Columns
from certification.ingest.mapping import Mapping, RowPerHand
from certification.ingest.rows import READERS_OWN
from certification.ingest.times import NO_TIME, Times

KIND, AMOUNT = "the type of transaction", "the amount of the transaction"
"""Two columns that only a row for a transaction has."""

_MAX_ROWS_A_ROUND = 1_000
_STAKE, _WIN, _REFUND, _UNKNOWN = range(4)
_MINUS = "(^|[^eE])[-()\u2212]"
"""The sign of a negative amount. That of an exponent, as in 1E-01, is left alone."""


class _Groups:
    """Rows in runs, each of which is one round."""

    def __init__(self, rows: CellBatch, is_first: Flags) -> None:
        self._rows, self._starts = rows, np.flatnonzero(is_first)
        self._of_row = np.cumsum(is_first) - 1
        self.sizes = np.diff(self._starts, append=len(rows))
        self._problems = self.first(rows.problems)

    def count(self, chosen: Flags) -> Integers:
        return np.bincount(self._of_row[chosen], minlength=len(self._starts))

    def joined(self, texts: Texts, separator: str, chosen: Flags) -> Texts:
        bounds = np.concatenate([[0], np.cumsum(self.count(chosen))])
        lists = pa.LargeListArray.from_arrays(bounds, texts.filter(chosen))
        return pc.binary_join(lists, scalar(separator))

    def first(self, texts: Texts, from_the_end: bool = False) -> Texts:
        """Each round's first cell that is not blank, or its last."""
        filled = np.flatnonzero(are_filled(texts))[:: 1 if from_the_end else -1]
        places = self._starts.copy()
        places[self._of_row[filled]] = filled
        return texts.take(places)

    def differ(self, texts: Texts) -> Flags:
        first = self.first(texts).take(self._of_row)
        differs = are_filled(texts) & flags(pc.not_equal(texts, first))
        one, other = _plainly(texts.filter(differs)), _plainly(first.filter(differs))
        differs[differs] = flags(pc.not_equal(one, other))
        return self.count(differs) > 0

    def spread(self, numbers: Integers, chosen: Flags) -> Flags:
        """Whether the chosen rows of each have more than one of the numbers."""
        last = np.zeros(len(self._starts), np.int64)
        last[self._of_row[chosen]] = numbers[chosen]
        return self.count(chosen & (numbers != last[self._of_row])) > 0

    def agreed(self, column: str) -> Texts:
        texts = self._rows.columns[column]
        if column != "time" and not column.startswith(BY):
            self.object(self.differ(texts), f"its rows differ in {column}")
        return self.first(texts)

    def object(self, rounds: Flags, problem: str) -> None:
        self._problems = where(rounds & ~are_filled(self._problems), problem, self._problems)

    def rounds(self, columns: dict[str, Texts]) -> CellBatch:
        rows = self._rows
        starts = self._starts
        return CellBatch.at(rows.lines[starts], columns, self._problems, rows.files[starts])


def _plainly(texts: Texts) -> Texts:
    """So that 1.50 in one export is the 1.5 of another, and 2.00 is its 2."""
    texts = pc.replace_substring_regex(trimmed(texts), r"^(-?[0-9]+)[.,](0|00|0000)$", r"\1")
    return pc.replace_substring_regex(texts, r"^(-?[0-9]+)[.,]([0-9]*[1-9])0*$", r"\1.\2")


def of_hands(
    batches: Iterable[CellBatch], shape: RowPerHand, per_hand: str | None
) -> Iterator[CellBatch]:
    """Neighbouring rows with one id are a round, which may run on into the next batch."""
    waiting: list[CellBatch] = []
    for batch in filter(len, batches):
        rows = CellBatch.joined([*waiting, batch])
        last = max(np.flatnonzero(_changes_of_id(rows))[-1], len(rows) - _MAX_ROWS_A_ROUND)
        waiting = [rows[last:]]
        if last:
            yield _with_their_hands(rows[:last], shape, per_hand)
    yield from (_with_their_hands(rows, shape, per_hand) for rows in waiting)


def _with_their_hands(rows: CellBatch, shape: RowPerHand, per_hand: str | None) -> CellBatch:
    groups = _Groups(rows, _changes_of_id(rows))
    groups.object(groups.sizes >= _MAX_ROWS_A_ROUND, f"it has {_MAX_ROWS_A_ROUND:,} rows or more")
    columns = {"hands": pa.array(groups.sizes).cast(pa.large_string())}
    for column, texts in rows.columns.items():
        if column == per_hand or column in shape.summed:
            separator = "|" if column == per_hand else PARTS
            columns[column] = groups.joined(texts, separator, are_filled(texts))
        else:
            columns[column] = groups.agreed(column)
    return groups.rounds(columns)


def _changes_of_id(rows: CellBatch) -> Flags:
    ids = trimmed(rows.columns["round_id"])
    changes: Flags = np.concatenate([[True], flags(pc.not_equal(ids[1:], ids[:-1]))])
    return changes | ~are_filled(ids)


def of_transactions(
    rows: CellBatch, mapping: Mapping, columns: Columns, account: Account
) -> CellBatch:
    """It takes all the files at once, since a round's rows may be anywhere."""
    shape = mapping.transactions
    assert shape
    rows, tables = _without_overlap(rows, account)
    words, of_row = distinct(pc.utf8_lower(trimmed(rows.columns[KIND])))
    kind_of = {word: kind for kind, known in enumerate(shape.words()) for word in known}
    kinds = np.array([kind_of.get(word, _UNKNOWN) for word in words.to_pylist()])[of_row]
    has_an_id = are_filled(rows.columns["round_id"])
    numbers = np.where(
        has_an_id, distinct(trimmed(rows.columns["round_id"]))[1], len(rows) + np.arange(len(rows))
    )
    is_damaged = are_filled(rows.problems) | (~has_an_id & (kinds != _UNKNOWN))

    # The mapping file has said which types belong to rounds, and a deposit is of none of them.
    shows_a_round = (kinds != _UNKNOWN) | are_filled(rows.column(columns.cards[0]))
    shows_a_round |= is_damaged
    belongs = np.isin(numbers, numbers[shows_a_round])
    if len(others := rows.lines[~belongs]):
        lines = f"{counted(len(others), 'row')} of no round: line {listed(others.tolist())}"
        account.note(f"Left out {lines}.")
    order = np.flatnonzero(belongs)
    order = order[np.lexsort((kinds[order], numbers[order]))]
    rows, kinds = rows[order], kinds[order]
    groups = _Groups(rows, np.diff(numbers[order], prepend=-1) != 0)
    cells = _money_of(groups, rows, kinds)

    for at in np.unique(of_row[order][kinds == _UNKNOWN])[:_MAX_ROWS_A_ROUND]:
        problem = f'{words[at].as_py()[:30]!r} is not among the words under "transactions"'
        groups.object(groups.count(of_row[order] == at) > 0, problem)
    groups.object(groups.count(kinds == _UNKNOWN) > 0, "it has a row of an unknown type")
    groups.object(groups.count(kinds == _STAKE) == 0, "it has no row for its stake")
    cells |= _doubts_of(groups, kinds, tables[order], bool(is_damaged.any()))
    for column in columns.own_amounts:
        if mapping.columns.get(column) == shape.amount:
            cells[column] = _unsigned(cells["staked"])
    for column in rows.columns:
        if column not in (*cells, *BALANCES, KIND, AMOUNT):
            cells[column] = groups.agreed(column)
    return groups.rounds(cells)


def _doubts_of(
    groups: _Groups, kinds: Integers, tables: Integers, is_damaged: bool
) -> dict[str, Texts]:
    doubts = repeated("", len(groups.sizes))
    if is_damaged:
        doubt = "it has no row for a win or a refund, which may be one that cannot be read"
        doubts = where(groups.count(kinds != _STAKE) == 0, doubt, doubts)
    for kind in (_STAKE, _WIN, _REFUND):
        doubt = "two exports have a row of one kind for it, which may be one transaction"
        doubts = where(groups.spread(tables, kinds == kind), doubt, doubts)
    return {DOUBT: doubts} if are_filled(doubts).any() else {}


def _money_of(groups: _Groups, rows: CellBatch, kinds: Integers) -> dict[str, Texts]:
    amounts = where(~are_filled(rows.columns[AMOUNT]), "a blank", rows.columns[AMOUNT])
    is_negative = flags(pc.match_substring_regex(amounts, _MINUS))
    is_nothing = ~flags(pc.match_substring_regex(amounts, "[1-9]"))
    for kind in (_WIN, _REFUND):
        # Books that are kept from the operator's side show all that is paid out as negative.
        if (is_negative | is_nothing)[kinds == kind].all():
            unsigned = _unsigned(amounts)
            amounts = pc.if_else((kinds == kind) & ~is_nothing, unsigned, amounts)
    is_paid_out = (kinds == _WIN) | (kinds == _REFUND)
    status = groups.first(rows.column("status"), from_the_end=True)
    cells = {
        "staked": groups.joined(amounts, PARTS, kinds == _STAKE),
        "paid": where(
            groups.count(is_paid_out) == 0, "0", groups.joined(amounts, PARTS, is_paid_out)
        ),
        "status": where(groups.count(kinds == _REFUND) > 0, "void", status),
    }
    return cells | (_balances_of(groups, rows) if rows.columns.keys() >= set(BALANCES) else {})


def _unsigned(amounts: Texts) -> Texts:
    return pc.replace_substring_regex(amounts, _MINUS, r"\1")


def _balances_of(groups: _Groups, rows: CellBatch) -> dict[str, Texts]:
    """Other games may come between a round's rows, so what each row moves is added up."""
    before, after = (rows.columns[column] for column in BALANCES)
    has_both = are_filled(before) & are_filled(after)
    are_its_own = groups.differ(before) | groups.differ(after)
    is_whole = groups.count(has_both) == groups.sizes
    # A single pair, on one row of several, may be that row's or the round's.
    is_one_pair = ~are_its_own & (is_whole | (groups.count(has_both) == 0))
    cells = {}
    for column in BALANCES:
        texts = rows.columns[column]
        known = pc.if_else(are_its_own, groups.joined(texts, PARTS, has_both), groups.first(texts))
        cells[column] = where(~(is_whole | is_one_pair), "", known)
    return cells


def _without_overlap(rows: CellBatch, account: Account) -> tuple[CellBatch, Integers]:
    """The rows that no earlier file or sheet had, and the file or sheet of each."""
    tables = tables_of(rows.files, rows.lines)
    if not tables.any():
        return rows, tables
    cells = {
        column: _plainly(texts)
        for column, texts in rows.columns.items()
        if column not in READERS_OWN
    }
    cells["round_id"] = trimmed(rows.columns["round_id"])
    if "time" in cells:
        times = Times.of(rows.columns["time"]).day_first
        as_numbers = pa.array(times).cast(pa.large_string())
        cells["time"] = pc.if_else(times == NO_TIME, cells["time"], as_numbers)
    whole = pc.binary_join_element_wise(*cells.values(), scalar(PARTS))
    _, codes = distinct(whole)
    _, firsts = np.unique(codes, return_index=True)
    is_new = tables == tables[firsts[codes]]
    if shared := int((~is_new).sum()):
        account.note(f"The files overlap: {counted(shared, 'row')} came again, and counted once.")
    return rows[np.flatnonzero(is_new)], tables[is_new]
