"""What a video poker scenario should show, worked out without the engine."""

from fractions import Fraction

import numpy as np

from certification.analysis.maths.scenario_model import ScenarioModel, StoppedError, require
from certification.analysis.maths.wager import NOTHING
from certification.core.interface.driver import Facts, Given
from certification.families.video_poker.maths.lines import lines_of
from certification.families.video_poker.maths.prizes import prizes_at
from game.cards import Cards, deck_with, parse_cards, show_cards
from specs.families.video_poker.rules import RuleId, VideoPokerRules
from specs.json_text import Json
from specs.model import Spec

_MICRO = 10_000


class VideoPokerModel(ScenarioModel):
    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.rules = VideoPokerRules.of(spec)
        self.floor_micro = self.rules.jackpot.floor_minor * _MICRO if self.rules.jackpot else 0
        self.bonus_minor, self.meter_micro, self.purchasing = 0, self.floor_micro, True
        self.next_moves: tuple[str, ...] = ("deal",)
        self.ended: str | None = None

    def books(self) -> Facts:
        return super().books() | {
            "bonus_minor": self.bonus_minor,
            "meter_minor": self.meter_micro // _MICRO,
            "meter_micro": self.meter_micro,
        }

    def arrange(self, given: Given, stacks: list[Cards]) -> None:
        super().arrange(given, stacks)
        if given.bonus_minor is not None:
            self.bonus_minor = given.bonus_minor
        if given.purchasing is not None:
            self.purchasing = given.purchasing
        if given.meter_minor is not None:
            self.meter_micro = given.meter_minor * _MICRO

    def move(self, move: Json) -> Facts:
        if move["move"] not in self.next_moves:
            raise StoppedError("refused", self._why_not(move["move"]))
        match move["move"]:
            case "deal":
                return self._deal(move["price_minor"], move["hands"], move.get("coins", 1))
            case "draw":
                return self._draw(parse_cards(move["hold"]))
            case "double":
                self.laid_out = self.take(0, 5, deck_with(0), RuleId.DECK)
                self.next_moves = ("pick",)
                return {"shown": str(self.laid_out[0]), "ended": None}
            case "pick":
                return self._pick(move["position"])
        return self._pay("collected")

    def _why_not(self, move: str) -> str:
        if move == "deal":
            return RuleId.LOCKED
        if self.next_moves == ("pick",):
            return RuleId.DOUBLE_COMMITTED
        if move != "double" or not self.rules.double:
            return RuleId.ORDER
        limits = {"double_count_limit": RuleId.DOUBLE_COUNT, "double_win_limit": RuleId.DOUBLE_WIN}
        return limits.get(self.ended or "", RuleId.DOUBLE_OFFER)

    def _deal(self, price_minor: int, hands: int, coins: int) -> Facts:
        rules, stake_minor = self.rules, price_minor * coins * hands
        require(price_minor in rules.prices_minor, RuleId.PRICE)
        require(coins in rules.coin_counts, RuleId.COINS if rules.coins_max > 1 else RuleId.PRICE)
        require(hands in rules.hand_counts, RuleId.HANDS)
        require(stake_minor <= self.real_minor, RuleId.REAL_MONEY)
        self.dealt = self.take(0, 5, deck_with(rules.deck.jokers), RuleId.DECK)
        self.price_minor, self.hands, self.coins = price_minor, hands, coins
        self.wins_real_money = self.purchasing
        self.next_moves, self.doubles, self.ended = ("draw",), 0, None
        self.real_minor -= stake_minor
        if rules.jackpot:
            self.meter_micro += stake_minor * rules.jackpot.contribution_basis_points
        return {"staked_minor": stake_minor, "shown": show_cards(self.dealt), "ended": None}

    def _draw(self, hold: Cards) -> Facts:
        rules = self.rules
        require(len(set(hold) & set(self.dealt)) == len(hold), RuleId.HOLD)
        require(len(hold) >= rules.min_hold, RuleId.HOLD_MINIMUM)
        rest = set(deck_with(rules.deck.jokers)) - set(self.dealt)
        finals = []
        for hand in range(self.hands):
            drawn = list(self.take(hand, 5 - len(hold), rest, RuleId.OWN_DECK))
            finals.append([card if card in hold else drawn.pop(0) for card in self.dealt])
        conditions = tuple(line.when for line in rules.pay_table)
        places = lines_of(np.array(finals, dtype=np.int64), rules.deck, conditions).tolist()
        ids = [*(line.id for line in rules.pay_table), NOTHING]
        lines = [ids[place] for place in places]

        meter_minor, stake_minor = self.meter_micro // _MICRO, self.price_minor * self.coins
        prizes = prizes_at(rules, self.hands, self.price_minor, meter_minor, self.coins)
        sharing = places.count(prizes.jackpot_line)
        award_minor = self._take_award(int(prizes.award * stake_minor)) if sharing else 0
        fixed, wins = [*prizes.fixed, Fraction()], []
        for place in places:
            if place == prizes.jackpot_line:
                wins.append(-(-award_minor // sharing))  # The earliest hands round up.
                award_minor, sharing = award_minor - wins[-1], sharing - 1
            else:
                wins.append(int(fixed[place] * stake_minor))
        self.win_minor = sum(wins)
        facts = {"hands": list(map(show_cards, finals)), "lines": lines, "wins_minor": wins}
        return facts | self._offer_or_pay("no_win")

    def _take_award(self, award_minor: int) -> int:
        assert self.rules.jackpot, "only a jackpot has an award"
        keeps = self.rules.jackpot.reset == "keep_remainder"
        self.meter_micro = max(self.floor_micro, keeps * (self.meter_micro - award_minor * _MICRO))
        return award_minor

    def _pick(self, position: int) -> Facts:
        require(position in range(1, 5), RuleId.DOUBLE_PICK)
        assert self.rules.double, "only a double leads to a pick"
        lead = self.laid_out[position] // 4 - self.laid_out[0] // 4
        result = "win" if lead > 0 else "lose" if lead < 0 else self.rules.double.tie
        if result != "push":
            self.win_minor *= self.rules.double.multiplier * (result == "win")
        self.doubles += 1
        facts = {"shown": show_cards(self.laid_out[1:]), "double": result}
        return facts | self._offer_or_pay("double_lost")

    def _offer_or_pay(self, if_nothing: str) -> Facts:
        double, facts = self.rules.double, {"win_minor": self.win_minor}
        if not self.win_minor:
            return facts | self._pay(if_nothing)
        if not double:
            return facts | self._pay("no_double")
        if self.doubles == double.count_max:
            return facts | self._pay("double_count_limit")
        if self.win_minor > double.win_max_minor // double.multiplier:
            return facts | self._pay("double_win_limit")
        self.next_moves = ("double", "collect")
        return facts | {"ended": None}

    def _pay(self, ended: str) -> Facts:
        self.next_moves, self.ended = ("deal",), ended
        if self.wins_real_money:
            self.real_minor += self.win_minor
        else:
            self.bonus_minor += self.win_minor
        return {"paid_minor": self.win_minor, "ended": ended}


def scenario_model(spec: Spec) -> ScenarioModel:
    return VideoPokerModel(spec)
