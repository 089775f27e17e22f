"""Suppliers of video poker for `selftest`: an honest one, and faults mostly from public cases."""

from collections import Counter
from decimal import Decimal
from functools import partial

from certification.certify.selftest import rigs
from certification.certify.selftest.cheats import ShowsItsLowestCardFirst, StartsAgainFromItsSeed
from certification.certify.selftest.planted import Planted, adapting
from certification.certify.selftest.supplier import Cells, Supplier
from game.cards import JOKER, Cards
from game.families.video_poker.model import Deal, Draw, VideoPokerState
from game.pay_lines import line_of_shape
from game.ranking import shape_of
from game.round import Move, State
from rng.keys import DEAL, Use, double_use
from specs.families.video_poker.rules import VideoPokerRules
from specs.model import Spec
from specs.settings import with_values


class KeepsWildsAndPairs(Supplier):
    """An honest one, whose players are middling."""

    def __init__(self, spec: Spec, seed: str) -> None:
        super().__init__(spec, seed)
        self.rules = VideoPokerRules.of(spec)

    @property
    def at_the_top_price(self) -> bool:
        deal = self.moves[0]
        return isinstance(deal, Deal) and deal.price_minor == self.rules.top_price_minor

    def line(self, draw: Draw, cards: Cards) -> str:
        """That the held cards make with these, or nothing."""
        hand = shape_of((*draw.hold, *cards), self.spec.deck)
        line = line_of_shape(self.rules.pay_table, hand)
        return line.id if line else ""

    def choose(self, state: State) -> Move:
        if not isinstance(state, VideoPokerState) or state.phase != "holding":
            return super().choose(state)
        ranks = [card.name[0] for card in state.dealt]
        kept = []
        for card, rank in zip(state.dealt, ranks, strict=True):
            if card == JOKER or rank == self.spec.deck.wild_rank or ranks.count(rank) > 1:
                kept.append(card)
        return Draw(tuple(kept) or state.dealt[: self.chance.randint(self.rules.min_hold, 2)])


class PaysAtAHigherPrice(KeepsWildsAndPairs):
    def record(self, cells: Cells) -> Cells:
        if (
            cells["status"] == "complete"
            and cells["price"] == "0.50"
            and self.chance.random() < 0.3
        ):
            cells["paid"] = str(Decimal(cells["paid"]) * 10)
        return cells


class PaysLessThanItShows(KeepsWildsAndPairs):
    def record(self, cells: Cells) -> Cells:
        return cells | {"paid": "50.00"} if Decimal(cells["paid"]) > 110 else cells


class RunsAnotherVersion(KeepsWildsAndPairs):
    def __init__(self, spec: Spec, seed: str) -> None:
        super().__init__(with_values(spec, {"base.full_house": 3}), seed)


class WeightsTheDouble(KeepsWildsAndPairs):
    def shuffle(self, use: Use, pool: Cards, count: int) -> Cards:
        cards = super().shuffle(use, pool, count)
        weighted = use >= double_use(1) and self.chance.random() < 0.3
        return tuple(sorted(cards, reverse=True)) if weighted else cards


class RedealsDeucesAtTheTopPrice(KeepsWildsAndPairs):
    def shuffle(self, use: Use, pool: Cards, count: int) -> Cards:
        cards = super().shuffle(use, pool, count)
        rich = use == DEAL and self.at_the_top_price and min(cards).rank == 2
        return super().shuffle(use, pool, count) if rich and self.chance.random() < 1 / 3 else cards


class DrawsNoRoyalsAtTheTopPrice(KeepsWildsAndPairs):
    def shuffle(self, use: Use, pool: Cards, count: int) -> Cards:
        while True:
            cards = super().shuffle(use, pool, count)
            draw = self.moves[-1]
            if not (isinstance(draw, Draw) and self.at_the_top_price):
                return cards
            if "royal" not in self.line(draw, cards):
                return cards


