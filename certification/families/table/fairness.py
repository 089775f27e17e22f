"""The stages of a table game's round, for the fairness tests: the deal, and each later card."""

from collections.abc import Iterator

import numpy as np

from certification.families.table.first_cards import FirstCards
from certification.families.table.later_stages import LaterStages
from certification.families.table.layout import first_places, layout, places_needed
from certification.families.table.maths.sets import DECK
from certification.families.table.turn_order import sorted_columns
from certification.histories.fairness.dealing import Choice, Dealing, Draw, Stage
from certification.maths.analysis import SolveOptions
from certification.rounds import NO_CARD, Rounds
from certification.wording import listed
from rng.battery.tails import Array
from specs.families.table.rules import TableRules
from specs.families.table.vocabulary import Holder
from specs.model import Spec

_SIDE_BETS_TOLD_APART = 3


def dealing(spec: Spec, options: SolveOptions) -> Dealing:
    return TableDealing(spec, options)


class TableDealing(Dealing):
    deck_size = DECK

    def __init__(self, spec: Spec, options: SolveOptions) -> None:
        self._rules = rules = TableRules.of(spec)
        self._layout = layout(spec)
        self._first, self._later = first_places(rules), LaterStages(rules, self._layout, options)
        self.aside = "side bets aside" * bool(rules.side_bets)
        self._deals = FirstCards(rules.player_hand.ranking, len(self._first))

    def first_cards(self, rounds: Rounds) -> Array:
        return rounds.deal(self._layout)[:, self._first]

    def deal(self, cards: Array) -> Stage:
        return self._deals.stage(cards)

    def bets(self, rounds: Rounds) -> list[Choice]:
        money = self._rules.currency.format
        sides = (
            Choice(bet.id, f"the {bet.text} bet", rounds.stakes(bet.id), money)
            for bet in self._rules.side_bets
        )
        return [Choice("ante", "the ante", rounds.stakes(self._rules.base_wager.id), money), *sides]

    def kinds(self, rounds: Rounds) -> Array:
        """By which side bets were placed."""
        kinds = np.zeros(len(rounds), np.int64)
        for bet in self._rules.side_bets[:_SIDE_BETS_TOLD_APART]:
            kinds = 2 * kinds + (rounds.stakes(bet.id) > 0)
        return kinds

    def kinds_as_played(self, rounds: Rounds) -> Array:
        main = [rounds.stakes(x.id) for x in self._rules.staked_wagers if x.stake != "side"]
        antes = np.sum(main, axis=0) // rounds.stakes(self._rules.base_wager.id).clip(1)
        return np.asarray(
            (2 * antes + rounds.outcome("folded") << _SIDE_BETS_TOLD_APART) + self.kinds(rounds)
        )

    def stages(self, rounds: Rounds) -> Iterator[Stage]:
        return self._later.of(rounds)

    def draws(self, rounds: Rounds) -> Iterator[Draw]:
        """Each packet, in the rounds where it was sure to be turned.

        Whether it is recorded in other rounds may depend on what it held. So may a gap in those
        rounds, as when an export drops the board of a folded hand, and it is then not tested.
        """
        gone, deal = list(self._first), rounds.deal(self._layout)
        for holder, places, decision in self._packets():
            due = ~rounds.outcome("folded") | (rounds.outcome("last_decision") >= decision)
            for wager in self._rules.wagers.values():
                if wager.stands_on_fold and places_needed(self._rules, wager) >= {*gone, *places}:
                    due |= rounds.stakes(wager.rides_on or wager.id) > 0
            rows = np.flatnonzero(due)
            cards = deal[rows]
            if (cards[:, [*gone, *places]] != NO_CARD).all():
                name = "deal.later" if holder == "player" else holder
                yield Draw(name, rows, cards[:, gone], cards[:, places])
            gone += places

    def why_only_deals(self, rounds: Rounds) -> str:
        if columns := sorted_columns(self._rules, rounds):
            return f"the export sorts {listed(columns)}, which must be in the order turned"
        return ""

    def _packets(self) -> Iterator[tuple[Holder, list[int], int]]:
        """The cards that a holder turns together, with the place of the decision that sees them."""
        rules, turned = self._rules, set(self._first)
        views = [*(decision.seen for decision in rules.decisions), range(rules.cards_dealt)]
        for number, seen in enumerate(views):
            for holder, held in rules.places.items():
                if places := [place for place in held if place in seen and place not in turned]:
                    yield holder, places, number
            turned.update(seen)
