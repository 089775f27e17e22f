"""A recorded Wild Five round, settled again by the engine."""

import dataclasses

from certification.families.wild_five.round_columns import RESULTS, WildFiveRow
from certification.histories.round_columns import NO_CARD
from certification.histories.settling import (
    NO_LIMIT_MINOR,
    CheckedRow,
    Fault,
    FaultError,
    Settler,
    StandIns,
    only,
)
from certification.ingest.mapping import Mapping
from certification.ingest.values import NotRecordedError
from certification.wording import counted
from game.card_source import StackedCards
from game.cards import HAND_SIZE, Card, Cards, deck_with, show_cards
from game.errors import RefusedError
from game.families.wild_five.dealer import ends_as_strong
from game.families.wild_five.engine import WildFiveEngine
from game.families.wild_five.model import Deal, Fold, Play, Settled, Showdown
from game.money import Paid
from specs.families.wild_five.rules import RuleId, WildFiveRules
from specs.model import Currency, Spec


class WildFiveSettler(Settler):
    def __init__(self, spec: Spec, mapping: Mapping, currency: Currency) -> None:
        super().__init__(spec, mapping, currency)
        self._rules = WildFiveRules.of(self.spec)
        self._deal, self._play_minor = Deal(0, 0), 0

    def read_stakes(self, settled: CheckedRow) -> None:
        ante_minor = self.amount("ante")
        side_bets = [self.amount(x) if self.has(x) else 0 for x in ("wild_5", "wild_7")]
        self._deal = Deal(ante_minor, ante_minor, *side_bets)
        # A round may be voided before there is any Play.
        self._play_minor = self.amount("play") if self.has("play") or not settled.void else 0
        settled.staked_minor = 2 * ante_minor + sum(side_bets) + self._play_minor
        settled.own = WildFiveRow(ante_minor, self._play_minor, side_bets[0], side_bets[1])
        if not self.has_limits:
            self._allow_any_sum()

    def _allow_any_sum(self) -> None:
        assert isinstance(self.engine, WildFiveEngine)
        self.engine.rules = dataclasses.replace(
            self._rules,
            currency=self.read.currency,
            stake_step_minor=1,
            ante_min_minor=1,
            ante_max_minor=NO_LIMIT_MINOR,
            wild_5_min_minor=1,
            wild_5_max_minor=NO_LIMIT_MINOR,
            wild_7_price_minor=max(1, self._deal.wild_7_minor),
            max_payout="none",
        )

    def _holds_in_any_currency(self, settled: CheckedRow, result: Settled) -> bool:
        """A fixed prize does not, nor a win so large that a cap like the spec's could cut it."""
        if any(wager.wager == "wild_7" and wager.line for wager in result.wagers):
            return False
        rules, due_minor = self._rules, settled.win_due_minor
        is_large = due_minor * rules.ante_max_minor > rules.max_payout_minor * self._deal.ante_minor
        return rules.max_payout == "none" or not is_large or settled.paid_minor >= due_minor

    def play(self, settled: CheckedRow) -> None:
        if self.is_a_hand(player := self.cards("player_cards")):
            settled.dealt, settled.own.player = True, player
        if settled.void and not self._play_minor:
            return  # it may have come before the decision, so there is no telling how it would end
        discard = self._one_card("discard")
        dealer_discard = self._one_card("dealer_discard")
        player, dealer, community = self._table()
        if not self._play_minor and (discard or dealer_discard):
            found = str(discard or dealer_discard)
            raise FaultError("move", RuleId.FOLD, "no discard on a fold", found)
        layout = player + dealer + community
        if not (dealer and community):  # a fold need not show the cards that it never met
            spare = tuple(card for card in deck_with(1) if card not in layout)
            settled.stand_ins[1] = StandIns(spare)
            layout = player + (dealer or spare[:5]) + (community or spare[5:7])

        cards = StackedCards([layout])
        state, deal = self.step(self.engine.idle, self._deal, cards)
        move = Play(self._play_minor, discard) if self._play_minor else Fold()
        _, decision = self.step(state, move, cards)
        result, due_minor = only(Settled, decision), only(Paid, decision).amount_minor
        settled.exercised = self.engine.rules_applied([deal, decision])
        if self._play_minor and "dealer_discard" in self.cells:
            _compare_discards(settled, only(Showdown, decision), dealer, dealer_discard)
        settled.due_minor = settled.win_due_minor = due_minor
        if self.has_limits or self._holds_in_any_currency(settled, result):
            self.compare(settled, "paid", _likeliest(result), due_minor, settled.paid_minor)
        settled.steps = [deal, decision]
        own: WildFiveRow = settled.own
        own.dealer, own.community = dealer or own.dealer, community or own.community
        own.discard = discard or NO_CARD
        _note_the_result(own, result)

    def refusal_as_fault(self, refusal: RefusedError) -> tuple[str, str]:
        if refusal.rule == RuleId.DISCARD:
            return "move", str(self._one_card("discard"))
        stakes = self._deal.stakes_minor() | {"play": self._play_minor}
        return "stake", ", ".join(f"{wager} {self.money(x)}" for wager, x in stakes.items())

    def _one_card(self, column: str) -> Card | None:
        if self.cells.get(column, "stand").strip().lower() == "stand":
            return None
        cards = self.cards(column)
        if len(cards) > 1:
            raise FaultError("move", RuleId.DISCARD, f"one {column} at most", show_cards(cards))
        return cards[0] if cards else None

    def _table(self) -> tuple[Cards, Cards, Cards]:
        played = bool(self._play_minor)
        player, dealer, community = map(self.cards, ("player_cards", "dealer_cards", "community"))
        for column, cards, count, needed in (
            ("player_cards", player, HAND_SIZE, True),
            ("dealer_cards", dealer, HAND_SIZE, played),
            ("community", community, 2, played or self._deal.wild_7_minor),
        ):
            if needed and not cards:
                raise NotRecordedError(f"{column}: it is blank")
            if cards and len(cards) != count:
                raise FaultError(
                    "card", "deal.order", f"{counted(count, 'card')} in {column}", show_cards(cards)
                )
        return player, dealer, community


def _compare_discards(
    settled: CheckedRow, showdown: Showdown, dealer: Cards, recorded: Card | None
) -> None:
    if not ends_as_strong(dealer, showdown.dealer_discard, recorded):
        expected = f"{showdown.dealer_discard or 'a stand'} from {show_cards(dealer)}"
        rule, found = showdown.dealer_rule or "", str(recorded or "a stand")
        settled.faults.append(Fault("dealer_discard", rule, expected, found, settled.staked_minor))


def _likeliest(result: Settled) -> str:
    """One sum cannot show which wager was paid wrongly, so the rule of the rarest win is named."""
    if any(wager.cut_minor for wager in result.wagers):
        return RuleId.MAX_PAYOUT
    rules = {
        wager.wager: wager.rule for wager in result.wagers if wager.line or wager.wager == "ante"
    }
    return next(rules[wager] for wager in ("wild_7", "wild_5", "bonus", "ante") if wager in rules)


def _note_the_result(own: WildFiveRow, result: Settled) -> None:
    own.result = RESULTS.index(result.result)
    for wager in result.wagers:
        if wager.wager == "wild_5":
            own.wild_5_back_minor = wager.returned_minor + wager.cut_minor
        elif wager.wager == "wild_7":
            own.wild_7_back_minor = wager.returned_minor + wager.cut_minor
            own.wild_7_paid_minor = wager.returned_minor
