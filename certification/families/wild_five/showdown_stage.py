"""The stage that decides a round of Wild Five, given the player's cards and choices."""

import numpy as np

from certification.analysis.maths.boards import BIT_OF_CARD
from certification.analysis.maths.max_payout import cut_from
from certification.analysis.maths.strength import strengths
from certification.audit.fairness.hand_classes import in_class_order
from certification.core.interface.odds import Array, Covariate, Money, Outcomes, OutcomeSet, Stage
from certification.core.interface.rounds import NO_CARD, Rounds
from certification.families.wild_five.layout import FOLD, RESULTS
from certification.families.wild_five.maths.main_game import Showdowns
from certification.families.wild_five.maths.showdowns import OPTIONS, SHOWDOWNS, net_antes, scale_of
from certification.families.wild_five.maths.side_bets import lines_of
from specs.families.wild_five.rules import WildFiveRules


def boards_of(*groups: Array) -> Array:
    """Of all the cards in each row of these groups."""
    boards = np.zeros(len(groups[0]), np.int64)
    for group in groups:
        for cards in group.T:
            boards |= BIT_OF_CARD[cards]
    return boards


def discards_of(rounds: Rounds) -> Array:
    """The player's, or `NO_CARD`."""
    return np.asarray(rounds.cards("discard").T.max(axis=0))


def plays_in_antes(rounds: Rounds) -> Array:
    return np.asarray(rounds.stakes("play") // rounds.stakes("ante").clip(1))


class ShowdownOdds:
    """A fold is one more ending, after the showdown's own."""

    def __init__(self, rules: WildFiveRules, showdowns: Showdowns) -> None:
        self._rules, scale, bonus = rules, scale_of(rules), rules.pay_tables["bonus"]
        self._counts = showdowns.counts(rules, scale).reshape(-1, len(scale.to_endings))
        endings = scale.endings
        self._to_endings = np.pad(scale.to_endings, ((0, 0), (0, 2))) / SHOWDOWNS
        self._nets = np.zeros((rules.play_multiple_max + 1, len(endings) + 1, 3))
        self._nets[0] = -1, 0, -1
        for size in rules.play_multiples:
            self._nets[size, :-1] = [net_antes(rules, ending, size) for ending in endings]

        self._ending_of = np.full((len(RESULTS), len(bonus) + 1, 2), len(endings))
        """By result, Bonus line, and whether the dealer qualifies."""
        lines = []
        for place, (result, qualified, line) in enumerate(endings):
            at = slice(None) if result != "win" else len(bonus) if line is None else line
            self._ending_of[RESULTS.index(result), at, int(qualified)] = place
            lines.append(("other_win" if line is None else bonus[line].id) * (result == "win"))
        results = np.array([*(ending.result for ending in endings), "fold"])
        played, on_a_line = results != "fold", np.array([*(x.line is not None for x in endings), 0])
        qualifies = np.array([*(ending.qualified for ending in endings), False])
        events = [
            OutcomeSet("players won {} showdowns", results == "win", played),
            OutcomeSet("the Bonus paid in {} showdowns", on_a_line > 0, played),
            OutcomeSet("the dealer qualified in {} won showdowns", qualifies, results == "win"),
        ]
        self._outcomes = Outcomes("dealer.showdowns", "rounds", [*lines, ""], events)

    def stage(self, rounds: Rounds) -> Stage:
        player, discard = rounds.cards("player_cards"), discards_of(rounds)
        rows, multiples = np.arange(len(rounds)), plays_in_antes(rounds)
        classes, cards = in_class_order(player, 1)
        options = (cards == discard[:, None]) @ np.arange(1, 6)
        counts = np.take(self._counts, classes * OPTIONS + options, axis=0)
        chances = counts.astype(np.float64) @ self._to_endings
        chances[:, -2] = 1 - chances @ np.ones(chances.shape[1])
        chances[chances < 0.5 / SHOWDOWNS] = 0
        chances[rounds.outcome("result") == FOLD] = np.eye(chances.shape[1])[-1]

        staked = rounds.staked_minor - rounds.stakes("wild_7")
        amounts = self._amounts(rounds, multiples, staked)
        boards, drew = boards_of(player), discard != NO_CARD
        boards[drew] ^= BIT_OF_CARD[discard[drew]] | boards_of(rounds.cards("community")[drew])
        lines = lines_of(strengths(boards), self._rules.pay_tables["bonus"])
        unqualified, qualified = self._ending_of[rounds.outcome("result"), lines].T
        # What the rules pay shows whether the dealer qualified, wherever that makes a difference.
        due: Array = rounds.due_minor - rounds.outcome("wild_7_paid_minor")
        ended = unqualified + (qualified - unqualified) * (amounts[rows, qualified] == due)
        covariates = [
            Covariate("play", "the Play, in antes,", multiples),
            Covariate("discard", "the number of cards discarded", drew.astype(np.int8)),
        ]
        money = Money(amounts, staked, rounds.paid_minor - rounds.outcome("wild_7_paid_minor"))
        return Stage(self._outcomes, rows, chances, ended, covariates=covariates, money=money)

    def _amounts(self, rounds: Rounds, multiples: Array, staked: Array) -> Array:
        """By round and ending. Wild 5 is settled by now, and the cap cuts Wild 7 first."""
        rules, antes = self._rules, rounds.stakes("ante")
        wild_5_net = rounds.outcome("wild_5_back_minor") - rounds.stakes("wild_5")
        amounts = np.take(self._nets.sum(axis=2), multiples, axis=0)
        amounts *= antes[:, None]
        amounts += (staked + wild_5_net)[:, None]
        if rules.max_payout != "none":
            most = self._nets.clip(0).sum(axis=2).max(axis=1)[multiples] * antes
            rows = np.flatnonzero(most + wild_5_net.clip(0) > rules.max_payout_minor)
            main = self._nets[multiples[rows]] * antes[rows, None, None]
            wild_5 = np.broadcast_to(wild_5_net[rows, None], main.shape[:2])
            nets = [*np.moveaxis(main, 2, 0), wild_5]
            amounts[rows] -= cut_from(nets, rules.max_payout, rules.max_payout_minor)
        return np.asarray(amounts)
