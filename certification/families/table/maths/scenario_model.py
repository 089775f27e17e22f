"""What a table game's scenario should show, worked out without the engine.

It reads the spec's words for itself, so it also checks how `TableRules` resolves them. Hands are
ranked by trying every choice of cards against a definition of each category.
"""

from collections.abc import Sequence
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, ROUND_UP, Decimal
from itertools import combinations
from typing import NamedTuple

from certification.analysis.maths.scenario_model import ScenarioModel, require
from certification.core.interface.driver import Facts
from game.cards import STANDARD_DECK, Card, show_cards
from specs.families.table.vocabulary import (
    HOLDERS,
    Action,
    ByTable,
    DecisionEntry,
    Ranking,
    Threshold,
    WagerEntry,
    game_of,
)
from specs.json_text import Json
from specs.model import Condition, PayLine, Spec
from specs.settings import values_of

_RANKS = "23456789TJQKA"
_ROUNDINGS = {
    "down": ROUND_DOWN,
    "half_up": ROUND_HALF_UP,
    "half_even": ROUND_HALF_EVEN,
    "up": ROUND_UP,
}


class _Score(NamedTuple):
    worth: list[float]
    """The higher list wins."""
    category: str
    leading: str
    """The names of the ranks that a pay line may ask for."""


def _score(cards: Sequence[Card], ranking: Ranking) -> _Score:
    return max(_score_exactly(some, ranking) for some in combinations(cards, ranking.size))


def _score_exactly(cards: Sequence[Card], ranking: Ranking) -> _Score:
    names = [card.name[0] for card in cards]
    leading = "".join(sorted(set(names), key=lambda x: (-names.count(x), -_RANKS.index(x))))
    copies = sorted(map(names.count, leading), reverse=True)
    unpaired = len(leading) == len(cards)
    suited = len({card.name[1] for card in cards}) == 1
    run = unpaired and leading[::-1] in _RANKS
    wheel = unpaired and _RANKS.startswith(leading[:0:-1]) and leading[0] == "A"
    wheel = wheel and ranking.ace_low_straight != "never"
    is_a = {
        "royal_flush": suited and run and leading[0] == "A",
        "straight_flush": suited and (run or wheel),
        "four_of_a_kind": copies[0] == 4,
        "full_house": copies == [3, 2],
        "flush": suited,
        "straight": run or wheel,
        "three_of_a_kind": copies[0] == 3 and 2 not in copies,
        "two_pair": copies.count(2) == 2,
        "pair": copies[0] == 2 and copies.count(2) == 1,
        "high_card": unpaired,
    }
    place, category = next((n, name) for n, name in enumerate(ranking.order) if is_a[name])
    worth: list[float] = [_RANKS.index(name) for name in leading]
    if wheel and "straight" in category:
        leading = leading[1:]
        worth = [{"second": 11.5, "highest": 12.5}.get(ranking.ace_low_straight, worth[1])]
    return _Score([-place, *worth], category, leading)


def _reaches(score: _Score, threshold: Threshold, ranking: Ranking) -> bool:
    least: list[float] = [-ranking.order.index(threshold.category)]
    least += map(_RANKS.index, threshold.at_least)
    return score.worth[: len(least)] >= least


def _meets(score: _Score, when: Condition, ranking: Ranking) -> bool:
    if when.category is None:
        return True
    if when.or_better and score.category in ranking.order[: ranking.order.index(when.category)]:
        return True
    return (
        score.category == when.category
        and score.leading[0] in (when.ranks or _RANKS)
        and (not when.kickers or score.leading[1] in when.kickers)
    )


