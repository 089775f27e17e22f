"""The rules of Wild Five. Comments cite the spec's rule ids."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from game.card_source import CardSource, take
from game.cards import Card, Cards, deck_with
from game.engine import Command, Engine, Shuffle
from game.errors import RefusedError
from game.families.wild_five.dealer import dealer_choice
from game.families.wild_five.model import (
    Deal,
    Dealt,
    Fold,
    Play,
    QuickReplay,
    Result,
    Revealed,
    Settled,
    Showdown,
    WagerResult,
    WildFiveEvent,
    WildFiveMove,
    WildFiveState,
)
from game.families.wild_five.rules_applied import IN_EVERY_ROUND, IN_SOME_ROUNDS, rules_applied
from game.families.wild_five.settlement import (
    capped,
    compare,
    hands_meeting,
    qualifies,
    settle_main,
    settle_wild_5,
    settle_wild_7,
)
from game.legal_moves import LegalMoves, MoveKind
from game.money import Paid, Staked
from game.ranking import HandValue, best_value
from game.round import Event, Move, Step
from rng.keys import DEAL
from specs.families.wild_five.rules import RuleId, WildFiveRules
from specs.model import PayLine, Spec

CARDS_DEALT = 12
_BETS_REMEMBERED = 4096


class _DealtCards(Struct, frozen=True):
    player: Cards
    dealer: Cards
    community: Cards


class WildFiveEngine(Engine[WildFiveState]):
    moves = WildFiveMove
    events = WildFiveEvent
    idle = WildFiveState()

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.rules = WildFiveRules.of(spec)

    def decide(self, state: WildFiveState, command: Command, cards: CardSource) -> list[Event]:
        rules = self.rules
        match state.phase, command.move:
            case "idle", Deal() as wagers:
                return _deal(rules, wagers, command.balance_minor, cards)
            case "idle", QuickReplay():
                if state.wagers is None:
                    raise RefusedError(RuleId.QUICK_REPLAY, "There are no earlier wagers to repeat")
                return _deal(rules, state.wagers, command.balance_minor, cards)
            case "deciding", Fold() if state.wagers:
                return _fold(rules, state.wagers, _lay_out(rules, cards))
            case "deciding", Play() as play if state.wagers:
                _check_play(rules, state.wagers, state.cards, play, command.balance_minor)
                return _play(rules, state.wagers, play, _lay_out(rules, cards))
        raise RefusedError(RuleId.ORDER, "That move does not come now")

    def evolve(self, state: WildFiveState, event: Event) -> WildFiveState:
        match event:
            case Dealt():
                return WildFiveState("deciding", event.wagers, event.cards)
            case Settled():
                return replace(state, phase="idle")
        return state

    def legal_moves(self, state: WildFiveState) -> LegalMoves:
        rules = self.rules
        if state.phase == "deciding" and state.wagers:
            discards = (None, *state.cards)
            sizes = [multiple * state.wagers.ante_minor for multiple in rules.play_multiples]
            return LegalMoves(*(MoveKind(Play, [size], discards) for size in sizes), MoveKind(Fold))

        def deal(ante_minor: int, wild_5_minor: int, wild_7_minor: int) -> Deal:
            return Deal(ante_minor, ante_minor, wild_5_minor, wild_7_minor)

        step = rules.stake_step_minor
        antes = range(rules.ante_min_minor, rules.ante_max_minor + 1, step)
        wild_7s = sorted({0, rules.wild_7_price_minor})
        kinds = [MoveKind(deal, antes, [0], wild_7s)]
        if "wild_5" in rules.side_bets:
            wild_5s = range(rules.wild_5_min_minor, rules.wild_5_max_minor + 1, step)
            kinds.append(MoveKind(deal, antes, wild_5s, wild_7s))
        if state.wagers:
            kinds.append(MoveKind(QuickReplay))
        return LegalMoves(*kinds)

    def standing_alone(self, state: WildFiveState, move: Move) -> Move:
        return state.wagers if state.wagers and isinstance(move, QuickReplay) else move

    def itemised_win_minor(self, state: WildFiveState, last: Sequence[Event]) -> int:
        settled = next(event for event in last if isinstance(event, Settled))
        return sum([result.returned_minor for result in settled.wagers])

    def shuffles(self) -> list[Shuffle]:
        return [Shuffle("deal", len(deck_with(self.rules.deck.jokers)), CARDS_DEALT)]

    def rules_applied(self, steps: Sequence[Step]) -> set[str]:
        return rules_applied(steps)

    def traceable_rules(self) -> set[str]:
        return {*IN_EVERY_ROUND, *IN_SOME_ROUNDS, *(step.rule for step in self.rules.dealer.way)}

    def hands_meeting(self, line: PayLine) -> set[Hashable]:
        return hands_meeting(self.rules, line)


def _lay_out(rules: WildFiveRules, cards: CardSource) -> _DealtCards:
    # deal.order
    top = take(cards, DEAL, deck_with(rules.deck.jokers), CARDS_DEALT, RuleId.DECK)
    return _DealtCards(top[:5], top[5:10], top[10:])


def _deal(rules: WildFiveRules, wagers: Deal, balance_minor: int, cards: CardSource) -> list[Event]:
    stakes, needed_minor = _opening_stakes(rules, wagers)
    if needed_minor > balance_minor:
        reason = f"These wagers and the smallest Play need {rules.currency.format(needed_minor)}"
        raise RefusedError(RuleId.FUNDS, reason)
    return [*stakes, Dealt(wagers, _lay_out(rules, cards).player)]  # deal.face_down


@lru_cache(_BETS_REMEMBERED)
def _opening_stakes(rules: WildFiveRules, wagers: Deal) -> tuple[tuple[Staked, ...], int]:
    """With the money needed for them and the smallest Play."""
    _check_opening_wagers(rules, wagers)
    stakes = wagers.stakes_minor()
    needed_minor = sum(stakes.values()) + rules.play_multiple_min * wagers.ante_minor
    return tuple(Staked(*stake) for stake in stakes.items()), needed_minor


def _check_opening_wagers(rules: WildFiveRules, wagers: Deal) -> None:
    money = rules.currency.format
    low, high = rules.ante_min_minor, rules.ante_max_minor
    if not low <= wagers.ante_minor <= high:
        raise RefusedError(RuleId.ANTE, f"The Ante must be {money(low)} to {money(high)}")
    if wagers.bonus_minor != wagers.ante_minor:
        raise RefusedError(RuleId.BONUS_EQUALS_ANTE, "The Bonus must equal the Ante")
    if wagers.wild_5_minor and not rules.pay_tables["wild_5"]:
        raise RefusedError(RuleId.WILD_5_STAKE, "This game has no Wild 5")
    if wagers.wild_7_minor and not rules.pay_tables["wild_7"]:
        raise RefusedError(RuleId.WILD_7_STAKE, "This game has no Wild 7")
    low, high = rules.wild_5_min_minor, rules.wild_5_max_minor
    if wagers.wild_5_minor and not low <= wagers.wild_5_minor <= high:
        raise RefusedError(RuleId.WILD_5_STAKE, f"Wild 5 must be {money(low)} to {money(high)}")
    if wagers.wild_7_minor not in (0, rules.wild_7_price_minor):
        raise RefusedError(RuleId.WILD_7_STAKE, f"Wild 7 costs {money(rules.wild_7_price_minor)}")
    if wagers.ante_minor % rules.stake_step_minor or wagers.wild_5_minor % rules.stake_step_minor:
        raise RefusedError(RuleId.STEP, f"Wagers go in steps of {money(rules.stake_step_minor)}")


def _check_play(
    rules: WildFiveRules, wagers: Deal, hand: Cards, play: Play, balance_minor: int
) -> None:
    multiple, odd_minor = divmod(play.play_minor, wagers.ante_minor)
    if odd_minor or not rules.play_multiple_min <= multiple <= rules.play_multiple_max:
        sizes = [multiple * wagers.ante_minor for multiple in rules.play_multiples]
        allowed = ", ".join(map(rules.currency.format, sizes))
        raise RefusedError(RuleId.PLAY_SIZE, f"The Play must be one of {allowed}")
    if play.play_minor > balance_minor:
        raise RefusedError(RuleId.FUNDS, "The balance does not cover that Play")
    if play.discard and play.discard not in hand:
        raise RefusedError(RuleId.DISCARD, f"{play.discard} is not one of the player's cards")


def _fold(rules: WildFiveRules, wagers: Deal, dealt: _DealtCards) -> list[Event]:
    lost = [
        WagerResult("ante", wagers.ante_minor, RuleId.FOLD, 0),
        WagerResult("bonus", wagers.bonus_minor, RuleId.FOLD, 0),
    ]
    revealed = Revealed(dealt.dealer, dealt.community)
    return [revealed, *_settle(rules, wagers, dealt, "fold", lost)]


def _play(rules: WildFiveRules, wagers: Deal, play: Play, dealt: _DealtCards) -> list[Event]:
    choice = dealer_choice(rules, dealt.dealer)
    player = _final_hand(rules, dealt.player, play.discard, dealt.community)
    dealer = _final_hand(rules, dealt.dealer, choice.discard, dealt.community)
    qualified = qualifies(rules, dealer)
    result = compare(rules, player, dealer)
    main = [
        settle_main(rules, "ante", wagers.ante_minor, result, player, qualified),
        settle_main(rules, "bonus", wagers.bonus_minor, result, player, qualified),
        settle_main(rules, "play", play.play_minor, result, player, qualified),
    ]
    return [
        Staked("play", play.play_minor),
        Revealed(dealt.dealer, dealt.community),
        Showdown(player.category.id, choice.discard, choice.rule, dealer.category.id, qualified),
        *_settle(rules, wagers, dealt, result, main),
    ]


def _final_hand(
    rules: WildFiveRules, hand: Cards, discard: Card | None, community: Cards
) -> HandValue:
    # play.stand, play.discard, dealer.community: only a discard brings in the community cards.
    if discard:
        place = hand.index(discard)
        hand = hand[:place] + hand[place + 1 :] + community
    return best_value(hand, rules.deck)


def _settle(
    rules: WildFiveRules, wagers: Deal, dealt: _DealtCards, result: Result, main: list[WagerResult]
) -> tuple[Settled, Paid]:
    # side_bets.independent: judged on the original cards, however the main game went.
    side = []
    if wagers.wild_5_minor:
        side.append(settle_wild_5(rules, wagers.wild_5_minor, dealt.player))
    if wagers.wild_7_minor:
        side.append(settle_wild_7(rules, wagers.wild_7_minor, dealt.player + dealt.community))
    return _pay(rules, result, *main, *side)


@lru_cache(_BETS_REMEMBERED)
def _pay(rules: WildFiveRules, result: Result, *wagers: WagerResult) -> tuple[Settled, Paid]:
    results = capped(rules, wagers)
    return Settled(result, results), Paid("real", sum([x.returned_minor for x in results]))
