"""Recorded video poker rounds settled in bulk, by a kernel written apart from the engine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from certification.core.interface.layout import STAKES_BACK
from certification.core.interface.recording import Settled, Signature, cards_present
from certification.core.interface.rounds import Integers, Repeated, Rounds
from certification.families.video_poker.maths.kernel import (
    Choices,
    DealtCards,
    Kernel,
    Settlement,
    Stakes,
)
from game.cards import ACE, JOKER, STANDARD_DECK
from specs.families.video_poker.rules import VideoPokerRules
from specs.model import Spec
from specs.pays import exact_pay

_ACES = sum(1 << card for card in STANDARD_DECK if card.rank == ACE)


class Settling:
    def __init__(self, spec: Spec) -> None:
        self._rules = rules = VideoPokerRules.of(spec)
        self._kernel = Kernel(rules)
        wilds = [JOKER, *(x for x in STANDARD_DECK if x.name[0] == rules.deck.wild_rank)]
        self._wilds = sum(1 << card for card in wilds)
        categories = [line.when.category or "" for line in rules.pay_table]
        self._is_a_run = np.array(["straight" in category for category in [*categories, ""]])
        pays = [exact_pay(x.pay, coins) for x in rules.pay_table for coins in rules.coin_counts]
        self._every_line_covers_the_stake = min(pays) >= 1

    def settle(self, rounds: Rounds) -> Settled:
        finals, doubles = rounds.repeated_cards("final"), rounds.repeated_cards("doubles")
        held, hands = cards_present(rounds.cards("held")), cards_present(finals.values)
        floor_minor = self._rules.jackpot.floor_minor if self._rules.jackpot else 0
        meter_minor = np.full(len(rounds), floor_minor)
        if rounds.has("meter_minor"):
            meter_minor = np.maximum(meter_minor, rounds.meter_minor)
        up, picked = (np.array(cards, np.uint8) for cards in doubles.values.T)
        stakes = Stakes(
            rounds.stakes("price"), rounds.stakes("hands"), meter_minor, rounds.stakes("coins")
        )
        settled = self._kernel.settle(
            DealtCards(hands & ~np.repeat(held, finals.counts), up, picked),
            Choices(held, doubles.counts),
            stakes,
        )
        return Settled(
            is_settled=(settled.doubles == doubles.counts) & (settled.award_minor == 0),
            folded=np.zeros(len(rounds), np.bool_),
            due_minor=settled.returned_minor,
            outcomes={
                "win_minor": settled.win_minor,
                "meter_minor": meter_minor,
                "at_stake_minor": Repeated(settled.doubles, settled.at_stake_minor),
            },
            reported={
                "win": settled.win_minor,
                STAKES_BACK: self._stakes_back_minor(stakes, settled),
            },
            signatures=[
                Signature(self._traits_of_doubles(doubles, settled), ("double.", "stakes.locked")),
                Signature(self._traits_of_the_bet(rounds, held), ("stakes.", "hold.", "draw.")),
                Signature(self._traits_of_hands(rounds, Repeated(finals.counts, hands), settled)),
            ],
        )

    def _stakes_back_minor(self, stakes: Stakes, settled: Settlement) -> Integers:
        """A hand's win holds its stake, and a lost double takes that too."""
        each_minor, firsts = (
            stakes.price_minor * stakes.coins,
            np.cumsum(stakes.hands) - stakes.hands,
        )
        if self._every_line_covers_the_stake:
            is_won = settled.lines < len(self._rules.pay_table)
            back_minor = np.add.reduceat(is_won, firsts, dtype=np.int64) * each_minor
        else:
            wins_minor = self._kernel.fixed_wins_minor(settled.lines, stakes)
            by_hand = np.minimum(wins_minor, np.repeat(each_minor, stakes.hands))
            back_minor = np.add.reduceat(by_hand, firsts)
        return np.asarray(np.minimum(back_minor, settled.returned_minor))

    def _traits_of_the_bet(self, rounds: Rounds, held: Integers) -> list[NDArray[Any]]:
        return [np.bitwise_count(held), rounds.stakes("hands") > 1, rounds.stakes("price")]

    def _traits_of_hands(
        self, rounds: Rounds, hands: Repeated, settled: Settlement
    ) -> list[NDArray[Any]]:
        lines = settled.lines
        is_won = lines < len(self._rules.pay_table)
        traits = [
            np.bitwise_or.reduceat(np.int64(1) << lines, hands.starts),
            settled.win_minor > 0,
            hands.any(is_won & (hands.values & self._wilds != 0)),
            hands.any(self._is_a_run.take(lines) & (hands.values & _ACES != 0)),
        ]
        if not self._rules.has_whole_pays:  # Whether a win is rounded turns on the very stake.
            traits += [rounds.stakes("price"), rounds.stakes("coins")]
        return traits

    def _traits_of_doubles(self, doubles: Repeated, settled: Settlement) -> list[NDArray[Any]]:
        if (double := self._rules.double) is None:
            return []
        up, picked = doubles.values.T // 4 + 2
        is_won = settled.returned_minor > 0
        return [
            np.minimum(doubles.counts, 2),
            *(doubles.any(np.sign(picked - up) == sign) for sign in (-1, 0, 1)),
            doubles.any(np.isin(up, (2, ACE)) | np.isin(picked, (2, ACE))),
            is_won & (doubles.counts >= double.count_max),
            settled.returned_minor * double.multiplier > double.win_max_minor,
        ]
