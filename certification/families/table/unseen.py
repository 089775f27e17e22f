"""The cards that were face down at each decision of a table game, and the choices made by then."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from certification.core.interface.layout import Layout
from certification.core.interface.odds import (
    FOLD,
    Choices,
    DealClasses,
    Stage,
    Unseen,
    UnseenCards,
    UnseenStage,
)
from certification.core.interface.recording import with_stand_ins
from certification.core.interface.rounds import Flags, Integers, Rounds, Small
from certification.core.interface.unseen import above_the_usual, where_recorded
from certification.core.wording import counted
from certification.families.table.later_stages import LaterStages
from certification.families.table.layout import COLUMN_OF_HOLDER, places_needed
from certification.families.table.maths.sets import Deals
from certification.families.table.maths.stage_odds import HandOdds
from certification.families.table.recording import came_to, ended_early
from certification.families.table.turn_stage import TurnStage
from certification.families.table.turns import classes_of_hands
from specs.families.table.rules import Decision, TableRules
from specs.families.table.vocabulary import Holder


def packets(rules: TableRules, laid_out: Layout) -> Iterator[tuple[Holder, list[int], int]]:
    """The cards that a holder turns together, with the place of the decision that sees them."""
    turned = set(laid_out.first_places)
    views = [*(decision.seen for decision in rules.decisions), range(rules.cards_dealt)]
    for number, seen in enumerate(views):
        for holder, held in rules.places.items():
            if places := [place for place in held if place in seen and place not in turned]:
                yield holder, places, number
        turned.update(seen)


def sure_to_turn(rules: TableRules, rounds: Rounds, places: list[int], decision: int) -> Flags:
    """By coming to that decision, or for a wager that stands on a fold and needs them all."""
    is_turned = came_to(rounds, decision)
    for wager in rules.wagers.values():
        if wager.stands_on_fold and places_needed(rules, wager) >= set(places):
            is_turned |= rounds.stakes(wager.rides_on or wager.id) > 0
    return is_turned


class FaceDown:
    def __init__(
        self, rules: TableRules, layout: Layout, deals: DealClasses, later: LaterStages
    ) -> None:
        self._rules, self._layout, self._deals, self._later = rules, layout, deals, later

    def of(self, rounds: Rounds, stages: Sequence[Stage]) -> Iterator[Unseen]:
        rules, cards = self._rules, rounds.deal(self._layout)
        deals = with_stand_ins(cards)
        choices = list(self._choices(rounds, cards, deals))
        gone = list(self._layout.first_places)
        for holder, places, decision in packets(rules, self._layout):
            so_far = [*gone, *places]
            if decision:
                is_sure = sure_to_turn(rules, rounds, so_far, decision)
                rows = where_recorded(cards[:, so_far], is_sure)
                column, first = COLUMN_OF_HOLDER[holder], rules.places[holder].index(places[0])
                own = cards.take(rows, axis=0)
                yield UnseenCards(
                    column, first, rows, own[:, gone], own[:, places], choices[decision - 1]
                )
            gone = so_far
        for stage in stages:
            if decisions := self._later.decisions_before(stage):
                yield UnseenStage(stage, choices[decisions - 1])
        for stage in self._after_folds(rounds, cards, deals):
            yield UnseenStage(stage, choices[-1])

    def _after_folds(self, rounds: Rounds, cards: Small, deals: Deals) -> Iterator[Stage]:
        """What would have come of the rounds that were folded, where the history shows it."""
        rules, folded = self._rules, rounds.outcome("folded")
        is_sure = sure_to_turn(rules, rounds, list(range(rules.cards_dealt)), len(rules.decisions))
        rows = where_recorded(cards, is_sure)
        if len(rows := rows[folded[rows]]):
            yield from self._later.showdowns_not_played(rows, deals.take(rows, axis=0))
        if not self._hands_not_played:
            return
        places = list(rules.player_hand.places)
        rows = where_recorded(
            cards[:, places], sure_to_turn(rules, rounds, places, len(rules.decisions))
        )
        for decision, turn in self._hands_not_played.items():
            if len(own := rows[folded[rows] & (rounds.outcome("last_decision")[rows] == decision)]):
                yield turn.stage(own, deals.take(own, axis=0))

    @cached_property
    def _hands_not_played(self) -> dict[int, TurnStage]:
        hand, turns = self._rules.player_hand, {}
        for number, decision in enumerate(self._rules.decisions):
            is_all_hers = set(decision.seen) < set(hand.places)
            can_fold = decision.otherwise == "fold" and not decision.takes_back
            if can_fold and is_all_hers and HandOdds.can_count(decision.seen, hand):
                turns[number] = TurnStage(self._rules, decision.seen, hand, "folded_hands")
        return turns

    def _choices(self, rounds: Rounds, cards: Small, deals: Deals) -> Iterator[Choices]:
        """After each decision. None of it may depend on a later one, which has seen more."""
        rules, ante = self._rules, rounds.stakes(self._rules.base_wager.id).clip(1)
        hands = [hand for hand in (rules.player_hand, rules.dealer_hand) if hand]
        antes, surprise = np.full(len(rounds), len(rules.antes)), np.zeros(len(rounds))
        is_placed = {x.wager: np.zeros(len(rounds), np.bool_) for x in rules.decisions}
        for number, decision in enumerate(rules.decisions):
            times = self._staked_at(number, rounds.stakes(decision.wager) // ante)
            rows = np.flatnonzero(came_to(rounds, number) & ~is_placed[decision.wager])
            if tuple(decision.seen) == self._layout.first_places:
                classes = self._deals.classify(cards.take(rows, axis=0)[:, decision.seen])
            else:
                classes, _ = classes_of_hands(hands, decision.seen, deals.take(rows, axis=0))
            surprise[rows] += above_the_usual(_boldness(decision, times[rows]), classes)
            is_placed[decision.wager] |= times > 0
            antes = antes + times - decision.takes_back
            has_left = ended_early(rounds) & ~came_to(rounds, number + 1)
            yield Choices(np.where(has_left, FOLD, antes), _in_words, surprise.clip(-1, 1))

    def _staked_at(self, number: int, times: Integers) -> Integers:
        """Of a wager's stake in antes. One that a later decision could place is left to that."""
        decision, *later = self._rules.decisions[number:]
        if decision.takes_back:
            return times
        theirs = [x for each in later if each.wager == decision.wager for x in each.raises]
        own = [x for x in decision.raises if x not in theirs]
        return np.asarray(sum(((times == x) * x for x in own), 0 * times))


def _boldness(decision: Decision, times: Integers) -> Integers:
    options = [0, *(decision.raises or [1])]
    return np.asarray(np.searchsorted(options, times) / (len(options) - 1))


def _in_words(antes: int) -> str:
    return "folded" if antes == FOLD else f"played on with {counted(antes, 'ante')} staked"
