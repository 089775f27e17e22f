"""Rounds put together from a row for each movement of money, which may be in any of the files."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from certification.core.account import Account, Lines
from certification.core.interface.rounds import Flags, Integers
from certification.core.scratch import Scratch
from certification.core.wording import counted
from certification.ingest.cell_batch import (
    CellBatch,
    Texts,
    are_filled,
    distinct,
    flags,
    scalar,
    texts_of,
    trimmed,
    where,
)
from certification.ingest.columns import BALANCES, DOUBT, FREE_BET, PARTS, Columns
from certification.ingest.mapping import Mapping
from certification.ingest.merging import AMOUNT, ID, KIND, Groups, plainly
from certification.ingest.rows import UNUSED
from certification.ingest.transaction_store import Together, TransactionStore, likeness_of
from certification.ingest.values import YES

_STAKE, _WIN, _REFUND, _UNKNOWN = range(4)
_MINUS = "(^|[^eE])[-()\u2212]"
"""The sign of a negative amount. That of an exponent, as in 1E-01, is left alone."""
_ADVICE_ON_IDS = (
    '. Under "transactions" in the mapping file, give as "id" the header of each transaction\'s'
    ' own id, or "" if there is none'
)


class Ledger:
    """It takes all the rows, and then gives their rounds in the order of their first rows."""

    def __init__(self, mapping: Mapping, columns: Columns, scratch: Scratch) -> None:
        shape = mapping.transactions
        assert shape
        self._columns, self.store = columns, TransactionStore(scratch)
        self._kind_of = {word: kind for kind, known in enumerate(shape.words()) for word in known}
        self._from_the_stake = [
            x for x in columns.own_amounts if mapping.columns.get(x) == shape.amount
        ]
        self._advice_on_ids = _ADVICE_ON_IDS if shape.id is None else ""
        self._is_damaged = False
        self._always_negative = {_WIN, _REFUND}
        """Books that are kept from the operator's side show all that is paid out as negative."""
        self.rows_merged = 0

    def add(self, rows: CellBatch) -> None:
        kinds, amounts = self._kinds_of(rows), rows.columns[AMOUNT]
        self._is_damaged |= bool(_are_damaged(rows, kinds).any())
        for kind in list(self._always_negative):
            own = amounts.filter(kinds == kind)
            if not (flags(pc.match_substring_regex(own, _MINUS)) | _are_nothing(own)).all():
                self._always_negative.remove(kind)
        self.store.add(rows)

    def rounds(self, account: Account) -> Iterator[CellBatch]:
        copies, of_no_round, self.rows_merged = 0, Lines(), 0
        for together in self.store.rounds():
            rows, firsts, tables = together
            kinds, is_new = self._kinds_of(rows), ~_are_copies(together)
            copies += int((~is_new).sum())
            is_first = (np.diff(firsts, prepend=-1) != 0) | ~are_filled(rows.columns["round_id"])
            numbers = np.cumsum(is_first)
            # The mapping file has said which types belong to rounds, and a deposit is of none.
            shows_a_round = (kinds != _UNKNOWN) | are_filled(rows.column(self._columns.cards[0]))
            shows_a_round |= _are_damaged(rows, kinds)
            belongs = np.isin(numbers, numbers[shows_a_round & is_new])
            for line in rows.lines[is_new & ~belongs].tolist():
                of_no_round.add(line)
            order = np.flatnonzero(is_new & belongs)
            order = order[np.lexsort((kinds[order], numbers[order]))]
            self.rows_merged += len(rows)
            if len(order):
                yield self._merged(rows[order], numbers[order], kinds[order], tables[order])
        if copies:
            account.note(
                f"The files overlap: {counted(copies, 'row')} came again, and counted once."
            )
        if of_no_round.count:
            account.note(
                f"Left out {counted(of_no_round.count, 'row')} of no round: {of_no_round}."
            )

    def _kinds_of(self, rows: CellBatch) -> Integers:
        words, of_row = distinct(rows.columns[KIND])
        plain = pc.utf8_lower(trimmed(words)).to_pylist()
        return np.array([self._kind_of.get(word, _UNKNOWN) for word in plain])[of_row]

    def _merged(
        self, rows: CellBatch, numbers: Integers, kinds: Integers, tables: Integers
    ) -> CellBatch:
        groups = Groups(rows, np.diff(numbers, prepend=-1) != 0)
        cells = self._money_of(groups, rows, kinds)
        if (is_unknown := kinds == _UNKNOWN).any():
            words, of_round = distinct(groups.first(where(~is_unknown, "", rows.columns[KIND])))
            problems = [
                f'{word.strip().lower()[:30]!r} is not among the words under "transactions"'
                for word in words.to_pylist()
            ]
            groups.object(groups.count(is_unknown) > 0, texts_of(problems).take(of_round))
        self._require_stakes(groups, rows, kinds)
        doubts = self._doubts_of(groups, rows, kinds, tables)
        cells |= {DOUBT: doubts} if are_filled(doubts).any() else {}
        cells |= {column: _unsigned(cells["staked"]) for column in self._from_the_stake}
        for column in rows.columns:
            if column not in (*cells, *BALANCES, KIND, AMOUNT, ID) and not column.startswith(
                UNUSED
            ):
                cells[column] = groups.agreed(column)
        return groups.rounds(cells)

    def _require_stakes(self, groups: Groups, rows: CellBatch, kinds: Integers) -> None:
        """A free bet debits nothing, so it needs no such row if other columns give its worth."""
        problem = "it has no row for its stake"
        lacks_one = groups.count(kinds == _STAKE) == 0
        words, of_round = distinct(groups.first(rows.column(FREE_BET)))
        is_free = np.array([x.strip().lower() in YES for x in words.to_pylist()])[of_round]
        groups.object(lacks_one & ~is_free, problem)
        if self._from_the_stake:
            problem += f", and only that gives the {self._from_the_stake[0]} of this free bet"
            groups.object(lacks_one, problem)

    def _doubts_of(
        self, groups: Groups, rows: CellBatch, kinds: Integers, tables: Integers
    ) -> Texts:
        doubts = groups.first(rows.column(DOUBT))
        if self._is_damaged:
            doubt = "it has no row for a win or a refund, which may be one that cannot be read"
            doubts = where(groups.count(kinds != _STAKE) == 0, doubt, doubts)
        doubt = "two exports have a row of one kind for it, which may be one transaction"
        doubt += self._advice_on_ids
        lacks_its_own_id = _lack_their_own_ids(rows)
        for kind in (_STAKE, _WIN, _REFUND):
            may_be_one = groups.count(lacks_its_own_id & (kinds == kind)) > 0
            doubts = where(groups.spread(tables, kinds == kind) & may_be_one, doubt, doubts)
        return doubts

    def _money_of(self, groups: Groups, rows: CellBatch, kinds: Integers) -> dict[str, Texts]:
        amounts = where(~are_filled(rows.columns[AMOUNT]), "a blank", rows.columns[AMOUNT])
        if (is_turned := np.isin(kinds, list(self._always_negative))).any():
            amounts = pc.if_else(is_turned & ~_are_nothing(amounts), _unsigned(amounts), amounts)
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


