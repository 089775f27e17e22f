"""The rules of video poker. Comments cite the spec's rule ids."""

from collections.abc import Hashable, Sequence
from itertools import combinations

from msgspec.structs import replace

from game.card_source import CardSource, take
from game.cards import HAND_SIZE, STANDARD_DECK, Card, Cards, deck_with, misfit, without
from game.engine import Command, Engine, Shuffle
from game.errors import RefusedError
from game.examples import every_shape
from game.families.video_poker import jackpot
from game.families.video_poker.model import (
    DOUBLE_DOWN_CARDS,
    Collect,
    Deal,
    Dealt,
    Double,
    DoubleDecided,
    DoubleResult,
    DoubleShown,
    Draw,
    Drawn,
    Ended,
    Ending,
    FinalHand,
    Pick,
    VideoPokerEvent,
    VideoPokerMove,
    VideoPokerState,
)
from game.families.video_poker.rules_applied import IN_EVERY_ROUND, IN_SOME_ROUNDS, rules_applied
from game.legal_moves import LegalMoves, MoveKind
from game.meter import contribution
from game.money import Paid, Staked, Wallet
from game.pay_lines import line_finder, line_id, shape_meets
from game.round import Event, Move, Step
from rng.keys import DEAL, double_use, draw_use
from specs.families.video_poker.rules import DoubleRules, RuleId, VideoPokerRules
from specs.model import PayLine, Spec
from specs.pays import JACKPOT, column_of, won_minor
from specs.settings import show_counts

_EVERY_HOLD = [
    places for count in range(HAND_SIZE + 1) for places in combinations(range(HAND_SIZE), count)
]


class VideoPokerEngine(Engine[VideoPokerState]):
    moves = VideoPokerMove
    events = VideoPokerEvent
    has_bonus_wallet = True
    idle = VideoPokerState()

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.rules = VideoPokerRules.of(spec)
        if self.rules.jackpot:
            self.meter_floor_minor = self.rules.jackpot.floor_minor

    def decide(self, state: VideoPokerState, command: Command, cards: CardSource) -> list[Event]:
        rules = self.rules
        match state.phase, command.move:
            case "idle", Deal() as deal:
                return _deal(rules, deal, command, cards)
            case "holding", Draw(hold):
                return _draw(rules, state, hold, command.meter_micro, cards)
            case "offered", Double():
                return [DoubleShown(_double_cards(state, cards)[0])]
            case "offered", Collect():
                return _end(state, state.win_minor, "collected")
            case "picking", Pick(position) if rules.double:
                return _pick(rules.double, state, position, cards)
        raise _out_of_turn(rules, state, command.move)

    def evolve(self, state: VideoPokerState, event: Event) -> VideoPokerState:
        match event:
            case Dealt():
                bet = event.price_minor, event.hands
                return VideoPokerState(
                    "holding", *bet, event.wallet, event.cards, coins=event.coins
                )
            case Drawn():
                return replace(state, phase="offered", win_minor=event.win_minor)
            case DoubleShown():
                return replace(state, phase="picking")
            case DoubleDecided():
                doubles = state.doubles + 1
                return replace(state, phase="offered", win_minor=event.win_minor, doubles=doubles)
            case Ended():
                return replace(state, phase="idle", ending=event.reason)
        return state

    def legal_moves(self, state: VideoPokerState) -> LegalMoves:
        rules = self.rules

        def draw(places: tuple[int, ...]) -> Draw:
            return Draw(tuple([state.dealt[place] for place in places]))

        match state.phase:
            case "holding":
                holds = [places for places in _EVERY_HOLD if len(places) >= rules.min_hold]
                return LegalMoves(MoveKind(draw, holds))
            case "offered":
                return LegalMoves(MoveKind(Collect), MoveKind(Double))
            case "picking":
                return LegalMoves(MoveKind(Pick, range(1, DOUBLE_DOWN_CARDS + 1)))
        return LegalMoves(MoveKind(Deal, rules.prices_minor, rules.hand_counts, rules.coin_counts))

    def itemised_win_minor(self, state: VideoPokerState, last: Sequence[Event]) -> int:
        for event in last:
            match event:
                case Drawn():
                    return sum([hand.win_minor for hand in event.hands])
                case DoubleDecided():
                    return event.win_minor
        return state.win_minor

    def shuffles(self) -> list[Shuffle]:
        rules = self.rules
        size = len(deck_with(rules.deck.jokers))
        draws = tuple(draw_use(hand) for hand in range(1, rules.hands_max + 1))
        shuffles = [
            Shuffle("deal", size, HAND_SIZE),
            Shuffle("draw", size - HAND_SIZE, HAND_SIZE, draws),
        ]
        if rules.double:
            doubles = tuple(double_use(number) for number in range(1, rules.double.count_max + 1))
            shuffles.append(Shuffle("double", len(STANDARD_DECK), 1 + DOUBLE_DOWN_CARDS, doubles))
        return shuffles

    def rules_applied(self, steps: Sequence[Step]) -> set[str]:
        return rules_applied(self.rules, steps)

    def traceable_rules(self) -> set[str]:
        return {*IN_EVERY_ROUND, *IN_SOME_ROUNDS}

    def hands_meeting(self, line: PayLine) -> set[Hashable]:
        return {shape for shape in every_shape(self.rules.deck) if shape_meets(shape, line.when)}


