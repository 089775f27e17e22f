"""A recorded round of a table game, settled again by the engine. Its stakes show the choices."""

import dataclasses

from certification.families.table.round_columns import (
    COLUMN_OF_HOLDER,
    TableRow,
    first_places,
    places_needed,
)
from certification.families.table.scripts import declining
from certification.histories.round_columns import NO_CARD
from certification.histories.settling import (
    NO_LIMIT_MINOR,
    CheckedRow,
    FaultError,
    Settler,
    StandIns,
    only,
)
from certification.ingest.mapping import Mapping
from certification.ingest.values import NotRecordedError
from certification.wording import counted
from game.card_source import StackedCards
from game.cards import STANDARD_DECK, Cards, show_cards
from game.errors import RefusedError
from game.families.table.engine import TableEngine
from game.families.table.model import Asked, Check, Deal, Raise, Resolved, TableState, TakeBack
from game.money import Paid
from game.round import Move, Step
from specs.families.table.rules import Decision, RuleId, TableRules
from specs.families.table.vocabulary import Holder
from specs.model import Currency, Spec


class TableSettler(Settler):
    def __init__(self, spec: Spec, mapping: Mapping, currency: Currency) -> None:
        super().__init__(spec, mapping, currency)
        self._rules = TableRules.of(self.spec)
        self._stakes: dict[str, int] = {}
        self._loose = {each.wager for each in self._rules.decisions if each.takes_back}
        if not self.has_limits:
            self._allow_any_sum()

    def _allow_any_sum(self) -> None:
        assert isinstance(self.engine, TableEngine)
        wagers = {
            name: dataclasses.replace(wager, min_minor=1, max_minor=NO_LIMIT_MINOR)
            for name, wager in self._rules.wagers.items()
        }
        self.engine.rules = dataclasses.replace(
            self._rules,
            currency=self.read.currency,
            wagers=wagers,
            stake_step_minor=1,
            ante_min_minor=1,
            ante_max_minor=NO_LIMIT_MINOR,
            max_payout="none",
        )

    def read_stakes(self, settled: CheckedRow) -> None:
        rules = self._rules
        ante_minor = self.amount(rules.base_wager.id)
        self._stakes = {}
        for wager in rules.staked_wagers:
            # An ante that must stay on the table goes without saying.
            is_fixed = wager.stake == "ante" and wager.id not in self._loose
            self._stakes[wager.id] = (
                self.amount(wager.id) if self.has(wager.id) else ante_minor * is_fixed
            )
        settled.staked_minor = sum(self._stakes.values())
        cards = [NO_CARD] * rules.cards_dealt
        settled.own = TableRow(ante_minor, list(self._stakes.values()), cards)

    def play(self, settled: CheckedRow) -> None:
        rules, own = self._rules, settled.own
        recorded = {
            holder: self.cards(COLUMN_OF_HOLDER[holder])
            if places and self.has(COLUMN_OF_HOLDER[holder])
            else ()
            for holder, places in rules.places.items()
        }
        laid = {
            place: card
            for holder, cards in recorded.items()
            for place, card in zip(rules.places[holder], cards, strict=False)
        }
        first = first_places(rules)
        if self.is_a_hand(tuple(laid[place] for place in first if place in laid), len(first)):
            settled.dealt = True
            own.cards = [laid[x] if x in first else NO_CARD for x in range(rules.cards_dealt)]

        # Spare cards stand in for those that are not recorded, until it is known which mattered.
        spare = (card for card in STANDARD_DECK if card not in laid.values())
        dealt = tuple(laid[x] if x in laid else next(spare) for x in range(rules.cards_dealt))
        self._check_counts(recorded, set(first), folded=False)
        steps = self._steps(dealt, recorded)
        resolved, due_minor = only(Resolved, steps[-1]), only(Paid, steps[-1]).amount_minor
        if settled.void and resolved.folded:
            return  # It may have come before that choice, so there is no telling how it would end.
        self._check_stakes(resolved)
        settling = (rules.wagers[x.wager] for x in resolved.wagers if x.outcome != "fold")
        needed = {place for wager in settling for place in places_needed(rules, wager)}
        self._check_counts(
            recorded, needed if resolved.folded else set(range(len(dealt))), resolved.folded
        )

        settled.exercised = self.engine.rules_applied(steps)
        settled.due_minor = settled.win_due_minor = due_minor
        if self.has_limits or self._holds_in_any_currency(settled, resolved):
            self.compare(settled, "paid", _likeliest(resolved), due_minor, settled.paid_minor)
        settled.steps = steps
        if made_up := tuple(card for place, card in enumerate(dealt) if place not in laid):
            settled.stand_ins = dict.fromkeys(range(len(steps)), StandIns(made_up))
        own.cards = [laid.get(place, NO_CARD) for place in range(len(dealt))]
        own.last_decision = rules.decisions.index(rules.decision(only(Asked, steps[-2]).decision))
        own.folded = resolved.folded

    def _steps(self, dealt: Cards, recorded: dict[Holder, Cards]) -> list[Step]:
        rules, cards = self._rules, StackedCards([dealt])
        sides = {bet.id: self._stakes[bet.id] for bet in rules.side_bets if self._stakes[bet.id]}
        state, step = self.step(
            self.engine.idle, Deal(self._stakes[rules.base_wager.id], sides), cards
        )
        steps = [step]
        while isinstance(state, TableState) and state.phase != "idle":
            decision = rules.decision(state.decision)
            move = self._choice(decision, state.ante_minor)
            if isinstance(move, Raise) and decision.raises.get(
                move.amount_minor // state.ante_minor
            ):
                self._check_counts(
                    recorded, set(decision.seen) & set(rules.player_hand.places), folded=True
                )
            state, step = self.step(state, move, cards)
            steps.append(step)
        return steps

    def _choice(self, decision: Decision, ante_minor: int) -> Move:
        stake_minor = self._stakes[decision.wager]
        if decision.takes_back:
            return Check() if stake_minor else TakeBack()
        later = self._rules.decisions[self._rules.decisions.index(decision) + 1 :]
        placed_later = any(
            each.wager == decision.wager and stake_minor == times * ante_minor
            for each in later
            for times in each.raises
        )
        return Raise(stake_minor) if stake_minor and not placed_later else declining(decision)

    def _check_stakes(self, resolved: Resolved) -> None:
        """The choices must come to just the stakes that are recorded."""
        played = {each.wager: each.stake_minor for each in resolved.wagers}
        for wager in self._rules.staked_wagers:
            if (due_minor := played.get(wager.id, 0)) != self._stakes[wager.id]:
                rule = RuleId.ANTE if wager.stake == "ante" else RuleId.FOLD
                expected = f"{self.money(due_minor)} on {wager.id}"
                raise FaultError("stake", rule, expected, self._stakes_in_words())

    def _check_counts(self, recorded: dict[Holder, Cards], needed: set[int], folded: bool) -> None:
        for holder, cards in recorded.items():
            column, places = COLUMN_OF_HOLDER[holder], self._rules.places[holder]
            is_short = not needed.isdisjoint(places[len(cards) :])
            if is_short and not cards:
                raise NotRecordedError(f"{column}: it is blank")
            if is_short and folded:
                raise NotRecordedError(f"{column}: it lacks cards that a wager was settled on")
            if is_short or len(cards) > len(places):
                expected = f"{counted(len(places), 'card')} in {column}"
                raise FaultError("card", "deal.order", expected, show_cards(cards))

    def _holds_in_any_currency(self, settled: CheckedRow, resolved: Resolved) -> bool:
        """A fixed prize does not, nor a win so large that a cap like the spec's could cut it."""
        rules, due_minor = self._rules, settled.win_due_minor
        if any(each.table and rules.wagers[each.wager].fixed_prizes for each in resolved.wagers):
            return False
        is_large = (
            due_minor * rules.ante_max_minor > rules.max_payout_minor * settled.own.ante_minor
        )
        return rules.max_payout == "none" or not is_large or settled.paid_minor >= due_minor

    def refusal_as_fault(self, refusal: RefusedError) -> tuple[str, str]:
        return "stake", self._stakes_in_words()

    def _stakes_in_words(self) -> str:
        return ", ".join(f"{wager} {self.money(stake)}" for wager, stake in self._stakes.items())


def _likeliest(resolved: Resolved) -> str:
    """One sum cannot show which wager was paid wrongly, so that of the largest pay is named."""
    if any(each.cut_minor for each in resolved.wagers):
        return RuleId.MAX_PAYOUT
    largest = max(resolved.wagers, key=lambda each: (bool(each.table), each.returned_minor))
    return RuleId.FOLD if largest.outcome == "fold" else f"wager.{largest.wager}"
