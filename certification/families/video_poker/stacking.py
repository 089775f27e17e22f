"""Stacked video poker rounds that end in a chosen hand."""

from functools import cached_property

from certification.core.interface.notable import Stakes
from certification.play.scenarios.bets import Bets
from game.cards import STANDARD_DECK, Cards, show_cards
from game.examples import ends_of_lines
from game.pay_lines import line_of_shape
from specs.families.video_poker.rules import VideoPokerRules
from specs.model import PayLine, ScenarioStep, Spec
from specs.pays import exact_pay


class Stacker:
    def __init__(self, spec: Spec) -> None:
        self.rules, self.bets = VideoPokerRules.of(spec), Bets(spec)

    @cached_property
    def paying(self) -> list[PayLine]:
        """The lines that can be hit and have a fixed pay, from the top down."""
        coins = self.rules.coin_counts[0]
        fixed = [line for line in self.rules.pay_table if exact_pay(line.pay, coins) >= 1]
        return [line for line in fixed if self.hands_of(line)]

    def hands_of(self, line: PayLine | None) -> dict[str, Cards]:
        """Those at the ends of a line, or of the hands that win nothing."""
        return ends_of_lines(self.rules.pay_table, self.rules.deck, line_of_shape).get(line, {})

    def pat(self, cards: Cards, bet: Stakes) -> list[ScenarioStep]:
        return [self.bets.deal(bet, cards), {"move": "draw", "hold": show_cards(cards)}]

    def drawn(self, cards: Cards, bet: Stakes) -> list[ScenarioStep]:
        """Every hand draws the last of the cards."""
        discard = next(card for card in STANDARD_DECK[16:] if card not in cards)
        draw = {"move": "draw", "hold": show_cards(cards[:-1])}
        stacks = [show_cards(cards[-1:])] * bet["hands"]
        return [self.bets.deal(bet, (*cards[:-1], discard)), draw | {"stack": stacks}]

    def win(self, bet: Stakes) -> list[ScenarioStep]:
        """The smallest."""
        cards = self.hands_of(self.paying[-1])["weakest"] if self.paying else STANDARD_DECK[-5:]
        return self.pat(cards, bet)