def _deal(rules: VideoPokerRules, deal: Deal, command: Command, cards: CardSource) -> list[Event]:
    money = rules.currency.format
    if deal.price_minor not in rules.prices_minor:
        prices = ", ".join(map(money, rules.prices_minor))
        raise RefusedError(RuleId.PRICE, f"The price must be one of {prices}")
    if deal.coins not in rules.coin_counts:
        if rules.coins_max == 1:
            raise RefusedError(RuleId.PRICE, "A hand takes one coin, at its price")
        raise RefusedError(RuleId.COINS, f"Bet {show_counts(rules.coin_counts)} coins a hand")
    if deal.hands not in rules.hand_counts:
        raise RefusedError(RuleId.HANDS, f"Play {show_counts(rules.hand_counts)} hands")
    stake_minor = deal.stake_minor  # stakes.total
    if stake_minor > command.balance_minor:
        raise RefusedError(RuleId.REAL_MONEY, f"The stake needs {money(stake_minor)} of real money")

    events: list[Event] = [Staked("base", stake_minor)]
    if rules.jackpot:
        events.append(contribution(rules.jackpot, stake_minor))
    wallet: Wallet = "real" if command.purchasing else "bonus"  # wallet.*
    dealt = take(cards, DEAL, deck_with(rules.deck.jokers), HAND_SIZE, RuleId.DECK)
    return [*events, Dealt(deal.price_minor, deal.hands, wallet, dealt, deal.coins)]


def _draw(
    rules: VideoPokerRules, state: VideoPokerState, hold: Cards, meter_micro: int, cards: CardSource
) -> list[Event]:
    if misfit(hold, state.dealt):
        raise RefusedError(RuleId.HOLD, "Only dealt cards can be held, each once")
    if len(hold) < rules.min_hold:
        raise RefusedError(RuleId.HOLD_MINIMUM, f"Hold at least {rules.min_hold} card")

    # draw.own_deck: every hand shuffles its own copy of the cards that were not dealt.
    undealt = without(deck_with(rules.deck.jokers), state.dealt)
    discarded = [place for place, card in enumerate(state.dealt) if card not in hold]
    final, line_of = list(state.dealt), line_finder(rules.pay_table, rules.deck)
    hand_stake_minor = state.price_minor * state.coins
    hands: list[FinalHand] = []
    winners = []
    for number in range(1, state.hands + 1):
        drawn = take(cards, draw_use(number), undealt, len(discarded), RuleId.OWN_DECK)
        for index, card in enumerate(drawn):
            final[discarded[index]] = card
        line = line_of(final)  # ranking.*
        won = 0
        if line:  # pay.times_price, pay.by_coins, pay.rounding
            won = won_minor(line.pay, hand_stake_minor, rules.rounding, state.coins)
            if column_of(line.pay, state.coins) == JACKPOT:
                winners.append(len(hands))
        hands.append(FinalHand(tuple(final), line_id(line), won))

    awards = []
    if rules.jackpot and winners:
        awarded = jackpot.award(rules, rules.jackpot, meter_micro, hand_stake_minor, state.hands)
        awards.append(awarded)
        shares = jackpot.split(awarded.award_minor, len(winners))
        for index, share_minor in zip(winners, shares, strict=True):
            hands[index] = replace(hands[index], win_minor=share_minor)

    win_minor = sum([hand.win_minor for hand in hands])
    ending = _forced_ending(rules.double, win_minor, doubles=0) if win_minor else "no_win"
    return [Drawn(tuple(hands), win_minor), *awards, *_end(state, win_minor, ending)]