def _are_damaged(rows: CellBatch, kinds: Integers) -> Flags:
    has_no_id = ~are_filled(rows.columns["round_id"])
    is_damaged: Flags = are_filled(rows.problems) | (has_no_id & (kinds != _UNKNOWN))
    return is_damaged


def _are_nothing(amounts: Texts) -> Flags:
    return ~flags(pc.match_substring_regex(amounts, "[1-9]"))


def _are_copies(together: Together) -> Flags:
    """Of a row that an earlier file or sheet had. Only a round that is in several can have any."""
    rows, firsts, tables = together
    is_a_copy = np.zeros(len(rows), np.bool_)
    in_several = firsts[1:][(np.diff(firsts) == 0) & (np.diff(tables) != 0)]
    if len(places := np.flatnonzero(np.isin(firsts, in_several))):
        rows = rows[places]
        _, codes = distinct(likeness_of(rows))
        # Two alike in one table are two transactions, and need two in an earlier one to be copies.
        turns = _turns_among_equals(codes.astype(np.int64) * (tables.max() + 1) + tables[places])
        _, earliest, of_row = np.unique(
            turns * len(rows) + codes, return_index=True, return_inverse=True
        )
        originals = earliest[of_row]
        is_alike = originals != np.arange(len(rows))
        for column, texts in rows.columns.items():
            if column.startswith(UNUSED):  # Any of them may hold the ids of the transactions.
                own = plainly(texts)
                other = own.take(originals)
                is_alike &= flags(pc.equal(own, other)) | ~are_filled(own) | ~are_filled(other)
        is_a_copy[places] = is_alike
    return is_a_copy


def _turns_among_equals(numbers: Integers) -> Integers:
    """For each, how many before it are the same."""
    order = np.argsort(numbers, kind="stable")
    turns = np.empty(len(numbers), np.int64)
    turns[order] = np.arange(len(numbers)) - np.searchsorted(numbers[order], numbers[order])
    return turns


def _lack_their_own_ids(rows: CellBatch) -> Flags:
    if ID not in rows.columns:
        return np.ones(len(rows), np.bool_)
    ids = trimmed(rows.columns["round_id"]), plainly(rows.columns[ID])
    _, codes = distinct(pc.binary_join_element_wise(*ids, scalar(PARTS)))
    lack: Flags = (np.bincount(codes)[codes] > 1) | ~are_filled(rows.columns[ID])
    return lack


def _unsigned(amounts: Texts) -> Texts:
    return pc.replace_substring_regex(amounts, _MINUS, r"\1")


def _balances_of(groups: Groups, rows: CellBatch) -> dict[str, Texts]:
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
