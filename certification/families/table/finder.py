"""Deals that show a pay line, a result or the edge of a rule, found from the spec alone.

The wanted hands are laid in their places, the rest are dealt at random, and the engine says whether
that did it. The search is seeded, so one spec always gives the same deals.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TypeVar

from game.cards import STANDARD_DECK, SUIT_NAMES, Card, Cards
from game.families.table.examples import every_hand, neighbours
from game.families.table.ranking import RankedHand, meets, reaches
from game.families.table.settlement import compare, hand_in, line_hit, result_of
from specs.families.table.rules import Hand, Result, TableRules, TableWager
from specs.families.table.vocabulary import Threshold
from specs.model import PayLine

T = TypeVar("T")
_TRIES = 1_500
_NEIGHBOURS = 3
_SUITS = len(SUIT_NAMES)


class DealFinder:
    def __init__(self, rules: TableRules) -> None:
        self.rules = rules
        self._random = random.Random()

    def result_in(self, dealt: Cards) -> Result:
        return result_of(compare(self.rules, dealt))

    def strongest(self) -> Cards:
        """With the player's best hand, in the first of her cards to be turned."""
        return self._extreme(strongest=True)

    def weakest(self) -> Cards:
        return self._extreme(strongest=False)

    def _extreme(self, strongest: bool) -> Cards:
        rules, hand = self.rules, self.rules.player_hand
        if strongest:
            unseen = {x: sum(x not in each.seen for each in rules.decisions) for x in hand.places}
            hand = Hand(
                tuple(sorted(unseen, key=unseen.__getitem__))[: hand.ranking.size], hand.ranking
            )
        hands = sorted(every_hand(hand.ranking), reverse=strongest)
        ending = "win" if strongest else "loss"
        dealt = self.find(
            hand, hands, lambda x: not rules.dealer_hand or self.result_in(x) == ending
        )
        return dealt or STANDARD_DECK[: rules.cards_dealt]

    def closest(self) -> Cards | None:
        """A showdown that the last rank of a hand decides."""
        hers, his = self.rules.player_hand, self.rules.dealer_hand

        def is_close(dealt: Cards) -> bool:
            one, other = hand_in(dealt, hers), hand_in(dealt, his or hers)
            return one != other and (one.height, one.ranks[:-1]) == (other.height, other.ranks[:-1])

        hands = [x for x in reversed(every_hand(hers.ranking)) if x.category == "pair"]
        return self.find(hers, hands, is_close)

    def of_every_line(self) -> list[tuple[str, str, Cards]]:
        """Each line's full name, with a deal for its weakest hand and one for its strongest."""
        found: dict[tuple[str, str], Cards] = {}
        for wager in self.rules.wagers.values():
            for table, lines in wager.tables.items():
                for line, which in product(lines, ("weakest", "strongest")):
                    key = f"{table}.{line.id}", which
                    if key not in found and (
                        dealt := self.hitting(wager, table, line, which == "strongest")
                    ):
                        found[key] = dealt
        return [(*key, dealt) for key, dealt in found.items()]

    def hitting(
        self, wager: TableWager, table: str, line: PayLine, strongest: bool
    ) -> Cards | None:
        """With the weakest or the strongest hand on which the wager is paid by this line."""
        ranking, lines = wager.hand.ranking, wager.tables[table]
        above = [each.when for each in lines[: lines.index(line)] if not each.when.dealer]
        hands = [
            hand
            for hand in every_hand(ranking)
            if meets(hand, line.when, ranking) and not any(meets(hand, x, ranking) for x in above)
        ]

        def is_paid(dealt: Cards) -> bool:
            payoff = wager.payoffs[self.result_in(dealt)]
            return payoff.table == table and line_hit(wager, payoff, dealt) == line

        his = None
        if line.when.dealer and wager.dealer_hand:
            fitting = [x for x in every_hand(ranking) if meets(x, line.when.dealer, ranking)]
            his = wager.dealer_hand, fitting
        return self.find(wager.hand, hands[::-1] if strongest else hands, is_paid, his)

    def ending_in(self, result: Result) -> Cards | None:
        """With the weakest hand of the dealer's that can end so."""
        rules = self.rules
        if rules.dealer_hand is None:
            return None
        unqualified = result.startswith("unqualified")
        hands = [
            x for x in every_hand(rules.dealer_hand.ranking) if self._qualifies(x) != unqualified
        ]
        return self.find(rules.dealer_hand, hands, lambda dealt: self.result_in(dealt) == result)

    def _qualifies(self, hand: RankedHand) -> bool:
        needs = self.rules.qualifies_with
        return needs is None or reaches(hand, needs, self.rules.player_hand.ranking)

    def holding(
        self, hand: Hand, wanted: Callable[[RankedHand], bool], strongest: bool = False
    ) -> Cards | None:
        """In which these cards make the weakest or the strongest hand that is wanted."""
        hands = [each for each in every_hand(hand.ranking) if wanted(each)]
        ordered = hands[::-1] if strongest else hands
        return self.find(hand, ordered, lambda dealt: wanted(hand_in(dealt, hand)))

    def either_side(self, hand: Hand, threshold: Threshold) -> dict[str, Cards]:
        """The weakest hand that reaches it, and the strongest that misses it."""

        def is_enough(each: RankedHand) -> bool:
            return reaches(each, threshold, hand.ranking)

        sides = {
            "reached": self.holding(hand, is_enough),
            "missed": self.holding(hand, lambda each: not is_enough(each), strongest=True),
        }
        return {which: dealt for which, dealt in sides.items() if dealt}

    def find(
        self,
        hand: Hand,
        candidates: Sequence[RankedHand],
        accept: Callable[[Cards], bool],
        other: tuple[Hand, Sequence[RankedHand]] | None = None,
    ) -> Cards | None:
        """The earliest candidates are tried longest. Some can never be the best of more cards."""
        self._random.seed(len(candidates))
        for attempt in range(_TRIES if candidates else 0):
            target = candidates[int(len(candidates) * (attempt / _TRIES) ** 2)]
            wants = [(hand, target)]
            if other and other[1]:
                wants.append((other[0], self._pick(other[1])))
            elif attempt % 2:
                wants += self._rival(hand, target)
            dealt = self._lay(wants)
            if dealt and hand_in(dealt, hand) == target and accept(dealt):
                return dealt
        return None

    def _rival(self, hand: Hand, target: RankedHand) -> Iterator[tuple[Hand, RankedHand]]:
        """A tie, or a strong hand that is beaten, needs much the same hand across the table."""
        rules = self.rules
        if rules.dealer_hand and hand in (rules.player_hand, rules.dealer_hand):
            across = rules.dealer_hand if hand == rules.player_hand else rules.player_hand
            yield across, self._pick(neighbours(target, hand.ranking, _NEIGHBOURS))

    def _lay(self, wants: Sequence[tuple[Hand, RankedHand]]) -> Cards | None:
        laid: dict[int, Card] = {}
        for hand, target in wants:
            suits = self._shuffled(range(_SUITS))
            free = self._shuffled([place for place in hand.places if place not in laid])
            for model in every_hand(hand.ranking)[target]:
                card = STANDARD_DECK[model - model.suit + suits[model.suit]]
                if card not in laid.values():
                    if not free:
                        return None
                    laid[free.pop()] = card
        for place in range(self.rules.cards_dealt):
            while place not in laid:
                if (card := self._pick(STANDARD_DECK)) not in laid.values():
                    laid[place] = card
        return tuple(card for _, card in sorted(laid.items()))

    def _pick(self, options: Sequence[T]) -> T:
        # Of the generator's methods, only `random` gives the same in every Python.
        return options[int(self._random.random() * len(options))]

    def _shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random.random())
