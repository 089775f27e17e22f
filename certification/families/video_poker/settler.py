"""A recorded video poker round, settled again by the engine."""

import dataclasses
import re
from contextlib import suppress
from fractions import Fraction
from itertools import filterfalse
from math import ceil

from msgspec import Struct

from certification.families.video_poker.round_columns import VideoPokerRow
from certification.histories.settling import (
    NO_LIMIT_MINOR,
    CheckedRow,
    FaultError,
    Settler,
    StandIns,
    only,
)
from certification.ingest.mapping import Mapping
from certification.ingest.values import NotRecordedError, UnreadableError, unpacked
from certification.wording import counted
from game.card_source import StackedCards
from game.cards import HAND_SIZE, STANDARD_DECK, Cards, show_cards
from game.errors import MalfunctionError, RefusedError
from game.families.video_poker import jackpot
from game.families.video_poker.engine import VideoPokerEngine
from game.families.video_poker.model import Collect, Deal, Double, DoubleDecided, Draw, Drawn, Pick
from game.families.video_poker.rules_applied import rule_of_double
from game.money import JackpotAwarded, Paid
from game.pay_lines import NOTHING
from game.round import State, Step
from specs.families.video_poker.rules import RuleId, VideoPokerRules
from specs.model import Currency, Spec


class _Recorded(Struct):
    dealt: Cards
    held: Cards
    finals: list[Cards]
    draws: list[Cards]
    """The new cards of each final hand."""
    doubles: list[Cards]
    """The up card and the picked card of each."""
    win_minor: int | None
    meter_minor: int


