"""The behaviours of video poker that a scenario shows, and a history cannot."""

from collections.abc import Sequence

from certification.play.scenarios.reference import PlayedMove
from game.cards import JOKER
from game.families.video_poker.engine import VideoPokerEngine
from game.families.video_poker.model import DoubleDecided, Drawn
from game.money import MICRO_PER_MINOR, Contributed, JackpotAwarded, Paid
from game.pay_lines import NOTHING
from game.ranking import shape_of
from specs.families.video_poker.rules import VideoPokerRules


def also_applied(moves: Sequence[PlayedMove]) -> set[str]:
    """Those of one round that the engine's `rules_applied` leaves out."""
    first, applied = moves[0].before, set()
    assert isinstance(first.engine, VideoPokerEngine)
    rules, meter_micro = first.engine.rules, first.books.meter_micro
    for move in moves:
        for event in move.step.events:
            match event:
                case Contributed():
                    meter_micro += event.amount_micro
                    applied.add("jackpot.contribution")
                case Drawn():
                    applied |= _by_wild_cards(rules, event)
                case JackpotAwarded() if rules.jackpot:
                    applied.add("jackpot.reset")
                    if event.meter_after_micro == rules.jackpot.floor_minor * MICRO_PER_MINOR:
                        applied.add("jackpot.floor")
                    if event.meter_before_micro != meter_micro:
                        applied.add("jackpot.linked")
                case DoubleDecided():
                    applied |= {"double.cards", "double.pick"}
                case Paid() if event.amount_minor:
                    is_real = event.wallet == "real"
                    applied.add("wallet.purchasing" if is_real else "wallet.non_purchasing")
                    if move.before.purchasing != first.purchasing:
                        applied.add("wallet.status_fixed")
    return applied


def _by_wild_cards(rules: VideoPokerRules, drawn: Drawn) -> set[str]:
    applied = set()
    royals = [line.id for line in rules.pay_table if line.when.category == "royal_flush"]
    for hand in drawn.hands:
        if hand.line != NOTHING and JOKER in hand.cards:
            applied.add("ranking.joker")
        if hand.line in royals[1:] and shape_of(hand.cards, rules.deck).wilds:
            applied.add("ranking.natural_royal")
    return applied
