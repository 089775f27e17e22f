"""The stages of a Wild Five round, with their odds: the deal, the showdown and the side bets."""

from collections.abc import Iterator
from functools import cached_property
from math import comb

import numpy as np

from certification.families.wild_five.maths.main_game import Showdowns
from certification.families.wild_five.maths.side_bets import (
    lines_of,
    marked_strengths,
    wild_5_odds,
    wild_7_odds,
)
from certification.families.wild_five.near_misses import MADE, ONE_SHORT, PATTERNS
from certification.families.wild_five.showdown_stage import ShowdownOdds, boards_of
from certification.histories.fairness.dealing import (
    Choice,
    Dealing,
    Draw,
    Money,
    Outcomes,
    OutcomeSet,
    Stage,
)
from certification.histories.fairness.hand_classes import classes_of
from certification.maths.analysis import SolveOptions
from certification.maths.boards import DECK_SIZE, JOKER, suit_classes
from certification.maths.strength import CATEGORIES, strengths
from certification.maths.wager import Odds
from certification.rounds import NO_CARD, Rounds
from certification.wording import in_words
from rng.battery.tails import Array
from specs.families.wild_five.rules import WildFiveRules
from specs.model import Spec

_PAIR, _TWO_PAIR, _STRAIGHT = map(CATEGORIES.index, ("pair", "two_pair", "straight"))
_DEALERS_PAIR = Outcomes(
    "dealer.pairs",
    "hands",
    ("", ""),
    [
        OutcomeSet(
            "the dealer was dealt a pair or the joker in {} rounds",
            np.array([False, True]),
            suits_players=False,
        )
    ],
)


def dealing(spec: Spec, options: SolveOptions) -> Dealing:
    showdowns = Showdowns(options.progress, options.use_cache) if options.slow_solve else None
    return WildFiveDealing(WildFiveRules.of(spec), showdowns)


class WildFiveDealing(Dealing):
    deck_size = DECK_SIZE
    wild_cards = (JOKER,)

    def __init__(self, rules: WildFiveRules, showdowns: Showdowns | None) -> None:
        """Without `showdowns`, whatever needs the main game's odds is left out."""
        self._rules, self.aside = rules, "Wild 7 aside" * bool(rules.pay_tables.get("wild_7"))
        self._showdown = ShowdownOdds(rules, showdowns) if showdowns else None

        # A deal's class is its category, the rank of a lesser one, its draws and its joker.
        hands = suit_classes(5, 1)
        best = strengths(hands.boards) >> 16
        numbers = np.where(best >> 4 < _TWO_PAIR, best, best & ~15)
        for pattern in PATTERNS.values():
            numbers = numbers * 2 + (pattern.nearness(hands.cards) == ONE_SHORT)
        falling, self._deal_of_class = np.unique(
            -(numbers * 2 + (hands.cards[:, -1] == JOKER)), return_inverse=True
        )
        weights = np.bincount(self._deal_of_class, hands.weights)
        self._deal_chances, classes = weights[None] / weights.sum(), -falling
        category = classes >> 7
        events = [
            OutcomeSet("{} deals were a pair or better", category >= _PAIR),
            OutcomeSet("{} deals were two pair or better", category >= _TWO_PAIR),
            OutcomeSet("{} deals were a straight or better", category >= _STRAIGHT),
            OutcomeSet("{} deals held the joker", classes & 1 > 0),
        ]
        near_misses = [
            OutcomeSet(
                f"{{}} deals below two pair were one card short of a {name}",
                classes & bits > 0,
                category < _TWO_PAIR,
                suits_players=False,
            )
            for name, bits in (("flush or a straight", 6), ("flush", 4), ("straight", 2))
        ]
        lines = [CATEGORIES[x] * (x >= _PAIR) for x in category.tolist()]
        self._deals = Outcomes("deal", "deals", lines, events, near_misses)

    def first_cards(self, rounds: Rounds) -> Array:
        return rounds.cards("player_cards")

    def chosen(self, rounds: Rounds) -> Array:
        return np.asarray(rounds.cards("discard") != NO_CARD)

    def deal(self, cards: Array) -> Stage:
        classes = self._deal_of_class[classes_of(cards, 1)]
        return Stage(self._deals, np.arange(len(cards)), self._deal_chances, classes)

    def bets(self, rounds: Rounds) -> list[Choice]:
        money = self._rules.currency.format
        return [
            Choice("ante", "the Ante", rounds.stakes("ante"), money),
            Choice("wild_5", "the Wild 5 bet", rounds.stakes("wild_5"), money),
            Choice("wild_7", "the Wild 7 bet", rounds.stakes("wild_7"), money),
        ]

    def kinds(self, rounds: Rounds) -> Array:
        """By how much Wild 5 counts beside the main game."""
        return (rounds.stakes("wild_5") > 0).astype(np.int64) + (
            rounds.stakes("wild_5") >= rounds.stakes("ante")
        )

    def kinds_as_played(self, rounds: Rounds) -> Array:
        return np.asarray(
            rounds.stakes("play") // rounds.stakes("ante").clip(1) * 3 + self.kinds(rounds)
        )

    def stages(self, rounds: Rounds) -> Iterator[Stage]:
        if self._showdown:
            yield self._showdown.stage(rounds)
        yield _dealers_pairs(rounds)
        yield from _community_draws(rounds)
        if len(rows := np.flatnonzero(rounds.stakes("wild_5"))):
            lines = lines_of(
                strengths(boards_of(rounds.cards("player_cards")[rows])),
                self._rules.pay_tables["wild_5"],
            )
            stakes = rounds.stakes("wild_5")[rows], rounds.outcome("wild_5_back_minor")[rows]
            yield _side_bet("wild_5", self._wild_5_odds, rows, lines, *stakes)
        if len(rows := np.flatnonzero(rounds.stakes("wild_7"))):
            sevens = marked_strengths(
                boards_of(rounds.cards("player_cards")[rows], rounds.cards("community")[rows])
            )
            lines = lines_of(sevens, self._rules.pay_tables["wild_7"])
            stakes = rounds.stakes("wild_7")[rows], rounds.outcome("wild_7_back_minor")[rows]
            yield _side_bet("wild_7", self._wild_7_odds, rows, lines, *stakes)

    @cached_property
    def _wild_5_odds(self) -> Odds:
        return wild_5_odds(self._rules)

    @cached_property
    def _wild_7_odds(self) -> Odds:
        return wild_7_odds(self._rules)

    def draws(self, rounds: Rounds) -> Iterator[Draw]:
        has_dealer, has_community = (
            rounds.cards("dealer_cards")[:, 0] != NO_CARD,
            rounds.cards("community")[:, 0] != NO_CARD,
        )
        rows = np.flatnonzero(has_dealer)
        yield Draw(
            "dealer", rows, rounds.cards("player_cards")[rows], rounds.cards("dealer_cards")[rows]
        )
        rows = np.flatnonzero(has_dealer & has_community)
        yield Draw(
            "community",
            rows,
            np.hstack([rounds.cards("player_cards"), rounds.cards("dealer_cards")])[rows],
            rounds.cards("community")[rows],
        )
        rows = np.flatnonzero(~has_dealer & has_community)
        yield Draw(
            "community", rows, rounds.cards("player_cards")[rows], rounds.cards("community")[rows]
        )


