"""A recorded video poker round, settled again by the engine."""

import re
from fractions import Fraction
from itertools import chain, filterfalse
from math import ceil
from typing import Any

from certification.histories.settling import FaultError, Settled, Settler, as_bits
from certification.ingest.mapping import Mapping
from certification.ingest.values import UnreadableError
from certification.wording import counted
from game.card_source import StackedCards
from game.cards import HAND_SIZE, JOKER, STANDARD_DECK, Cards, show_cards
from game.errors import MalfunctionError, RefusedError
from game.money import JackpotAwarded
from game.video_poker import jackpot
from game.video_poker.model import Collect, Deal, Double, Draw, Pick
from specs.model import Spec
from specs.video_poker import RuleId, VideoPokerRules

EVERY_ROUND = (
    *(RuleId.DECK, RuleId.ORDER, RuleId.PRICE, RuleId.HANDS, RuleId.HOLD),
    *("round.end", "stakes.total", "deal.one_hand", "ranking.one_line"),
)
SOME_ROUNDS = (
    *("draw.replaces", RuleId.OWN_DECK, RuleId.HOLD_MINIMUM, "stakes.locked", "stakes.price_steps"),
    *("ranking.wild", "ranking.natural_royal", "ranking.ace", "ranking.nothing", "pay.times_price"),
    *("jackpot.hand", "jackpot.share", "jackpot.split", "jackpot.any_price", "jackpot.floor"),
    *("jackpot.contribution", "jackpot.reset", "double.offer", "double.higher", "double.lower"),
    *("double.tie", "double.ranks", "double.again", RuleId.DOUBLE_COUNT, RuleId.DOUBLE_WIN),
)

_ACES = frozenset(STANDARD_DECK[-4:])
_RULE_OF_ENDING = {"double_count_limit": RuleId.DOUBLE_COUNT, "double_win_limit": RuleId.DOUBLE_WIN}


