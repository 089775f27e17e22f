"""A fair round of a table game, for the fairness tests: the deal, and each later card."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from certification.core.interface.layout import Layout
from certification.core.interface.odds import Draw, NullModel
from certification.core.interface.rounds import NO_CARD, Integers, Rounds
from certification.core.interface.side_bet_odds import sizes_of_side_bets
from certification.core.interface.solve_options import SolveOptions
from certification.core.wording import listed
from certification.families.table.first_cards import deal_classes
from certification.families.table.later_stages import LaterStages
from certification.families.table.layout import COLUMN_OF_HOLDER, layout
from certification.families.table.recording import ended_early
from certification.families.table.turns import Turns
from certification.families.table.unseen import FaceDown, packets, sure_to_turn
from specs.families.table.rules import TableRules
from specs.model import Spec

_SIDE_BETS_TOLD_APART = 3


def null_model(spec: Spec, options: SolveOptions) -> NullModel:
    rules, laid_out = TableRules.of(spec), layout(spec)
    later = LaterStages(rules, laid_out, options)
    unknown = [bet.text for bet in rules.side_bets if not later.counts_in_the_result(bet)]
    deals = deal_classes(rules.player_hand.ranking, len(laid_out.first_places))
    return NullModel(
        layout=laid_out,
        deals=deals,
        stages=later.of,
        turns=Turns(rules, laid_out).of,
        unseen=FaceDown(rules, laid_out, deals, later).of,
        draws=partial(_draws, rules, laid_out),
        strata=partial(sizes_of_side_bets, laid_out),
        strata_as_played=partial(_strata_as_played, laid_out),
        stake="ante",
        folded=ended_early,
        aside=f"without what {listed(unknown)} paid" if unknown else "",
        ordered_columns=list(_turned_in_parts(rules)),
    )


def _side_bets_placed(laid_out: Layout, rounds: Rounds) -> Integers:
    """A bit for each."""
    placed = np.zeros(len(rounds), np.int64)
    for bet in laid_out.wagers_of("side")[:_SIDE_BETS_TOLD_APART]:
        placed = 2 * placed + (rounds.stakes(bet.column) > 0)
    return placed


def _strata_as_played(laid_out: Layout, rounds: Rounds) -> Integers:
    main = [rounds.stakes(x.column) for x in laid_out.wagers_of("ante", "matching", "raise")]
    antes = np.sum(main, axis=0) // rounds.stakes(laid_out.ante.column).clip(1)
    play = 2 * antes + rounds.outcome("folded")
    return np.asarray((play << _SIDE_BETS_TOLD_APART) + _side_bets_placed(laid_out, rounds))


def _turned_in_parts(rules: TableRules) -> Iterator[str]:
    """The columns of which some decision sees some cards, and not all."""
    for holder, places in rules.places.items():
        if any(0 < len(set(places) & set(each.seen)) < len(places) for each in rules.decisions):
            yield COLUMN_OF_HOLDER[holder]


def _draws(rules: TableRules, laid_out: Layout, rounds: Rounds) -> Iterator[Draw]:
    """Each packet, in the rounds where it was sure to be turned.

    Whether it is recorded in other rounds may depend on what it held. So may a gap in those
    rounds, as when an export drops the board of a folded hand, and it is then not tested.
    """
    gone, deal = list(laid_out.first_places), rounds.deal(laid_out)
    for holder, places, decision in packets(rules, laid_out):
        rows = np.flatnonzero(sure_to_turn(rules, rounds, [*gone, *places], decision))
        cards = deal[rows]
        if (cards[:, [*gone, *places]] != NO_CARD).all():
            name = "deal.later" if holder == "player" else holder
            yield Draw(name, rows, cards[:, gone], cards[:, places])
        gone += places
