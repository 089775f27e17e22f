"""How video poker is best played: in one hand, and in a simulation."""

from collections.abc import Callable

from msgspec import Struct

from certification.analysis.maths.boards import Ints
from certification.analysis.maths.by_hand import play_of, spread
from certification.analysis.maths.wager import exact
from certification.core.interface.policy import Advice, Bet, BulkPlay, Expected, Policy, RankedMove
from certification.families.video_poker.maths.analysis import VideoPokerAnalysis
from certification.families.video_poker.maths.base_game import best_holds, ranked_holds
from certification.families.video_poker.maths.bulk_play import VideoPokerBulkPlay
from game.cards import HAND_SIZE, Card, deck_with, parse_hand, show_cards
from game.families.video_poker.model import Collect, Double, Draw, Pick, VideoPokerState
from game.pay_lines import line_id, line_of_shape
from game.ranking import best_value, shape_of
from game.round import Move


class RankedHold(Struct):
    hold: str
    ev: float
    """The expected win for each price staked."""
    ev_exact: str


class VideoPokerPolicy:
    def __init__(self, analysis: VideoPokerAnalysis) -> None:
        self._analysis, self._rules = analysis, analysis.rules

    def advise(self, cards: str) -> Advice:
        rules, hands, coins = self._rules, self._analysis.hands, self._analysis.coins
        hand = parse_hand(cards, deck_with(rules.deck.jokers))
        plays = [
            RankedHold(show_cards(map(Card, held)), float(ev), exact(ev))
            for held, ev in ranked_holds(rules, hand, hands, coins=coins)
        ]
        line = line_id(line_of_shape(rules.pay_table, shape_of(hand, rules.deck)))
        facts = {
            "cards": show_cards(hand),
            "category": best_value(hand, rules.deck).category.id,
            "line": line,
            "hands": hands,
            "plays": plays,
        }
        sentences, unit = [f"Line: {line}"], "price"
        if rules.coins_max > 1:
            facts["coins"], unit = coins, "coin"
            sentences.append(f"Coins: {coins}")
        rows = [([play.hold or "nothing"], play.ev) for play in plays]
        return Advice(facts, sentences, ("Hold", f"Expected win per {unit}"), rows, decimals=6)

    def ranked_moves(
        self, state: VideoPokerState, meter_minor: int | None = None
    ) -> list[RankedMove]:
        """A hold is worth its expected win."""
        if state.phase != "holding":
            return []
        bet = state.hands, state.price_minor, meter_minor, state.coins
        holds = ranked_holds(self._rules, state.dealt, *bet)
        staked_minor = state.hands * state.price_minor * state.coins
        return [RankedMove(Draw(tuple(map(Card, held))), ev * staked_minor) for held, ev in holds]

    def prepare(self) -> None:
        ranked_holds(self._rules, range(HAND_SIZE))  # Any hand makes the tables for them all.

    def best_plays(self, bet: Bet) -> Ints:
        """For each class of hand, marks on the cards held. The jackpot is at its floor."""
        return best_holds(self._rules, bet.hands, bet.ante_minor, bet.coins)

    def in_bulk(self, bet: Bet, plays: Ints) -> BulkPlay:
        return VideoPokerBulkPlay(self._rules, bet, plays)

    def player(self, bet: Bet) -> Callable[[VideoPokerState], Move]:
        by_hand = spread(self.best_plays(bet), self._rules.deck.jokers)

        def choose(state: VideoPokerState) -> Move:
            if state.phase == "holding":
                held, _ = play_of(by_hand, state.dealt)
                return Draw(held)
            if state.phase == "offered":
                return Double() if state.doubles < bet.doubles else Collect()
            return Pick(1)

        return choose

    def expected(self, bet: Bet) -> Expected:
        odds = self._analysis.base(bet.hands, bet.ante_minor, bet.coins).odds
        return Expected(None if bet.doubles else odds.rtp, {"base": odds.chances()})


def policy(analysis: VideoPokerAnalysis) -> Policy:
    return VideoPokerPolicy(analysis)
