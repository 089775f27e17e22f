"""The rare and awkward rounds of Wild Five."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from certification.conform.edges import Holding, category_edges, qualifying_edges
from certification.conform.ladder import HandLadder, Rung
from certification.core.interface.notable import (
    DrilledRound,
    Edge,
    EdgeRound,
    NotableDeals,
    Outline,
    Stakes,
)
from certification.play.scenarios.bets import Bets
from certification.play.scenarios.limits import cap_outline
from game.cards import JOKER, RANK_NAMES, STANDARD_DECK, Cards, parse_cards, show_cards
from game.examples import ends_of_lines
from game.families.wild_five.dealer import dealer_choice, ends_as_strong
from game.families.wild_five.engine import CARDS_DEALT
from game.families.wild_five.model import Fold, Play
from game.legal_moves import AnyOf
from game.pay_lines import line_of_value
from game.ranking import CATEGORY_OF_ID, HandValue, Shape, best_value, possible_values
from game.round import Move
from specs.families.wild_five.rules import SEVEN_CARD_STRAIGHT_FLUSH, WildFiveRules
from specs.model import PayLine, ScenarioStep, Spec

_PLAYER, _DEALER, _COMMUNITY = (0, 1, 2, 3, 4), (5, 6, 7, 8, 9), (10, 11)
_HANDS = {
    "the player's five cards": _PLAYER,
    "the player's seven cards": _PLAYER + _COMMUNITY,
    "the dealer's five cards": _DEALER,
}

_FIVE_ACES = "Ah Ad Ac As Jk Kc Kd 9h 6s 2c 9d 6h"
_FOUR_ACES_AGAINST_A_PAIR = "As Ah Ad Ac Ks 2c 2d 9h Jc 4s 3d 8s"
_SEVEN_IN_A_ROW = {
    "weakest": "Ah 2h 3h 4h 5h Kc Kd 9s Js Tc 6h 7h",
    "strongest": "Ah Kh Qh Jh Th 3c 3d 6s 4s 2c 9h 8h",
}
_A_WIN = "Ah Ad Ac 8s 4d Kc Kd 9h 6s 2c Qh 3s"
_SHOWDOWNS = {
    "tie": ("Equal straights tie.", "9h 8d 7c 6s 5h 9d 8c 7s 6h 5d 2c Kd"),
    "last-kicker": ("The last card decides two flushes.", "Ah Jh 9h 6h 3h As Js 9s 6s 2s 4c Kd"),
    "low-straight": ("A-2-3-4-5 is the lowest straight.", "Ah 2d 3c 4s 5h 2c 3s 4h 5d 6c 9c Kd"),
    "no-wrap": ("Q-K-A-2-3 is no straight.", "Qh Kd Ac 2s 3h 8c 8d Js 6h 4d 9c Td"),
    "joker-ties": ("A joker ties the natural hand.", "9h 8d Jk 6s 5h 9d 8c 7s 6h 5d 2c Kd"),
    "unqualified": ("The dealer does not qualify.", "Ah Ad 8c 6s 3h Kc Jd 9h 4s 2c 7d 5h"),
    "just-qualified": ("The dealer has the lowest pair.", "Ah Ad 8c 6s 3h 2c 2d 9h Js Kc 7d 5h"),
    "dealer-ten": ("The dealer has two pair and a ten.", "Ah Ad Ac 6s 3h 8c 8d 4h 4s Tc 8h 2d"),
    "dealer-jack": ("The dealer has two pair and a jack.", "Ah Ad Ac 6s 3h 8c 8d 4h 4s Jc 8h 2d"),
    "dealer-low-run": ("The dealer has A-2-3-4.", "Kh Kd Qc Js 7h Ac 2d 3h 4s 9c 5d Td"),
    "dealer-open-run": ("The dealer has 5-6-7-8.", "Kh Kd Qc Js 2h 5c 6d 7h 8s Ac 9d 3d"),
    "dealer-two-draws": ("Two discards leave a draw.", "Ah Ad 4c 6s 3h Jk 8h Th Js Ks 2c 5d"),
    "dealer-flush-draw": ("A flush draw breaks a pair.", "Ah Ad 4c 6s 3h 2s 7s 9s Ks Kd Js 5d"),
}


def notable_deals(spec: Spec) -> NotableDeals:
    rules, bets = WildFiveRules.of(spec), Bets(spec)
    return NotableDeals(
        of_play=_of_play(rules, bets),
        of_stakes=_of_stakes(rules, bets),
        winning=partial(_round, rules, bets, _A_WIN),
        drilled=_drilled(rules, bets),
        first_choice="decision",
        edges=_edges(rules),
        allows=_is_an_equal_discard,
    )


def _round(rules: WildFiveRules, bets: Bets, stack: str, stakes: Stakes) -> list[ScenarioStep]:
    """With no discard. The Play is the least at the lowest stakes, and otherwise the most."""
    multiple = rules.play_multiple_min if stakes == bets.lowest else rules.play_multiple_max
    play = {"move": "play", "play_minor": multiple * stakes["ante"]}
    return [bets.deal(stakes, parse_cards(stack)), play]


def _of_play(rules: WildFiveRules, bets: Bets) -> Iterator[Outline]:
    at_the_lowest = partial(_round, rules, bets, stakes=bets.lowest)
    for wager, table in rules.pay_tables.items():
        for line in table if wager not in ("ante", "play") else ():
            for which, stack in _hitting(rules, table, line).items():
                name = f"{wager}.{line.id}"
                text = f"The {which} hand of {name}."
                yield Outline(f"{name}.{which}", text, at_the_lowest(stack))
    for name, (text, stack) in _SHOWDOWNS.items():
        yield Outline(name, text, at_the_lowest(stack))

    deal, play = at_the_lowest(_A_WIN)
    fold, again = {"move": "fold"}, {"move": "quick_replay", "stack": [_A_WIN]}
    discards = [play | {"discard": "Kc"}, play | {"discard": "4d"}]
    yield Outline("fold", "A fold.", [deal, fold])
    yield Outline("discard", "A card not held, then one held.", [deal, *discards])
    yield Outline("out-of-turn", "Moves out of turn.", [fold, play, deal, deal, play, fold])
    yield Outline("quick-replay", "Before and after a round.", [again, deal, play, again, fold])


def _hitting(rules: WildFiveRules, table: tuple[PayLine, ...], line: PayLine) -> dict[str, str]:
    if line.when.category == SEVEN_CARD_STRAIGHT_FLUSH:
        return _SEVEN_IN_A_ROW
    ends = ends_of_lines(table, rules.deck, _line_of_its_best).get(line, {})
    return {which: _against_a_weak_dealer(ends[which]) for which in ends if which != "wildest"}


def _line_of_its_best(table: tuple[PayLine, ...], shape: Shape) -> PayLine | None:
    return line_of_value(table, max(possible_values(shape)))


def _against_a_weak_dealer(hand: Cards) -> str:
    """He ends with two pair, and the community cards are of no rank or suit that helps her."""
    taken = {card.rank for card in hand if card != JOKER}
    free = [RANK_NAMES[card.rank - 2] for card in STANDARD_DECK[::4] if card.rank not in taken]
    pair, low, middle, high = free[0], free[1], free[4], free[-1]
    return f"{show_cards(hand)} {pair}d {pair}h {low}s {middle}s {high}c {middle}d {high}h"


def _of_stakes(rules: WildFiveRules, bets: Bets) -> Iterator[Outline]:
    ante = rules.ante_min_minor
    deal, play = _round(rules, bets, _A_WIN, bets.lowest)
    unequal = deal | {"bonus_minor": ante + rules.stake_step_minor}
    yield Outline("bonus-unequal", "A stake that is just past its limit.", [unequal])
    multiples = (rules.play_multiple_min - 1, rules.play_multiple_max + 1)
    wrong = [play | {"play_minor": multiple * ante} for multiple in multiples]
    yield Outline("play-past", "A Play too small, and one too large.", [deal, *wrong, play])
    for multiple in rules.play_multiples:
        steps = [deal, play | {"play_minor": multiple * ante}]
        yield Outline(f"play-{multiple}x", f"A Play of {multiple} times the Ante.", steps)
    largest_win = _round(rules, bets, _FIVE_ACES, bets.highest)
    yield cap_outline(bets.spec, largest_win, {"max_payout_minor": rules.ante_max_minor})


def _drilled(rules: WildFiveRules, bets: Bets) -> Iterator[DrilledRound]:
    play = Play(rules.ante_min_minor * rules.play_multiple_max)
    names: dict[Move, str] = {Fold(): "fold", play: "winning_play"}
    cards, deal = parse_cards(_FOUR_ACES_AGAINST_A_PAIR), bets.move(bets.lowest)
    yield DrilledRound(cards, (deal, play), lambda _, move: names.get(move, ""))


def _edges(rules: WildFiveRules) -> Iterator[Edge]:
    ladder = HandLadder.of_five_cards(rules.deck)

    def holds(places: Sequence[int], dealt: Cards, rung: Rung) -> bool:
        value = best_value(tuple(dealt[place] for place in places), rules.deck)
        return (value.category.id, value.ranks) == (rung.category, rung.ranks)

    def dealer_has_its_category(dealt: Cards, rung: Rung) -> bool:
        return _dealers_hand(rules, dealt).category.id == rung.category

    def near_tie(category: str, shared: int, any_of: AnyOf) -> EdgeRound:
        """The dealer's way decides what he ends with, so her hand is chosen to match that."""
        rungs = ladder.of_category[category]
        aim = any_of([rung for rung in rungs if not rung.wilds] or rungs)
        first = ladder.deal(any_of, CARDS_DEALT, [(his.places, aim)], lambda x: his.makes(x, aim))
        value = _dealers_hand(rules, first)
        hers = ladder.rival(any_of, value.category.id, value.ranks, shared)
        discards = any_of([False, True])
        places = _PLAYER[:4] + _COMMUNITY if discards else _PLAYER
        fixed = {place: first[place] for place in his.places}
        dealt = ladder.deal(
            any_of, CARDS_DEALT, [(places, hers)], lambda x: holds(places, x, hers), fixed
        )
        discard = dealt[4] if discards else None
        return EdgeRound(dealt, lambda move: isinstance(move, Play) and move.discard == discard)

    his = Holding(
        _DEALER + _COMMUNITY, CARDS_DEALT, ladder, dealer_has_its_category, lambda x: x != Fold()
    )
    for about, category, shared in ladder.ties():
        yield Edge(about, partial(near_tie, category, shared))
    for text, places in _HANDS.items():
        held = Holding(places, CARDS_DEALT, ladder, partial(holds, places))
        yield from category_edges(held, f"{text} at an edge", f"the joker among {text}")
    needed = CATEGORY_OF_ID[rules.dealer.qualifies_with]
    failing = sum(CATEGORY_OF_ID[rung.category] < needed for rung in ladder.rungs)
    yield from qualifying_edges(his, failing, each_way=20)


def _dealers_hand(rules: WildFiveRules, dealt: Cards) -> HandValue:
    cards = dealt[5:10]
    if discard := dealer_choice(rules, cards).discard:
        cards = tuple(card for card in dealt[5:] if card != discard)
    return best_value(cards, rules.deck)


def _is_an_equal_discard(fact: str, due: Any, found: Any, dealt: Cards) -> bool:
    if fact != "dealer_discard" or not due or len(thrown := parse_cards(found)) != 1:
        return False
    return ends_as_strong(dealt[5:10], parse_cards(due)[0], thrown[0])
