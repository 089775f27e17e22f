"""Video poker rounds settled on arrays, wherever their cards and choices came from.

It takes them to be legal. A set of cards is one integer, with a bit for each card.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certification.analysis.maths.boards import Ints, suit_classes
from certification.analysis.maths.by_hand import MARKS, place_of, spread
from certification.analysis.maths.rounding import rounded_quotient
from certification.families.video_poker.maths import prizes
from certification.families.video_poker.maths.lines import lines_of
from rng.compiled import compiled
from specs.families.video_poker.rules import VideoPokerRules
from specs.pays import JACKPOT, column_of, exact_pay

Bytes = NDArray[np.uint8]


class DealtCards(NamedTuple):
    """Each runs through the first round's hands or doubles, then the second round's, and so on."""

    drawn: Ints
    """The new cards of each hand."""
    up_cards: Bytes
    picked_cards: Bytes


class Choices(NamedTuple):
    held: Ints
    doubles: Ints
    """How many the player would take. There are cards for each, whether or not it is offered."""


class Stakes(NamedTuple):
    price_minor: Ints
    """Of one coin."""
    hands: Ints
    meter_minor: Ints
    coins: Ints


class Settlement(NamedTuple):
    lines: Bytes
    """Each hand's place in the pay table, or the number of lines if it hits none."""
    award_minor: Ints
    win_minor: Ints
    """With the award, and before any double."""
    doubles: Ints
    """How many were offered and taken."""
    at_stake_minor: Ints
    """The win that each of those put at stake."""
    returned_minor: Ints


class Kernel:
    def __init__(self, rules: VideoPokerRules) -> None:
        self._rules = rules
        jokers = rules.deck.jokers
        conditions = tuple(line.when for line in rules.pay_table)
        by_class = lines_of(suit_classes(5, jokers).cards, rules.deck, conditions)
        self._line_of_hand = (spread(by_class << MARKS, jokers) >> MARKS).astype(np.uint8)
        # Each table is by coins and line, and gives the coins that are won.
        shape = rules.coins_max + 1, len(rules.pay_table) + 1
        self._is_jackpot = np.zeros(shape, np.bool_)
        self._numerators, self._denominators = np.zeros(shape, np.int64), np.ones(shape, np.int64)
        for coins in rules.coin_counts:
            for place, line in enumerate(rules.pay_table):
                won = exact_pay(line.pay, coins) * coins
                self._numerators[coins, place] = won.numerator
                self._denominators[coins, place] = won.denominator
                self._is_jackpot[coins, place] = column_of(line.pay, coins) == JACKPOT

    def settle(self, cards: DealtCards, choices: Choices, stakes: Stakes) -> Settlement:
        lines = _lines(choices.held, stakes.hands, cards.drawn, self._line_of_hand)
        coins_won, hits = _add_up(
            lines, stakes.hands, stakes.coins, self._numerators, self._is_jackpot
        )
        fixed_minor = coins_won * stakes.price_minor
        if len(lines) and self._denominators.max() > 1:  # Each hand's win is rounded by itself.
            first_hands = np.cumsum(stakes.hands) - stakes.hands
            fixed_minor = np.add.reduceat(self.fixed_wins_minor(lines, stakes), first_hands)
        award_minor = self._awards(hits, stakes)
        win_minor = fixed_minor + award_minor
        doubles = np.zeros_like(win_minor)
        at_stake_minor, returned_minor = win_minor[:0], win_minor
        if (double := self._rules.double) and len(cards.up_cards):
            tie = {"win": double.multiplier, "push": 1, "lose": 0}[double.tie]
            times = np.array([0, tie, double.multiplier])
            most_minor = double.win_max_minor // double.multiplier
            doubles, at_stake_minor, returned_minor = _double(
                win_minor, choices.doubles, cards, times, double.count_max, most_minor
            )
        return Settlement(lines, award_minor, win_minor, doubles, at_stake_minor, returned_minor)

    def fixed_wins_minor(self, lines: Bytes, stakes: Stakes) -> Ints:
        """Of each hand, without its share of a jackpot."""
        cells = np.repeat(stakes.coins, stakes.hands), lines
        exact = self._numerators[cells] * np.repeat(stakes.price_minor, stakes.hands)
        return rounded_quotient(exact, self._denominators[cells], self._rules.rounding)

    def _awards(self, hits: NDArray[np.bool_], stakes: Stakes) -> Ints:
        """In Python's own integers, since a meter times a stake can pass 64 bits."""
        awards = np.zeros(len(hits), np.int64)
        known: dict[tuple[int, int, int], int] = {}
        for row in np.flatnonzero(hits):
            hand_stake_minor = int(stakes.price_minor[row] * stakes.coins[row])
            bet = int(stakes.hands[row]), hand_stake_minor, int(stakes.meter_minor[row])
            if bet not in known:
                known[bet] = prizes.award_minor(self._rules, *bet)
            awards[row] = known[bet]
        return awards


@compiled
def _lines(held: Ints, hands: Ints, drawn: Ints, line_of_hand: Bytes) -> Bytes:
    places = np.empty(len(drawn), np.uint32)
    hand = np.uint64(0)
    for row in range(len(held)):
        for _ in range(hands[row]):
            places[hand] = place_of(held[row] | drawn[hand])
            hand += np.uint64(1)
    # In a loop that only reads the table, the processor can wait for many entries at once.
    lines = np.empty(len(drawn), np.uint8)
    for index in range(len(drawn)):
        lines[index] = line_of_hand[places[index]]
    return lines


@compiled
def _add_up(
    lines: Bytes, hands: Ints, coins: Ints, pays: Ints, is_jackpot: NDArray[np.bool_]
) -> tuple[Ints, NDArray[np.bool_]]:
    """Each round's fixed pays, and whether any of its hands hits the jackpot."""
    coins_won = np.zeros(len(hands), np.int64)
    hits = np.zeros(len(hands), np.bool_)
    hand = np.uint64(0)
    for row in range(len(hands)):
        column = np.uint64(coins[row])
        for _ in range(hands[row]):
            coins_won[row] += pays[column, lines[hand]]
            hits[row] |= is_jackpot[column, lines[hand]]
            hand += np.uint64(1)
    return coins_won, hits


@compiled
def _double(
    win_minor: Ints, wanted: Ints, cards: DealtCards, times: Ints, count_max: int, most_minor: int
) -> tuple[Ints, Ints, Ints]:
    """`times` multiplies a win when the picked card is lower, equal and higher."""
    taken = np.zeros(len(win_minor), np.int64)
    returned_minor = win_minor.copy()
    at_stake_minor = np.empty(len(cards.up_cards), np.int64)
    first = total = 0
    for row in range(len(win_minor)):
        for double in range(first, first + min(wanted[row], count_max)):
            if not 0 < returned_minor[row] <= most_minor:
                break
            at_stake_minor[total] = returned_minor[row]
            total += 1
            up, picked = cards.up_cards[double] // 4, cards.picked_cards[double] // 4
            returned_minor[row] *= times[(picked >= up) + (picked > up)]
            taken[row] += 1
        first += wanted[row]
    return taken, at_stake_minor[:total], returned_minor
