"""Video poker dealt and held in bulk, with the jackpot at its floor."""

import numpy as np

from certification.analysis.maths.boards import JOKER, Ints, bits_in
from certification.analysis.maths.by_hand import marked_cards, place_of, spread
from certification.core.interface.policy import Bet, PlayedInBulk
from certification.families.video_poker.maths.kernel import (
    Bytes,
    Choices,
    DealtCards,
    Kernel,
    Stakes,
)
from rng.bulk import shuffles
from rng.compiled import compiled
from rng.keys import DEAL, double_use, draw_use
from specs.families.video_poker.rules import VideoPokerRules


class VideoPokerBulkPlay:
    def __init__(self, rules: VideoPokerRules, bet: Bet, plays_by_class: Ints) -> None:
        self._bet = bet
        self._kernel = Kernel(rules)
        self._size = JOKER + rules.deck.jokers
        self._floor_minor = rules.jackpot.floor_minor if rules.jackpot else 0
        self._holds = spread(plays_by_class, rules.deck.jokers).astype(np.uint8)

    def __call__(self, key: bytes, first: int, count: int) -> PlayedInBulk:
        bet = self._bet
        dealt, held = _hold(shuffles(key, first, count, self._size, DEAL, 5), self._holds)
        drawn = np.empty((count, bet.hands), np.int64)
        for hand in range(bet.hands):
            places = shuffles(key, first, count, self._size - 5, draw_use(hand + 1), 5)
            drawn[:, hand] = _draw(dealt, held, places)
        # The pick is always the first card down, which is the second card of its shuffle.
        doubles = np.empty((2, count, bet.doubles), np.uint8)
        for double in range(bet.doubles):
            doubles[:, :, double] = shuffles(key, first, count, JOKER, double_use(double + 1), 2).T
        up_cards, picked_cards = doubles
        stakes = bet.ante_minor, bet.hands, self._floor_minor, bet.coins
        settled = self._kernel.settle(
            DealtCards(drawn.ravel(), up_cards.ravel(), picked_cards.ravel()),
            Choices(held, np.full(count, bet.doubles)),
            Stakes(*(np.full(count, each) for each in stakes)),
        )
        staked_minor = np.full(count, bet.ante_minor * bet.coins * bet.hands)
        first_hands = settled.lines[:: bet.hands].astype(np.int64)
        return PlayedInBulk(staked_minor, settled.returned_minor, {"base": first_hands})


@compiled
def _hold(dealt: Bytes, holds: Bytes) -> tuple[Ints, Ints]:
    """The cards dealt and the cards held, as one bit each."""
    cards, held = np.zeros(len(dealt), np.int64), np.empty(len(dealt), np.int64)
    for row in range(len(dealt)):
        for position in range(5):
            cards[row] |= 1 << dealt[row, position]
        held[row] = place_of(cards[row])
    # In a loop that only reads the table, the processor can wait for many entries at once.
    for row in range(len(dealt)):
        held[row] = marked_cards(cards[row], holds[held[row]])
    return cards, held


@compiled
def _draw(dealt: Ints, held: Ints, places: Bytes) -> Ints:
    """The new cards of one hand in each round, from their places among the undealt cards."""
    drawn = np.empty(len(dealt), np.int64)
    for row in range(len(dealt)):
        new, needed = 0, 5 - bits_in(held[row])
        for position in range(5):
            # A place becomes a card by stepping over each dealt card below it.
            card, gone = 1 << places[row, position], dealt[row]
            for _ in range(5):
                card <<= card >= gone & -gone
                gone &= gone - 1
            new |= card * (position < needed)
        drawn[row] = new
    return drawn
