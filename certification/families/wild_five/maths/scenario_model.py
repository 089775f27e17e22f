"""What a Wild Five scenario should show, worked out without the engine."""

import numpy as np

from certification.analysis.maths.boards import board_of
from certification.analysis.maths.scenario_model import ScenarioModel, require
from certification.analysis.maths.strength import CATEGORY_SHIFT, category_of, strength
from certification.core.interface.driver import Facts
from certification.families.wild_five.maths.dealer import (
    STANDS,
    dealer_discard,
    qualifying_strength,
)
from certification.families.wild_five.maths.showdowns import Ending, net_antes
from certification.families.wild_five.maths.side_bets import (
    lines_of,
    marked_strengths,
    wild_7_return_minor,
)
from game.cards import Cards, deck_with, parse_cards, show_cards
from specs.families.wild_five.rules import RuleId, WildFiveRules, whole_pay
from specs.json_text import Json
from specs.model import Spec

_OPENING = ("ante", "bonus", "wild_5", "wild_7")


class WildFiveModel(ScenarioModel):
    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.rules = WildFiveRules.of(spec)
        self.opening: dict[str, int] = {}
        self.cards: Cards = ()

    def move(self, move: Json) -> Facts:
        require(bool(self.cards) == (move["move"] in ("fold", "play")), RuleId.ORDER)
        match move["move"]:
            case "deal":
                return self._deal({x: move.get(f"{x}_minor", 0) for x in _OPENING})
            case "quick_replay":
                require(bool(self.opening), RuleId.QUICK_REPLAY)
                return self._deal(self.opening)
            case "play":
                return self._play(move["play_minor"], parse_cards(move.get("discard") or ""))
        ante = self.opening["ante"]
        return {"result": "fold"} | self._settle(self.opening, {"ante": -ante, "bonus": -ante}, {})

    def _deal(self, stakes: dict[str, int]) -> Facts:
        rules, (ante, bonus, wild_5, wild_7) = self.rules, stakes.values()
        require(ante in range(rules.ante_min_minor, rules.ante_max_minor + 1), RuleId.ANTE)
        require(bonus == ante, RuleId.BONUS_EQUALS_ANTE)
        wild_5_stakes = range(rules.wild_5_min_minor, rules.wild_5_max_minor + 1)
        require(wild_5 == 0 or wild_5 in wild_5_stakes, RuleId.WILD_5_STAKE)
        require(wild_7 == 0 or wild_7 == rules.wild_7_price_minor, RuleId.WILD_7_STAKE)
        require(ante % rules.stake_step_minor == wild_5 % rules.stake_step_minor == 0, RuleId.STEP)
        total = sum(stakes.values())
        require(self.real_minor - total >= ante * rules.play_multiple_min, RuleId.FUNDS)
        self.cards = self.take(0, 12, deck_with(1), RuleId.DECK)
        self.opening = stakes
        self.real_minor -= total
        return {"staked_minor": total, "shown": show_cards(self.cards[:5])}

    def _play(self, play_minor: int, discard: Cards) -> Facts:
        rules, ante = self.rules, self.opening["ante"]
        multiple, odd = divmod(play_minor, ante)
        require(not odd and multiple in rules.play_multiples, RuleId.PLAY_SIZE)
        require(play_minor <= self.real_minor, RuleId.FUNDS)
        require(set(discard) <= set(self.cards[:5]), RuleId.DISCARD)
        self.real_minor -= play_minor

        thrown = dealer_discard(rules, np.array(self.cards[5:10], dtype=np.int64))
        dealer_throws = () if thrown == STANDS else (deck_with(1)[thrown],)
        player = self._final(self.cards[:5], discard)
        dealer = self._final(self.cards[5:10], dealer_throws)
        ignored = CATEGORY_SHIFT if rules.ties == "category" else 0
        lead = (player >> ignored) - (dealer >> ignored)
        line = self._line("bonus", player)
        ending = Ending(
            "win" if lead > 0 else "loss" if lead < 0 else "tie",
            dealer >= qualifying_strength(rules),
            line,
        )
        antes = net_antes(rules, ending, multiple)
        nets = {x: n * ante for x, n in zip(("ante", "play", "bonus"), antes, strict=True)}

        lines = {}
        if lead > 0 and (ending.qualified or rules.unqualified_dealer == "ante_pushes"):
            hit = {"ante": 0 if ending.qualified else None, "play": 0, "bonus": line}
            lines = {wager: place for wager, place in hit.items() if place is not None}
        return {
            "staked_minor": play_minor,
            "player_hand": category_of(player),
            "dealer_discard": show_cards(dealer_throws) or None,
            "dealer_hand": category_of(dealer),
            "qualified": ending.qualified,
            "result": ending.result,
        } | self._settle(self.opening | {"play": play_minor}, nets, lines)

    def _final(self, hand: Cards, discard: Cards) -> int:
        return strength(board_of({*hand, *self.cards[10:]} - {*discard} if discard else hand))

    def _line(self, wager: str, marked: int) -> int | None:
        table = self.rules.pay_tables[wager]
        place = int(lines_of(np.array([marked]), table)[0])
        return place if place < len(table) else None

    def _settle(self, stakes: dict[str, int], nets: dict[str, int], lines: dict[str, int]) -> Facts:
        rules, five = self.rules, board_of(self.cards[:5])
        seven = marked_strengths(np.array([five | board_of(self.cards[10:])]))[0]
        for wager, marked in (("wild_5", strength(five)), ("wild_7", seven)):
            if stakes[wager]:
                nets[wager] = -stakes[wager]
                if (place := self._line(wager, marked)) is not None:
                    lines[wager], line = place, rules.pay_tables[wager][place]
                    at_odds = stakes[wager] * (whole_pay(line) + 1)
                    nets[wager] += (
                        at_odds if wager == "wild_5" else wild_7_return_minor(rules, line)
                    )

        shown, self.cards = show_cards(self.cards[5:]), ()
        ids = {wager: rules.pay_tables[wager][place].id for wager, place in lines.items()}
        paid = self.pay_wagers(stakes, nets, rules.max_payout, rules.max_payout_minor)
        return {"shown": shown, "lines": ids} | paid


def scenario_model(spec: Spec) -> ScenarioModel:
    return WildFiveModel(spec)