class SharesOneDeck(KeepsWildsAndPairs):
    def shuffle(self, use: Use, pool: Cards, count: int) -> Cards:
        before = self.used.get(Use(use - 1), ()) if DEAL + 1 < use < double_use(1) else ()
        return super().shuffle(use, tuple(card for card in pool if card not in before), count)


class Teases(KeepsWildsAndPairs):
    """A losing draw is made again until it loses with four of a suit, if that comes soon."""

    def shuffle(self, use: Use, pool: Cards, count: int) -> Cards:
        cards, draw = super().shuffle(use, pool, count), self.moves[-1]
        if isinstance(draw, Draw) and not self.line(draw, cards) and self.chance.random() < 0.5:
            for other in (self.chance.sample(pool, count) for _ in range(5)):
                suits = Counter(card.name[1] for card in (*draw.hold, *other))
                if max(suits.values()) == 4 and not self.line(draw, tuple(other)):
                    return tuple(other)
        return cards


class ThinsWinners(KeepsWildsAndPairs):
    """Half of the draws that beat three of a kind are made again until they only equal it."""

    def shuffle(self, use: Use, pool: Cards, count: int) -> Cards:
        cards, draw, least = super().shuffle(use, pool, count), self.moves[-1], "three_of_a_kind"
        beats = isinstance(draw, Draw) and self.line(draw, cards) not in ("", least)
        if isinstance(draw, Draw) and beats and self.chance.random() < 0.5:
            for other in (tuple(self.chance.sample(pool, count)) for _ in range(10)):
                if self.line(draw, other) == least:
                    return other
        return cards


_adapting = partial(adapting, game="jacks-or-better", rounds=30_000)

PLANTED = {
    "honest_deuces": Planted("An honest Deuces Wild", KeepsWildsAndPairs, "deuces-wild", 3_000, ""),
    "higher_price": Planted(
        "Wins paid at a higher price (IGT Game King, 2009)",
        PaysAtAHigherPrice,
        "deuces-wild",
        500,
        "paid",
    ),
    "weighted_double": Planted(
        "Three doubles in ten weighted (English Harbour, 2006)",
        WeightsTheDouble,
        "deuces-wild",
        10_000,
        "double",
    ),
    "weighted_cards": Planted(
        "Top-price deuces redealt (Spielo G2, 2012)",
        RedealsDeucesAtTheTopPrice,
        "deuces-wild",
        30_000,
        "deal",
    ),
    "no_royals": Planted(
        "No royal of any kind at the top price (American Coin, 1989)",
        DrawsNoRoyalsAtTheTopPrice,
        "deuces-wild",
        30_000,
        "draws",
    ),
    "shown_not_paid": Planted(
        "One prize shown, another paid (Durber v PPB, 2025)",
        PaysLessThanItShows,
        "deuces-wild",
        900,
        "paid",
    ),
    "other_version": Planted(
        "An unapproved version (SG Digital, 2019)",
        RunsAnotherVersion,
        "deuces-wild",
        500,
        "explanation",
    ),
    "shared_deck": Planted(
        "Hands drawn from one deck", SharesOneDeck, "deuces-wild", 1_200, "independence"
    ),
    "one_player": _adapting("One player in 30 has 60% of wins dealt again", rigs.ONE_PLAYER),
    "one_hour": _adapting("60% of wins dealt again for an hour a day", rigs.ONE_HOUR),
    "late_change": _adapting("35% of wins dealt again in the last 2,000", rigs.LATE_CHANGE),
    "compensated": _adapting("Tighter while the recent return is high", rigs.COMPENSATED),
    "reused_seed": Planted(
        "Five rounds from a seed used before",
        StartsAgainFromItsSeed,
        "deuces-wild",
        1_200,
        "repeats",
    ),
    "near_misses": Planted("Losers made near misses", Teases, "deuces-wild", 1_500, "near_misses"),
    "thinned": Planted(
        "Winners cut to a lower line", ThinsWinners, "deuces-wild", 1_200, "thinned"
    ),
    "card_order": Planted(
        "The lowest card dealt first too often",
        ShowsItsLowestCardFirst,
        "deuces-wild",
        3_000,
        "deal",
    ),
}