def _double_cards(state: VideoPokerState, cards: CardSource) -> Cards:
    # double.cards: a fresh deck, one card up and then the cards down, all fixed before the pick.
    use = double_use(state.doubles + 1)
    return take(cards, use, STANDARD_DECK, 1 + DOUBLE_DOWN_CARDS, RuleId.DECK)


def _pick(
    double: DoubleRules, state: VideoPokerState, position: int, cards: CardSource
) -> list[Event]:
    if not 1 <= position <= DOUBLE_DOWN_CARDS:
        raise RefusedError(RuleId.DOUBLE_PICK, f"Pick a face-down card, 1 to {DOUBLE_DOWN_CARDS}")
    laid_out = _double_cards(state, cards)
    result = _double_result(double, up_card=laid_out[0], picked=laid_out[position])
    win_minor = state.win_minor * {"win": double.multiplier, "push": 1, "lose": 0}[result]
    ending = _forced_ending(double, win_minor, state.doubles + 1) if win_minor else "double_lost"
    decided = DoubleDecided(laid_out[1:], laid_out[position], result, win_minor)
    return [decided, *_end(state, win_minor, ending)]


def _double_result(double: DoubleRules, up_card: Card, picked: Card) -> DoubleResult:
    # double.ranks: aces are high, and deuces are low and not wild.
    if picked.rank == up_card.rank:
        return double.tie  # double.tie
    return "win" if picked.rank > up_card.rank else "lose"  # double.higher, double.lower


def _forced_ending(double: DoubleRules | None, win_minor: int, doubles: int) -> Ending | None:
    """Why a win is collected without asking, if it is."""
    if double is None:
        return "no_double"
    if doubles >= double.count_max:  # double.limit_count
        return "double_count_limit"
    if win_minor * double.multiplier > double.win_max_minor:  # double.limit_win
        return "double_win_limit"
    return None


def _end(state: VideoPokerState, win_minor: int, ending: Ending | None) -> list[Event]:
    return [Paid(state.wallet, win_minor), Ended(ending)] if ending else []


def _out_of_turn(rules: VideoPokerRules, state: VideoPokerState, move: Move) -> RefusedError:
    match state.phase, move:
        case _, Deal():
            return RefusedError(
                RuleId.LOCKED, "The price and hands are locked until the round ends"
            )
        case "picking", _:
            return RefusedError(RuleId.DOUBLE_COMMITTED, "The up card is showing: pick a card")
        case _, Double() if state.ending == "double_count_limit":
            return RefusedError(RuleId.DOUBLE_COUNT, "The round has had all its doubles")
        case _, Double() if state.ending == "double_win_limit":
            return RefusedError(RuleId.DOUBLE_WIN, "A double could take the win past its limit")
        case _, Double() if rules.double:
            return RefusedError(RuleId.DOUBLE_OFFER, "There is no win to double")
    return RefusedError(RuleId.ORDER, "That move does not come now")
