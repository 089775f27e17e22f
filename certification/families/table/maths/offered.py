"""The bets that a table game's spec allows, for judging totals."""

from dataclasses import replace
from functools import partial

import numpy as np

from certification.analysis.maths.offered import BetOutcomes, at_any_stake
from certification.core.interface.analysis import Analysis, OfferedWager
from certification.families.table.maths.cases import CountedCases
from certification.families.table.maths.main_game import MainGame, depends_on_play
from certification.families.table.maths.side_bets import side_bet_cases
from specs.families.table.rules import MAIN


def offered_wager(
    analysis: Analysis, game: MainGame, wager: str, cases: CountedCases
) -> OfferedWager:
    rules = game.rules
    offered = partial(at_any_stake, analysis, wager, partial(_outcomes, cases))
    if wager == MAIN:
        antes = np.sum(list(game.kernel.antes.values()), axis=0)
        return offered((int(antes.min()), int(antes.max())), has_choices=bool(rules.decisions))
    if not depends_on_play(rules, rules.wagers[wager]):
        return offered()
    bet = replace(rules.wagers[wager], stands_on_fold=True)
    standing = side_bet_cases(MainGame(replace(rules, wagers=rules.wagers | {wager: bet})), bet)
    # If best play never folds a hand that wins this bet, nobody who placed it would.
    has_choices = standing.rtp != cases.rtp
    return offered(has_choices=has_choices, never_folded_at=partial(_outcomes, standing))


def _outcomes(cases: CountedCases, stake_minor: int) -> BetOutcomes:
    money = cases.at(stake_minor)
    amounts, kinds = np.unique([money.staked, money.returned], axis=1, return_inverse=True)
    chances = np.bincount(kinds.ravel(), cases.counts / cases.total).astype(np.float64)
    return BetOutcomes(chances, *amounts.astype(np.float64))
