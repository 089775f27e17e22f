"""Recorded video poker rounds settled in bulk, by a kernel written apart from the engine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from certification.core.interface.layout import STAKES_BACK
from certification.core.interface.recording import Settled, Signature
from certification.core.interface.rounds import NO_CARD, Flags, Integers, Repeated, Rounds, Small
from certification.families.video_poker.maths.kernel import (
    Bytes,
    Choices,
    DealtCards,
    Kernel,
    Settlement,
    Stakes,
)
from game.cards import ACE, JOKER, STANDARD_DECK
from rng.compiled import compiled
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
        held, hands = _as_bits(rounds.cards("held")), _as_bits(finals.values)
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
        each_minor = stakes.price_minor * stakes.coins
        if self._every_line_covers_the_stake:
            back_minor = _hands_won(settled.lines, stakes.hands, len(self._rules.pay_table))
            back_minor *= each_minor
        else:
            wins_minor = self._kernel.fixed_wins_minor(settled.lines, stakes)
            by_hand = np.minimum(wins_minor, np.repeat(each_minor, stakes.hands))
            back_minor = np.add.reduceat(by_hand, np.cumsum(stakes.hands) - stakes.hands)
        return np.asarray(np.minimum(back_minor, settled.returned_minor))

    def _traits_of_the_bet(self, rounds: Rounds, held: Integers) -> list[NDArray[Any]]:
        return [np.bitwise_count(held), rounds.stakes("hands") > 1, rounds.stakes("price")]

    def _traits_of_hands(
        self, rounds: Rounds, hands: Repeated, settled: Settlement
    ) -> list[NDArray[Any]]:
        lines = settled.lines
        traits = [
            *_kinds_of_hands(
                lines, *hands, len(self._rules.pay_table), self._wilds, self._is_a_run
            ),
            settled.win_minor > 0,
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
            doubles.any((np.minimum(up, picked) == 2) | (np.maximum(up, picked) == ACE)),
            is_won & (doubles.counts >= double.count_max),
            settled.returned_minor * double.multiplier > double.win_max_minor,
        ]


@compiled
def _as_bits(cards: Small) -> Integers:
    bits = np.empty(len(cards), np.int64)
    for row in range(len(cards)):
        present = 0
        for place in range(cards.shape[1]):
            present |= (cards[row, place] != NO_CARD) << (cards[row, place] & 63)
        bits[row] = present
    return bits


@compiled
def _hands_won(lines: Bytes, counts: Integers, line_count: int) -> Integers:
    won, first = np.zeros(len(counts), np.int64), 0
    for row in range(len(counts)):
        for hand in range(first, first + counts[row]):
            won[row] += lines[hand] < line_count
        first += counts[row]
    return won


@compiled
def _kinds_of_hands(
    lines: Bytes, counts: Integers, hands: Integers, line_count: int, wilds: int, is_a_run: Flags
) -> tuple[Integers, Flags, Flags]:
    """By round: a bit for each line hit, whether a wild card won, and whether a run had an ace."""
    hit, first = np.zeros(len(counts), np.int64), 0
    won_with_a_wild, ran_to_an_ace = np.zeros((2, len(counts)), np.bool_)
    for row in range(len(counts)):
        for hand in range(first, first + counts[row]):
            hit[row] |= 1 << lines[hand]
            won_with_a_wild[row] |= (lines[hand] < line_count) & (hands[hand] & wilds != 0)
            ran_to_an_ace[row] |= is_a_run[lines[hand]] & (hands[hand] & _ACES != 0)
        first += counts[row]
    return hit, won_with_a_wild, ran_to_an_ace