def _side_bet(
    wager: str, odds: Odds, rows: Array, lines: Array, staked_minor: Array, back_minor: Array
) -> Stage:
    """Only where it was placed, since a fold without it need not show its cards."""
    name, names = in_words(wager), [*(outcome.line for outcome in odds.outcomes[:-1]), ""]
    chances = np.array([[float(odds.probability(outcome)) for outcome in odds.outcomes]])
    returned = np.array([float(outcome.returned) for outcome in odds.outcomes])
    events = [
        OutcomeSet(f"{{}} {name} bets won", returned > 0),
        OutcomeSet(f"{{}} {name} bets paid 20 times or more", returned >= 20),
    ]
    outcomes = Outcomes(f"side_bets.{wager}", f"{name} bets", names, events)
    money = Money(np.outer(staked_minor, returned), staked_minor, back_minor, name)
    return Stage(outcomes, rows, chances, lines, money=money)


def _dealers_pairs(rounds: Rounds) -> Stage:
    """Its odds need no solve: five ranks can be picked in so many ways from the cards left."""
    rows = np.flatnonzero(rounds.cards("dealer_cards")[:, 0] != NO_CARD)
    ways = np.zeros((6, len(rows)), np.int32)
    ways[0], player = 1, np.ascontiguousarray(rounds.cards("player_cards")[rows].T) // 4
    for rank in range(13):
        ways[1:] += ways[:-1] * (4 - (player == rank).sum(axis=0, dtype=np.int32))
    unpaired = ways[5] / comb(DECK_SIZE - 5, 5)
    ranks = np.bitwise_or.reduce(1 << rounds.cards("dealer_cards")[rows].T.astype(np.int16) // 4)
    paired = np.bitwise_count(ranks & 0x1FFF) < 5
    choices = [
        Choice(
            "dealers_play",
            "the Play, in antes,",
            (rounds.stakes("play") // rounds.stakes("ante"))[rows],
        )
    ]
    return Stage(
        _DEALERS_PAIR, rows, np.column_stack([unpaired, 1 - unpaired]), paired, None, choices
    )


def _community_draws(rounds: Rounds) -> Iterator[Stage]:
    """What the community cards made of the four that the player kept."""
    discard = rounds.cards("discard").max(axis=1)
    rows = np.flatnonzero(discard != NO_CARD)
    dealt = rounds.cards("player_cards")[rows]
    kept = dealt[dealt != discard[rows, None]].reshape(-1, 4)
    nearness = np.arange(3)
    for name, pattern in PATTERNS.items():
        made = OutcomeSet(f"{{}} discards led to a {name}", nearness == MADE)
        words = f"{{}} discards that led to no {name} ended one card short of it"
        missed = OutcomeSet(words, nearness == ONE_SHORT, nearness != MADE, suits_players=False)
        outcomes = Outcomes(f"community.{name}", "discards", (name, "", ""), [made], [missed])
        ended = pattern.nearness(np.hstack([kept, rounds.cards("community")[rows]]))
        yield Stage(outcomes, rows, pattern.chances(dealt, kept), ended)
