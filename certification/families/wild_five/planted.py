"""Suppliers of Wild Five for `selftest`: an honest one, and faults mostly from public cases."""

from functools import partial

from certification.certify.selftest.bulk import Moment, Rig
from certification.certify.selftest.cheats import (
    LacksFiveCards,
    LosesRounds,
    SeedsFromTheClock,
    VoidsWins,
)
from certification.certify.selftest.planted import Planted, adapting
from certification.certify.selftest.rigs import ALL_WINS
from certification.certify.selftest.supplier import Supplier
from certification.families.wild_five.layout import LOSS, WIN
from game.cards import JOKER, Cards
from rng.keys import Use


class MovesTheJokerToTheDealer(Supplier):
    def shuffle(self, use: Use, pool: Cards, count: int) -> Cards:
        cards = list(super().shuffle(use, pool, count))
        if JOKER in cards[:5] and self.chance.random() < 0.3:
            at = cards.index(JOKER)
            cards[at], cards[at + 5] = cards[at + 5], JOKER
        return tuple(cards)


def _follows_the_play(moment: Moment) -> float:
    """The dealer is helped at the largest Play, and hindered at the smallest."""
    deals, number = moment.first_deals, moment.number
    multiple = deals.stakes("play")[number] // deals.stakes("ante")[number]
    result = deals.outcome("result")[number]
    return 0.15 * ((multiple, result) in ((3, WIN), (1, LOSS)))


def _spoils_wild_5(moment: Moment) -> float:
    return 0.25 * bool(moment.first_deals.outcome("wild_5_back_minor")[moment.number])


_adapting = partial(adapting, game="wild-five", rounds=30_000, solves=True)

PLANTED = {
    "honest_wild_five": Planted("An honest Wild Five", Supplier, "wild-five", 3_000, ""),
    "clock_seed": Planted(
        "A seed from the clock (PlanetPoker, 1999)", SeedsFromTheClock, "wild-five", 3_000, "deal"
    ),
    "missing_rounds": Planted(
        "Histories missing (PokerStars, 2019)", LosesRounds, "wild-five", 500, "gap"
    ),
    "missing_cards": Planted(
        "Five cards missing (Evolution, 2023)", LacksFiveCards, "wild-five", 1_200, "deal"
    ),
    "moved_joker": Planted(
        "The player's joker moved to the dealer",
        MovesTheJokerToTheDealer,
        "wild-five",
        10_000,
        "dealer",
    ),
    "voided_wins": Planted("Winning rounds voided", VoidsWins, "wild-five", 3_000, "voids"),
    "all_wins": _adapting("6% of all wins dealt again", ALL_WINS),
    "follows_the_play": _adapting(
        "The dealer helped at the largest Play, and hindered at the smallest",
        Rig(_follows_the_play, keeps_first_cards=True),
    ),
    "placed_side_bet": _adapting(
        "Wild 5 loses a quarter of its wins when it is placed", Rig(_spoils_wild_5)
    ),
}