class VideoPokerSettler(Settler):
    def __init__(self, spec: Spec, mapping: Mapping) -> None:
        super().__init__(spec, mapping)
        self._rules: VideoPokerRules = self.idle.engine.rules
        self._floor_minor = self._rules.jackpot.floor_minor if self._rules.jackpot else 0
        self._lines = {line.id: place for place, line in enumerate(self._rules.pay_table)}
        self._lines["nothing"] = len(self._lines)
        self._names = [*(name for name, _ in spec.pay_lines()), "ranking.nothing"]
        self._wilds = {JOKER, *(x for x in STANDARD_DECK if x.name[0] == spec.deck.wild_rank)}
        categories = enumerate(line.when.category or "" for line in self._rules.pay_table)
        self._straights = {place for place, category in categories if "straight" in category}
        self._deal = Deal(0, 0)

    def read_stakes(self, settled: Settled) -> None:
        try:
            hands = self.read.count(self.cells["hands"])
        except UnreadableError as error:
            raise UnreadableError(f"hands: {error}") from None
        self._deal = Deal(self.amount("price"), hands)
        settled.staked_minor, settled.kind = self._deal.price_minor * hands, hands
        if self._rules.jackpot and self.has("jackpot_meter"):
            settled.meter_minor = self.amount("jackpot_meter", round_down=True)

    def play(self, settled: Settled) -> None:
        self.rate(settled, dealt := self.cards("dealt"))
        held, finals = self.cards("held"), self._finals()
        doubles = self._doubles() if self.has("doubles") else []
        win_minor = self.amount("win") if self.has("win") and not settled.void else None
        if not (dealt and finals):
            raise UnreadableError(f"{'final' if dealt else 'dealt'}: it is blank")
        is_held = set(held).__contains__
        draws = [tuple(filterfalse(is_held, final)) for final in finals]
        meter_minor = max(self._floor_minor, settled.meter_minor or 0)
        try:
            state, events = self._draw(dealt, held, finals, draws, meter_minor)
            awarded = events[1] if events[1:] and isinstance(events[1], JackpotAwarded) else None
            if awarded and settled.meter_minor is None and not settled.void:
                settled.award_unchecked = True
                meter_minor = self._implied_meter(
                    events[0].win_minor - awarded.award_minor,
                    win_minor,
                    settled.paid_minor,
                    doubles,
                )
                state, events = self._draw(dealt, held, finals, draws, meter_minor)
                awarded = events[1]
                if win_minor is not None or settled.paid_minor:
                    settled.meter_minor, settled.meter_slack_minor = (
                        meter_minor,
                        ceil(1 / self._share()),
                    )
            settled.award_minor = awarded.award_minor if awarded else 0
            drawn, at_stake = events[0], list[int]()
            for pair in doubles if not settled.void else ():
                at_stake += [*pair, events[0].win_minor]
                unseen = [card for card in STANDARD_DECK[:5] if card not in pair]
                cards = StackedCards([(*pair, *unseen[:3])])
                state, events = self.step(self.step(state, Double(), cards)[0], Pick(1), cards)
            if state.phase != "idle":
                state, events = self.step(state, Collect(), StackedCards(()))
        except RefusedError as refusal:
            cause = "stake" if refusal.rule.startswith("stakes.") else "move"
            raise FaultError(
                cause, refusal.rule, f"a legal {cause}", f"{self._choices(cause)}. {refusal.reason}"
            ) from None
        except MalfunctionError as error:
            raise FaultError(
                "card", error.rule, "cards that one deck can give", error.reason
            ) from None

        settled.due_minor, settled.win_due_minor = events[-2].amount_minor, drawn.win_minor
        rule = "jackpot.share" if awarded else "pay.times_price"
        if win_minor is not None:
            self.compare(settled, "win", rule, drawn.win_minor, win_minor)
        ranks = [(up.rank, picked.rank) for up, picked in doubles]
        of_doubles = [
            "double.tie" if a == b else "double.higher" if b > a else "double.lower"
            for a, b in ranks
        ]
        if doubles and not settled.faults:
            rule = "double.tie" if "double.tie" in of_doubles else of_doubles[-1]
        self.compare(settled, "paid", rule, events[-2].amount_minor, settled.paid_minor)

        lines, price_minor = (
            [self._lines[hand.line] for hand in drawn.hands],
            self._deal.price_minor,
        )
        settled.exercised = [*self._exercised(held, finals, lines, settled), *of_doubles]
        if doubles:
            settled.exercised += [
                "double.offer",
                "stakes.locked",
                *["double.again"] * (len(doubles) > 1),
            ]
            settled.exercised += ["double.ranks"] * any({2, 14} & {*pair} for pair in ranks)
        if limit := _RULE_OF_ENDING.get(events[-1].reason):
            settled.exercised.append(limit)
        bet = [
            price_minor,
            len(finals),
            meter_minor,
            len(doubles),
            settled.paid_minor,
        ]
        settled.sample = {
            "rounds": [*dealt, as_bits(held), *bet],
            "draws": list(chain.from_iterable(draws)),
            "lines": lines,
            "doubles": at_stake,
        }

    def _draw(
        self, dealt: Cards, held: Cards, finals: list[Cards], draws: list[Cards], meter_minor: int
    ) -> tuple[Any, Any]:
        cards = StackedCards([dealt, *draws])
        state, _ = self.step(self.idle.state, self._deal, cards)
        if len(finals) != self._deal.hands:
            raise FaultError(
                "card", RuleId.HANDS, counted(self._deal.hands, "final hand"), str(len(finals))
            )
        try:
            if {*map(len, finals), *map(len, map(set, finals))} == {HAND_SIZE} and (
                len(held) < HAND_SIZE or not any(draws)
            ):
                return self.step(state, Draw(held), cards, meter_minor)
        except MalfunctionError:
            pass  # it can be said more plainly than the engine can
        for number, (final, draw) in enumerate(zip(finals, draws, strict=True), start=1):
            if reason := _impossible(final, draw, dealt, held):
                expected = f"{show_cards(held) or 'nothing'} and new cards in hand {number}"
                raise FaultError(
                    "card", RuleId.OWN_DECK, expected, f"{show_cards(final)}: {reason}"
                )
        return self.step(state, Draw(held), cards, meter_minor)

    def _finals(self) -> list[Cards]:
        hands = [self.cards("final", text) for text in self.cells["final"].split("|")]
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

    def _implied_meter(
        self, fixed_minor: int, win_minor: int | None, paid_minor: int, doubles: list[Cards]
    ) -> int:
        """With no meter recorded: the one, not below the floor, that would explain the win."""
        if win_minor is None:
            win_minor, double = paid_minor, self._rules.double
            for up, picked in doubles if double else ():
                if double and (
                    picked.rank > up.rank or (picked.rank == up.rank and double.tie == "win")
                ):
                    win_minor //= double.multiplier
        return max(self._floor_minor, ceil((win_minor - fixed_minor) / self._share()))

    def _share(self) -> Fraction:
        assert self._rules.jackpot
        bet = self._deal.price_minor, self._deal.hands
        return Fraction(*jackpot.share(self._rules, self._rules.jackpot, *bet))

    def _choices(self, cause: str) -> str:
        if cause == "stake":
            return f"{counted(self._deal.hands, 'hand')} at {self.money(self._deal.price_minor)}"
        return "; ".join(
            f"{x} {self.cells.get(x, '')[:80] or 'none'}" for x in ("dealt", "held", "doubles")
        )

    def _exercised(
        self, held: Cards, finals: list[Cards], lines: list[int], settled: Settled
    ) -> set[str]:
        rules, price_minor = self._rules, self._deal.price_minor
        seen = {self._names[line] for line in {*lines}}
        if settled.win_due_minor:
            seen.add("pay.times_price")
            winners = [x for x in zip(finals, lines, strict=True) if x[1] < len(rules.pay_table)]
            if any(not self._wilds.isdisjoint(final) for final, _ in winners):
                seen.add("ranking.wild")
            if any(line in self._straights and not _ACES.isdisjoint(x) for x, line in winners):
                seen.add("ranking.ace")
        conditions = {
            "draw.replaces": len(held) < HAND_SIZE,
            RuleId.OWN_DECK: len(held) < HAND_SIZE and len(finals) > 1,
            RuleId.HOLD_MINIMUM: len(held) == rules.min_hold,
            "stakes.price_steps": price_minor in rules.prices_minor[1:-1],
        }
        if rules.jackpot and settled.award_minor:
            seen |= {"jackpot.hand", "ranking.natural_royal"}
            conditions |= {
                "jackpot.share": not settled.award_unchecked,
                "jackpot.split": lines.count(self._lines[rules.jackpot.line]) > 1,
                "jackpot.any_price": price_minor < rules.top_price_minor,
            }
        return seen.union([rule for rule, met in conditions.items() if met])


def _impossible(final: Cards, draw: Cards, dealt: Cards, held: Cards) -> str | None:
    if len(final) != HAND_SIZE:
        return f"it has {counted(len(final), 'card')}"
    if twice := next((card for card in final if final.count(card) > 1), None):
        return f"{twice} appears twice"
    if gone := next((card for card in held if card not in final), None):
        return f"the held {gone} is gone"
    back = next((card for card in draw if card in dealt), None)
    return f"the discarded {back} came back" if back else None
