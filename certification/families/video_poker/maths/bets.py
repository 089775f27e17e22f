"""Every bet that a video poker spec offers, in every currency, and what each returns."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from certification.core.wording import counted
from certification.families.video_poker.maths import base_game
from certification.families.video_poker.maths.base_game import BaseGame
from certification.families.video_poker.maths.prizes import Prizes, prizes_at
from specs.families.video_poker.rules import VideoPokerRules
from specs.model import DeclaredReturn, Spec
from specs.settings import covers, in_every_currency


class OfferedBet(NamedTuple):
    currency: str
    price_minor: int
    coins: int
    hands: int


class OfferedBets:
    """Bets with the same prizes share one solve."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._rules = {x.currency.code: VideoPokerRules.of(x) for x in in_every_currency(spec)}
        self._own = self._rules[spec.currency.code]
        self._solved: dict[tuple[int, Prizes], BaseGame] = {}

    def at_top_price(self, coins: int, hands: int) -> OfferedBet:
        return OfferedBet(self._own.currency.code, self._own.top_price_minor, coins, hands)

    def at_every_price(self, coins: int, hands: int) -> Iterator[OfferedBet]:
        """The spec's own currency comes first, and in each the top price."""
        for code, rules in self._rules.items():
            for price_minor in reversed(rules.prices_minor):
                yield OfferedBet(code, price_minor, coins, hands)

    def prizes(self, bet: OfferedBet) -> Prizes:
        return prizes_at(self._rules[bet.currency], bet.hands, bet.price_minor, coins=bet.coins)

    def game(self, bet: OfferedBet) -> BaseGame:
        key = bet.hands, self.prizes(bet)
        if key not in self._solved:
            rules = self._rules[bet.currency]
            self._solved[key] = base_game.solve(rules, bet.hands, bet.price_minor, coins=bet.coins)
        return self._solved[key]

    def rtp(self, bet: OfferedBet) -> Fraction:
        if self.prizes(bet).jackpot_line is None:  # Fixed pays return the same on every hand.
            bet = bet._replace(hands=self._own.hands_min)
        return self.game(bet).odds.rtp

    def worst(self) -> OfferedBet:
        """Of equals, the one with the fewest coins and hands."""
        candidates: list[OfferedBet] = []
        for coins, hands in product(self._own.coin_counts, self._own.hand_counts):
            # With the same fixed pays, a smaller award cannot return more.
            by_fixed_pays: dict[Prizes, OfferedBet] = {}
            for bet in sorted(
                self.at_every_price(coins, hands), key=lambda x: self.prizes(x).award
            ):
                by_fixed_pays.setdefault(self.prizes(bet)._replace(award=Fraction()), bet)
            candidates += by_fixed_pays.values()
        return min(candidates, key=self.rtp)

    def covered_by(self, declared: DeclaredReturn) -> list[OfferedBet]:
        """The most coins and the top price come first."""
        own, bets = self._own, []
        hand_counts = sorted({max(hands, own.hands_min) for hands in declared.hand_counts})
        coin_counts = sorted(declared.coins or own.coin_counts, reverse=True)
        for coins, hands in product(coin_counts, hand_counts):
            for bet in self.at_every_price(coins, hands):
                rules = self._rules[bet.currency]
                # With whole pays, a lower price moves only the odd penny of a jackpot.
                implied = rules.prices_minor[-1:] if own.has_whole_pays else rules.prices_minor
                is_priced = bet.price_minor in (declared.prices_minor or implied)
                if is_priced and covers(self._spec, declared, bet.currency):
                    bets.append(bet)
        return bets

    def in_words(self, bet: OfferedBet) -> str:
        price = self._rules[bet.currency].currency.format(bet.price_minor)
        if len(self._rules) > 1:
            price += f" ({bet.currency})"
        coins = f" of {counted(bet.coins, 'coin')}" if self._own.coins_max > 1 else ""
        return f"{counted(bet.hands, 'hand')}{coins} at {price}"
