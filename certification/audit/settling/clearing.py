"""Rows that a family's kernel settles in bulk, and finds right.

The kernel can only clear a row. Whatever cannot be read in bulk, or is illegal or wrongly paid,
goes to the engine, and so a finding never rests on the kernel.
"""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from certification.audit.settling.audited_rounds import AuditedRounds
from certification.audit.settling.column_money import judged_money, money_columns
from certification.audit.settling.column_reader import ColumnReader
from certification.audit.settling.exercised import traced_names
from certification.audit.settling.possible import (
    are_within_limits,
    have_possible_cards,
    show_their_cards,
)
from certification.audit.settling.row_reader import says_yes
from certification.audit.settling.settler import is_void
from certification.audit.settling.signatures import RulesBySignature
from certification.core.family import layout_of, settling_of
from certification.core.interface.recording import Signature
from certification.core.interface.rounds import NO_AMOUNT, OUTCOME, UNNAMED, Flags, Names
from certification.ingest.cell_batch import CellBatch, scalar
from certification.ingest.column_values import looked_up
from certification.ingest.columns import FORCED, METER, PARTS, UNITS
from certification.ingest.currencies import Currencies, MixedCurrenciesError
from certification.ingest.mapping import Mapping
from certification.ingest.rows import Row
from certification.ingest.values import Reader
from game.families import engine_for
from specs.model import Currency, Spec
from specs.settings import in_currency


class Clearer:
    """For a spec in one of its currencies. It holds tables that take a while to fill."""

    def __init__(self, spec: Spec, currency: Currency) -> None:
        self._currency, self._currencies = currency, Currencies(spec)
        self._other_currency = [] if currency == spec.currency else [currency.code]
        self._rules = RulesBySignature(traced_names(spec))
        spec = in_currency(spec, currency.code)
        self._layout, self._settling = layout_of(spec), settling_of(spec)
        self._engine = engine_for(spec)

    def clear(
        self, batch: CellBatch, mapping: Mapping, rules_of: Callable[[Row], set[str]]
    ) -> AuditedRounds:
        """The rounds that are right, with all that the engine would give and their `place` here.

        `rules_of` has the engine play a row, and gives the rules that it exercised.
        """
        layout = self._layout
        rounds = self._possible_rounds(batch, mapping)
        settled = self._settling.settle(rounds)
        staked_minor = sum(rounds.stakes_by_wager(layout).values())
        is_right = settled.is_settled & show_their_cards(layout, rounds, settled.folded)
        # What looks like a fold may be a void that came before that choice.
        is_right &= ~(settled.folded & rounds.void)
        for each in layout.reported:
            recorded = rounds.column(_reported(each.column))
            is_right &= (recorded == NO_AMOUNT) | (recorded == settled.reported[each.column])
        has_bonus_wallet = self._engine.has_bonus_wallet
        money_is_right, money = judged_money(
            rounds, settled, staked_minor, mapping, has_bonus_wallet
        )
        is_right &= money_is_right

        count = len(rounds)
        always, never = np.ones(count, np.bool_), np.zeros(count, np.bool_)
        code = 0 if self._other_currency else UNNAMED
        columns = {
            "staked_minor": staked_minor,
            "due_minor": settled.due_minor,
            "currency": Names(np.full(count, code, np.int32), self._other_currency),
            **money,
            **dict.fromkeys(("readable", "dealt", "played"), always),
            **dict.fromkeys(("faulty", "award_unchecked"), never),
            **dict.fromkeys(("meter_slack_minor", "award_minor"), np.zeros(count, np.int64)),
            **{OUTCOME + name: values for name, values in settled.outcomes.items()},
        }
        rounds = rounds.having(columns)[is_right]
        signatures = [
            Signature([trait[is_right] for trait in traits], rules)
            for traits, rules in settled.signatures
        ]
        exercised = self._rules.exercised(
            signatures, rounds.void, lambda some: map(rules_of, batch[rounds.place[some]].rows())
        )
        return rounds.having({"exercised": exercised})

    def _possible_rounds(self, batch: CellBatch, mapping: Mapping) -> AuditedRounds:
        layout = self._layout
        cells = ColumnReader(batch, Reader(mapping, self._currency), self._currencies)
        void = cells.each("status", lambda text: is_void(text, mapping)).astype(np.bool_)
        meter_minor = cells.amounts(METER, NO_AMOUNT, round_down=True)
        if self._engine.meter_floor_minor is None:
            meter_minor[:] = NO_AMOUNT
        columns = {
            "place": np.arange(len(batch)),
            "void": void,
            "forced": cells.each(FORCED, lambda text: says_yes(FORCED, text)).astype(np.bool_),
            "meter_minor": meter_minor,
            **money_columns(cells),
            **cells.layout_columns(layout, void),
        }
        for each in layout.reported:
            # A void's results are not judged.
            columns[_reported(each.column)] = np.where(void, NO_AMOUNT, cells.reported(each))
        rounds = AuditedRounds.of(columns)
        are_possible = are_within_limits(layout, rounds) & have_possible_cards(layout, rounds)
        return rounds[cells.are_read & are_possible & self._are_in_the_currency(batch)]

    def _are_in_the_currency(self, batch: CellBatch) -> Flags:
        """By the currency column and the headers. An amount's own mark is judged as it is read."""

        def is_in_it(marks: str) -> bool:
            try:
                return self._currencies.shown_by(tuple(marks.split(PARTS))) == self._currency
            except MixedCurrenciesError:
                return False

        # The sheets of one workbook share a batch, and their headers may differ.
        columns = batch.column("currency"), batch.column(UNITS)
        marks = pc.binary_join_element_wise(*columns, scalar(PARTS))
        return looked_up(marks, is_in_it).astype(np.bool_)


def _reported(column: str) -> str:
    return f"reported {column}"
