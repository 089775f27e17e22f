"""Which rules and pay lines a video poker round applied, told from its moves and events."""

from collections.abc import Sequence

from game.cards import ACE, HAND_SIZE, JOKER, Card, Cards
from game.families.video_poker.model import Dealt, DoubleDecided, DoubleShown, Draw, Drawn, Ended
from game.money import JackpotAwarded
from game.pay_lines import NOTHING
from game.round import Step
from specs.families.video_poker.rules import RuleId, VideoPokerRules
from specs.model import PayLine
from specs.pays import exact_pay

IN_EVERY_ROUND = (
    *(RuleId.DECK, RuleId.ORDER, RuleId.PRICE, RuleId.HANDS, RuleId.HOLD),
    *("round.end", "stakes.total", "deal.one_hand", "ranking.one_line"),
)
IN_SOME_ROUNDS = (
    *("draw.replaces", RuleId.OWN_DECK, RuleId.HOLD_MINIMUM, RuleId.LOCKED),
    *("stakes.price_steps", "ranking.wild", "ranking.natural_royal", "ranking.ace"),
    *("ranking.nothing", "pay.times_price", "jackpot.hand", "jackpot.share", "jackpot.split"),
    *("jackpot.any_price", "jackpot.floor", "jackpot.contribution", "jackpot.reset"),
    *(RuleId.DOUBLE_OFFER, "double.higher", "double.lower", "double.tie", "double.ranks"),
    *("double.again", RuleId.DOUBLE_COUNT, RuleId.DOUBLE_WIN),
    *(RuleId.COINS, "pay.by_coins", "pay.rounding"),
)
RULE_OF_ENDING = {"double_count_limit": RuleId.DOUBLE_COUNT, "double_win_limit": RuleId.DOUBLE_WIN}


def rule_of_double(up: Card, picked: Card) -> str:
    if up.rank == picked.rank:
        return "double.tie"
    return "double.higher" if picked.rank > up.rank else "double.lower"


def rules_applied(rules: VideoPokerRules, steps: Sequence[Step]) -> set[str]:
    applied: set[str] = set(IN_EVERY_ROUND)
    for step in steps:
        for event in step.events:
            match event:
                case Dealt():
                    dealt = event
                case Drawn() if isinstance(step.move, Draw):
                    drawn = event
                    applied |= _by_draw(rules, dealt, step.move.hold, drawn)
                case JackpotAwarded():
                    applied |= _by_award(rules, dealt, drawn)
                case DoubleShown():
                    up_card = event.up_card
                    if RuleId.DOUBLE_OFFER in applied:
                        applied.add("double.again")
                case DoubleDecided():
                    applied |= _by_double(up_card, event.picked)
                case Ended() if event.reason in RULE_OF_ENDING:
                    applied.add(RULE_OF_ENDING[event.reason])
    return applied


def _by_draw(rules: VideoPokerRules, dealt: Dealt, held: Cards, drawn: Drawn) -> set[str]:
    applied, lines = set(), {line.id: line for line in rules.pay_table}
    for hand in drawn.hands:
        if hand.line == NOTHING:
            applied.add("ranking.nothing")
        else:
            applied |= _by_line(rules, dealt, lines[hand.line], hand.cards)
    if rules.coins_max > 1:
        applied.add(RuleId.COINS)
    if drawn.win_minor:
        applied.add("pay.times_price")
    if len(held) < HAND_SIZE:
        applied.add("draw.replaces")
        if dealt.hands > 1:
            applied.add(RuleId.OWN_DECK)
    if len(held) == rules.min_hold:
        applied.add(RuleId.HOLD_MINIMUM)
    if dealt.price_minor in rules.prices_minor[1:-1]:
        applied.add("stakes.price_steps")
    return applied


def _by_line(rules: VideoPokerRules, dealt: Dealt, line: PayLine, cards: Cards) -> set[str]:
    applied, ranks = {f"base.{line.id}"}, {card.name[0] for card in cards}
    if JOKER in cards or rules.deck.wild_rank in ranks:
        applied.add("ranking.wild")
    if "straight" in (line.when.category or "") and "A" in ranks:
        applied.add("ranking.ace")
    if isinstance(line.pay, tuple):
        applied.add("pay.by_coins")
    stake_minor = dealt.price_minor * dealt.coins
    if not isinstance(line.pay, int) and exact_pay(line.pay, dealt.coins) * stake_minor % 1:
        applied.add("pay.rounding")
    return applied


def _by_award(rules: VideoPokerRules, dealt: Dealt, drawn: Drawn) -> set[str]:
    assert rules.jackpot
    applied = {"jackpot.hand", "jackpot.share", "ranking.natural_royal"}
    if sum(hand.line == rules.jackpot.line for hand in drawn.hands) > 1:
        applied.add("jackpot.split")
    if dealt.price_minor * dealt.coins < rules.top_stake_minor:
        applied.add("jackpot.any_price")
    return applied


def _by_double(up: Card, picked: Card) -> set[str]:
    applied = {RuleId.DOUBLE_OFFER, RuleId.LOCKED, rule_of_double(up, picked)}
    if {2, ACE} & {up.rank, picked.rank}:
        applied.add("double.ranks")
    return applied
