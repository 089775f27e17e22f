"""The columns of an audit as `Rounds`."""

from typing import Any

import numpy as np

from certification.family import layout_of
from certification.histories.round_columns import Coded, Ragged, RoundColumns
from certification.rounds import (
    BY,
    CARDS,
    NO_CARD,
    OUTCOME,
    STAKE,
    Names,
    Repeated,
    Rounds,
    TimeDoubt,
)
from specs.model import Spec


def as_rounds(spec: Spec, old: RoundColumns[Any] | Rounds) -> Rounds:
    if isinstance(old, Rounds):
        return old
    own, layout = old.own, layout_of(spec)
    shared = "file line id_order time instant minute_of_day player currency staked_minor paid_minor"
    shared += " due_minor void forced readable faulty dealt played"
    columns = {name: getattr(old, name) for name in shared.split()}
    columns |= {BY + name: column for name, column in old.by.columns.items()}
    if hasattr(own, "finals"):
        columns |= {STAKE + "price": own.price_minor, STAKE + "coins": own.coins}
        columns |= {STAKE + "hands": own.hands, CARDS + "dealt": own.dealt}
        columns |= {CARDS + "final": own.finals, CARDS + "doubles": own.doubles}
        columns[CARDS + "held"] = np.where(own.held, own.dealt, np.int8(NO_CARD))
        outcomes = "win_minor meter_minor at_stake_minor"
    elif hasattr(own, "wild_5_minor"):
        for name in ("ante", "wild_5", "wild_7", "play"):
            columns[STAKE + name] = getattr(own, f"{name}_minor")
        columns |= {CARDS + "player_cards": own.player, CARDS + "dealer_cards": own.dealer}
        columns[CARDS + "community"] = own.community
        is_discard = own.player == own.discard[:, None]
        columns[CARDS + "discard"] = np.where(is_discard, own.player, np.int8(NO_CARD))
        columns[OUTCOME + "result"] = (own.result + 1) % 4
        outcomes = "wild_5_back_minor wild_7_back_minor wild_7_paid_minor"
    else:
        for at, wager in enumerate(x for x in layout.wagers if x.column):
            columns[STAKE + wager.column] = own.stakes_minor[:, at]
        for holder in layout.holders:
            columns[CARDS + holder.column] = own.cards[:, list(holder.places)]
        outcomes = "last_decision folded"
    columns |= {OUTCOME + name: getattr(own, name) for name in outcomes.split()}
    for name, column in columns.items():
        if isinstance(column, Coded):
            columns[name] = Names(column.codes, column.names)
        elif isinstance(column, Ragged):
            columns[name] = Repeated(column.counts, column.values)
    if (doubt := old.time_doubt) is None:
        return Rounds.of(columns)
    return Rounds(Rounds.of(columns).batch, TimeDoubt(doubt.cause, doubt.remedy))