class TableModel(ScenarioModel):
    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.spec, self.game, self.values = spec, game_of(spec), values_of(spec)
        self.ranking = self.game.rankings[self.game.ranking]
        self.ante = 0
        self.stakes: dict[str, int] = {}
        self.waiting: list[DecisionEntry] = []
        """The decisions to come, with the one that is due first."""
        self.labels: dict[Card, set[str]] = {}
        """In the order of the deal: the holder's and the packet's names for each card."""
        self.face_up: list[Card] = []

    def move(self, move: Json) -> Facts:
        require((move["move"] == "deal") != bool(self.waiting), "round.order")
        if move["move"] == "deal":
            return self._deal(move["ante_minor"], move.get("side_bets_minor", {}))
        due, staked = self.waiting[0], {}
        rule = f"decision.{due.id}"
        if move["move"] == "take_back":
            require(bool(due.take_back), rule)
            staked = {due.take_back: -self.ante}
        elif move["move"] == "raise":
            require(move["amount_minor"] in self._raises(due), rule)
            assert due.raise_
            staked = {due.raise_.wager: move["amount_minor"]}
        else:
            require(move["move"] == due.otherwise, rule)
        facts = self._stake(staked)
        del self.waiting[0]
        return facts | (self._end(folded=True) if move["move"] == "fold" else self._go_on())

    def _deal(self, ante: int, sides: dict[str, int]) -> Facts:
        values, wagers = self.values, self.game.wagers
        need_none = [wager.id for wager in wagers if not wager.needs_ante]
        placed = [name for name in sides if sides[name]]
        if ante or not placed or any(name not in need_none for name in placed):
            require(values["ante_min_minor"] <= ante <= values["ante_max_minor"], "stakes.ante")
        offered = [wager.id for wager in wagers if wager.stake == "side"]
        for name in sides:
            require(name in offered or not sides[name], f"stakes.{name}")
        stakes = {wager.id: ante for wager in wagers if wager.stake == "ante" and ante}
        for name in filter(sides.get, offered):
            stakes[name] = sides[name]
            low, high = values[f"{name}_min_minor"], values[f"{name}_max_minor"]
            require(low <= sides[name] <= high, f"stakes.{name}")
        require(not any(x % values["stake_step_minor"] for x in stakes.values()), "stakes.step")
        require(sum(stakes.values()) <= self.real_minor, "stakes.funds")

        labels = [
            {packet.to, packet.name} for packet in self.game.deal for _ in range(packet.count)
        ]
        cards = self.take(0, len(labels), STANDARD_DECK, "deck.cards")
        self.labels = dict(zip(cards, labels, strict=True))
        self.ante, self.stakes, self.face_up = ante, {}, []
        self.waiting = list(self.game.decisions) if ante else []
        return self._stake(stakes) | self._go_on()

    def _cards(self, *names: str) -> list[Card]:
        return [card for card, labels in self.labels.items() if labels.intersection(names)]

    def _raises(self, due: DecisionEntry) -> list[int]:
        if due.raise_ is None:
            return []
        multiples = set(due.raise_.times)
        seen = [card for card in self._cards("player", "community") if card in self.face_up]
        for need in due.raise_.needs:
            if not _reaches(_score(seen, self.ranking), need.hand, self.ranking):
                multiples -= set(need.times)
        return [multiple * self.ante for multiple in multiples]

    def _stake(self, stakes: dict[str, int]) -> Facts:
        require(sum(stakes.values()) <= self.real_minor, "stakes.funds")
        for wager, amount in stakes.items():
            self.stakes[wager] = self.stakes.get(wager, 0) + amount
            self.real_minor -= amount
        return {"staked_minor": sum(stakes.values())} if stakes else {}

    def _go_on(self) -> Facts:
        names: list[str] = []
        while self.waiting:
            due = self.waiting[0]
            names += due.sees
            if not (due.raise_ and due.raise_.wager in self.stakes):
                return {"shown": self._turn(self._cards(*names)), "decision": due.id}
            del self.waiting[0]
        return self._end(folded=False)

    def _turn(self, cards: list[Card]) -> str:
        by_holder = [card for holder in HOLDERS for card in self._cards(holder)]
        newly = [card for card in by_holder if card in cards and card not in self.face_up]
        self.face_up += newly
        return show_cards(newly)

    def _end(self, folded: bool) -> Facts:
        self.waiting = []
        hers = _score(self._cards("player", "community"), self.ranking)
        facts: Facts = {"shown": self._turn(list(self.labels)), "player_hand": hers.category}
        result, qualified = "win", True
        if self._cards("dealer"):
            his = _score(self._cards("dealer", "community"), self.ranking)
            result = "tie" if hers.worth == his.worth else "win" if hers > his else "loss"
            if needs := self.game.dealer_qualifies_with:
                qualified = _reaches(his, needs, self.ranking)
            if self.ante and not folded:
                facts |= {"dealer_hand": his.category, "qualified": qualified, "result": result}
        if folded:
            facts["result"] = "fold"

        nets, lines = {}, {}
        for wager in self.game.wagers:
            if not self.stakes.get(wager.rides_on or wager.id):
                continue
            way = _way(wager, result, qualified)
            if folded and wager.on_fold == "lose":
                way = "lose"
            line = self._line(wager, way.table) if isinstance(way, ByTable) else None
            if line and isinstance(way, ByTable):
                lines[way.table] = line.id
            nets[wager.id] = self._net(
                wager, way.otherwise if isinstance(way, ByTable) else way, line
            )
        cap = self.values.get("max_payout", "none"), self.values.get("max_payout_minor", 0)
        return facts | {"lines": lines} | self.pay_wagers(self.stakes, nets, *cap)

    def _line(self, wager: WagerEntry, table: str) -> PayLine | None:
        ranking = self.game.rankings[wager.ranking or self.game.ranking]
        cards = self._cards(*(wager.cards or ("player", "community")))
        his = [card for card in cards if "player" not in self.labels[card]] + self._cards("dealer")
        for line in self.spec.pay_tables[table]:
            if _meets(_score(cards, ranking), line.when, ranking) and (
                not line.when.dealer or _meets(_score(his, ranking), line.when.dealer, ranking)
            ):
                return line
        return None

    def _net(self, wager: WagerEntry, otherwise: Action, line: PayLine | None) -> int:
        own, unit = self.stakes.get(wager.id, 0), self.stakes[wager.rides_on or wager.id]
        if line is None:
            return {"win": unit, "push": 0, "lose": -own}[otherwise]
        if wager.prizes == "fixed":
            unit = 10**self.spec.currency.decimals
        wins, _, staked = str(line.pay).partition(":")
        exact = Decimal(wins) * unit / Decimal(staked or 1)
        won = int(exact.to_integral_value(_ROUNDINGS[self.values.get("rounding", "down")]))
        return won if wager.stake_returned else won - own


def _way(wager: WagerEntry, result: str, qualified: bool) -> Action | ByTable:
    if (showdown := wager.showdown) is None:
        assert wager.pays
        return wager.pays
    way: Action | ByTable = getattr(showdown, result)
    if not qualified:
        if showdown.unqualified != "compare":
            way = showdown.unqualified
        way = getattr(showdown, f"unqualified_{result}", None) or way
    return way


def scenario_model(spec: Spec) -> ScenarioModel:
    return TableModel(spec)