class VideoPokerSettler(Settler):
    def __init__(self, spec: Spec, mapping: Mapping, currency: Currency) -> None:
        super().__init__(spec, mapping, currency)
        self._rules = VideoPokerRules.of(self.spec)
        self._floor_minor = self._rules.jackpot.floor_minor if self._rules.jackpot else 0
        lines = [*(line.id for line in self._rules.pay_table), NOTHING]
        self._places = {line: place for place, line in enumerate(lines)}
        self._deal = Deal(0, 0)

    def read_stakes(self, settled: CheckedRow) -> None:
        price_minor, coins = self.amount("price"), self._rules.coins_max
        if self.has("coins") or len(self._rules.coin_counts) > 1:
            coins = self.count("coins")
        hands = self.count("hands") if self.has("hands") else self._hands_shown(price_minor * coins)
        self._deal = Deal(price_minor, hands, coins)
        settled.staked_minor = self._deal.stake_minor
        settled.own = VideoPokerRow(price_minor, hands, coins)
        if not self.has_limits:
            self._allow_any_sum()
        elif self._rules.jackpot and self.has("jackpot_meter"):
            settled.meter_minor = self.amount("jackpot_meter", round_down=True)

    def _allow_any_sum(self) -> None:
        assert isinstance(self.engine, VideoPokerEngine)
        rules = self._rules
        self.engine.rules = dataclasses.replace(
            rules,
            currency=self.read.currency,
            prices_minor=(max(1, self._deal.price_minor),),
            double=rules.double and dataclasses.replace(rules.double, win_max_minor=NO_LIMIT_MINOR),
        )

    def _hands_shown(self, hand_stake_minor: int) -> int:
        """Where no column counts them. A void may have come before there were any final hands."""
        with suppress(UnreadableError):
            if finals := self._finals():
                return len(finals)
        if self.has("staked") and hand_stake_minor > 0:
            return abs(self.amount("staked")) // hand_stake_minor
        if len(self._rules.hand_counts) == 1:
            return self._rules.hands_max
        self._finals()  # If they cannot be read, that is the reason to give.
        raise UnreadableError("final: it is blank, and nothing else gives the number of hands")

    def play(self, settled: CheckedRow) -> None:
        recorded = self._read(settled)
        state, steps = self._draw(recorded)
        if (award_minor := _award_minor(steps[-1])) is not None:
            if settled.meter_minor is None and self.has_limits and not settled.void:
                self._imply_meter(settled, recorded, only(Drawn, steps[-1]).win_minor - award_minor)
                state, steps = self._draw(recorded)
            settled.award_minor = _award_minor(steps[-1]) or 0
        drawn = only(Drawn, steps[-1])

        at_stake_minor = [drawn.win_minor]
        for pair in recorded.doubles:
            # A history shows only the card that was picked, so any others lie beside it.
            unseen = [card for card in STANDARD_DECK[:5] if card not in pair]
            cards = StackedCards([(*pair, *unseen[:3])])
            for move in (Double(), Pick(1)):
                state, step = self.step(state, move, cards)
                steps.append(step)
            settled.stand_ins[len(steps) - 1] = StandIns(tuple(unseen[:3]), "pick a card")
            at_stake_minor.append(only(DoubleDecided, steps[-1]).win_minor)
        if state.phase != "idle":
            state, step = self.step(state, Collect(), StackedCards(()))
            steps.append(step)

        settled.due_minor = only(Paid, steps[-1]).amount_minor
        settled.win_due_minor = drawn.win_minor
        if self.has_limits or not settled.award_minor:
            self._compare_amounts(settled, recorded, settled.due_minor)
        settled.steps = steps
        settled.exercised = self.engine.rules_applied(steps)
        if settled.award_unchecked:
            settled.exercised.discard("jackpot.share")
        own: VideoPokerRow = settled.own
        own.held, own.finals = recorded.held, recorded.finals
        own.lines = [self._places[hand.line] for hand in drawn.hands]
        own.meter_minor, own.win_minor = recorded.meter_minor, drawn.win_minor
        own.doubles = recorded.doubles
        own.at_stake_minor = at_stake_minor[:-1]

    def refusal_as_fault(self, refusal: RefusedError) -> tuple[str, str]:
        if refusal.rule.startswith("stakes."):
            deal = self._deal
            coins = f" of {counted(deal.coins, 'coin')}" if self.has("coins") else ""
            return (
                "stake",
                f"{counted(deal.hands, 'hand')}{coins} at {self.money(deal.price_minor)}",
            )
        columns = ("dealt", "held", "doubles")
        return "move", "; ".join(f"{x} {self.cells.get(x, '')[:80] or 'none'}" for x in columns)

    def _read(self, settled: CheckedRow) -> _Recorded:
        if self.is_a_hand(dealt := self.cards("dealt")):
            settled.dealt, settled.own.dealt = True, dealt
        held, finals = self._held(dealt), self._finals()
        if settled.void and finals and not held:  # A discard never comes back, so these were held.
            held = tuple(card for card in dealt if all(card in final for final in finals))
        doubles = self._doubles() if self.has("doubles") and not settled.void else []
        win_minor = self.amount("win") if self.has("win") and not settled.void else None
        if not (dealt and finals):
            raise NotRecordedError(f"{'final' if dealt else 'dealt'}: it is blank")
        is_held = set(held).__contains__
        draws = [tuple(filterfalse(is_held, final)) for final in finals]
        meter_minor = max(self._floor_minor, settled.meter_minor or 0)
        return _Recorded(dealt, held, finals, draws, doubles, win_minor, meter_minor)

    def _compare_amounts(self, settled: CheckedRow, recorded: _Recorded, due_minor: int) -> None:
        rule = "jackpot.share" if settled.award_minor else "pay.times_price"
        if recorded.win_minor is not None:
            self.compare(settled, "win", rule, settled.win_due_minor, recorded.win_minor)
        if recorded.doubles and not settled.faults:
            rules = [rule_of_double(*pair) for pair in recorded.doubles]
            rule = "double.tie" if "double.tie" in rules else rules[-1]
        self.compare(settled, "paid", rule, due_minor, settled.paid_minor)

    def _draw(self, recorded: _Recorded) -> tuple[State, list[Step]]:
        dealt, held, finals, draws = recorded.dealt, recorded.held, recorded.finals, recorded.draws
        cards = StackedCards([dealt, *draws])
        state, deal = self.step(self.engine.idle, self._deal, cards)
        if len(finals) != self._deal.hands:
            expected = counted(self._deal.hands, "final hand")
            raise FaultError("card", RuleId.HANDS, expected, str(len(finals)))
        # With five cards in each hand, the engine refuses any draw that is not a true one.
        sizes = {*map(len, finals), *map(len, map(set, finals))}
        if sizes == {HAND_SIZE} and (len(held) < HAND_SIZE or not any(draws)):
            try:
                state, step = self.step(state, Draw(held), cards, recorded.meter_minor)
                return state, [deal, step]
            except MalfunctionError:
                pass  # it can be said more plainly than the engine can
        for number, (final, draw) in enumerate(zip(finals, draws, strict=True), start=1):
            if reason := _impossible(final, draw, dealt, held):
                expected = f"{show_cards(held) or 'nothing'} and new cards in hand {number}"
                raise FaultError(
                    "card", RuleId.OWN_DECK, expected, f"{show_cards(final)}: {reason}"
                )
        state, step = self.step(state, Draw(held), cards, recorded.meter_minor)
        return state, [deal, step]

    def _held(self, dealt: Cards) -> Cards:
        text = unpacked(self.cells["held"])
        try:
            if (places := self.read.held_places(text)) is None:
                return self.read.held_cards(text)
        except UnreadableError as error:
            raise UnreadableError(f"held: {error}") from None
        return tuple(card for place, card in enumerate(dealt) if place in places)

    def _finals(self) -> list[Cards]:
        hands = [self.cards("final", text) for text in unpacked(self.cells["final"]).split("|")]
        if set(map(len, hands)) == {HAND_SIZE}:
            return hands
        if len(hands) == 1 or all(len(hand) <= 1 for hand in hands):
            cards = sum(hands, ())
            if len(cards) % HAND_SIZE == 0:
                return [cards[at : at + HAND_SIZE] for at in range(0, len(cards), HAND_SIZE)]
        return [hand for hand in hands if hand]

    def _doubles(self) -> list[Cards]:
        cards = self.cards("doubles", re.sub("-?[>→]", " ", self.cells["doubles"]))
        if len(cards) % 2:
            raise UnreadableError("doubles: each needs its up card and its picked card")
        return [cards[at : at + 2] for at in range(0, len(cards), 2)]

    def _imply_meter(self, settled: CheckedRow, recorded: _Recorded, fixed_minor: int) -> None:
        """With no meter recorded, take the one, not below the floor, that explains the win."""
        rules, win_minor = self._rules, recorded.win_minor
        assert rules.jackpot
        if win_minor is None:
            win_minor = settled.paid_minor
            if double := rules.double:
                winning = {"double.higher", "double.tie" if double.tie == "win" else ""}
                won = sum(rule_of_double(*pair) in winning for pair in recorded.doubles)
                win_minor //= double.multiplier**won
        bet = self._deal.price_minor * self._deal.coins, self._deal.hands
        share = Fraction(*jackpot.share(rules, rules.jackpot, *bet))
        recorded.meter_minor = max(self._floor_minor, ceil((win_minor - fixed_minor) / share))
        settled.award_unchecked = True
        if recorded.win_minor is not None or settled.paid_minor:
            settled.meter_minor, settled.meter_slack_minor = recorded.meter_minor, ceil(1 / share)


def _award_minor(draw: Step) -> int | None:
    return next((x.award_minor for x in draw.events if isinstance(x, JackpotAwarded)), None)


def _impossible(final: Cards, draw: Cards, dealt: Cards, held: Cards) -> str | None:
    if len(final) != HAND_SIZE:
        return f"it has {counted(len(final), 'card')}"
    if twice := next((card for card in final if final.count(card) > 1), None):
        return f"{twice} appears twice"
    if gone := next((card for card in held if card not in final), None):
        return f"the held {gone} is gone"
    back = next((card for card in draw if card in dealt), None)
    return f"the discarded {back} came back" if back else None
