"""Every way to play the cards that a person has typed, at the decision that they belong to."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from msgspec import Struct

from certification.analysis.maths.wager import exact
from certification.core.interface.policy import Advice
from certification.core.vocabulary import sentence_case, spaced
from certification.core.wording import counted, listed
from certification.families.table.maths.choices import Fork, UnsolvedError
from certification.families.table.maths.grid import hand_so_far
from certification.families.table.maths.guide import choice_words, course_words
from certification.families.table.maths.kernel import strengths_in
from certification.families.table.maths.main_game import MainGame
from certification.families.table.maths.one_hand import open_options
from certification.families.table.maths.ranks import ranker_of
from certification.families.table.maths.sets import Deals
from game.cards import STANDARD_DECK, Cards, misfit, parse_cards, show_cards
from specs.errors import InputError
from specs.families.table.play_problems import GROUPS
from specs.families.table.rules import Decision, TableRules


class ValuedChoice(Struct):
    after: str
    """The choices made before."""
    decision: str
    move: str
    play_multiple: int
    words: str
    ev: float
    """The expected net result of the whole main game, in antes."""
    ev_exact: str


def advice_on(game: MainGame, text: str) -> Advice:
    """Its `plays` follow the best choices that lead to the decision, and `other_plays` the rest."""
    rules = game.rules
    cards = _read_cards(rules, text)
    first, *later = (x for x in game.kernel.forks if len(x.decision.seen) == len(cards))
    deal = as_deal(rules, first.decision, cards)
    try:
        usual = _usual_course(game, first, deal)
        valued = {
            (fork.decision.id, course): [_valued(fork, *each) for each in ranked]
            for fork in (first, *later)
            for course, ranked in ranked_courses(game, fork, deal).items()
        }
    except UnsolvedError as error:
        raise InputError(f"That decision cannot be valued exactly. {error}") from None
    plays = valued.pop((first.decision.id, usual))
    others = [play for each in valued.values() for play in each]
    category, seen = _category(rules, first.decision, deal), _seen(rules, first.decision, cards)
    facts = {
        "cards": show_cards(cards),
        "category": category,
        "line": "",
        "seen": seen,
        "plays": plays,
        "other_plays": others,
    }

    sentences = [
        f"Category: {category}",
        f"Best play at the decision on {spaced(plays[0].decision)}: {plays[0].words}.",
    ]
    if len(seen) > 1:
        holders = "; ".join(f"{holder} {shown}" for holder, shown in seen.items())
        sentences.insert(0, f"Face up: {holders}")
    # The first column is left out if no choice came before any of these.
    start = 0 if any(play.after for play in plays + others) else 1
    headers = ("After", "Move", "Expected net per ante")[start:]
    rows = [
        ([sentence_case(play.after), sentence_case(play.words)][start:], play.ev)
        for play in plays + others
    ]
    return Advice(facts, sentences, headers, rows, decimals=9)


def ranked_courses(
    game: MainGame, fork: Fork, deal: Deals
) -> dict[int, list[tuple[int, Fraction]]]:
    """By course that is asked: the courses open to it with their values, the best first."""
    values = game.values(fork, deal)
    (is_open,) = open_options(game.rules, fork, deal)
    ranked = {}
    for course in fork.asked.tolist():
        options = fork.options[course, is_open[course]].tolist()
        ranked[course] = sorted(((x, values[x]) for x in options), key=lambda each: -each[1])
    return ranked


def as_deal(rules: TableRules, decision: Decision, cards: Sequence[int]) -> Deals:
    """One row, from the cards that are seen at a decision."""
    deal = np.zeros((1, rules.cards_dealt), np.uint8)
    deal[0, _places_seen(rules, decision)] = cards
    return deal


def _places_seen(rules: TableRules, decision: Decision) -> list[int]:
    """The player's, then the dealer's, then the board's."""
    return [x for places in rules.places.values() for x in places if x in decision.seen]


def _read_cards(rules: TableRules, text: str) -> Cards:
    cards = parse_cards(text)
    if reason := misfit(cards, STANDARD_DECK):
        raise InputError(f"That hand is impossible: {reason}.")
    if all(len(decision.seen) != len(cards) for decision in rules.decisions):
        wanted = listed([f"{len(x.seen)} for {x.id}" for x in rules.decisions])
        raise InputError(
            f"No decision is made on {counted(len(cards), 'card')}. Give the player's cards and"
            f" then the others that are face up: {wanted}."
        )
    return cards


def _usual_course(game: MainGame, due: Fork, deal: Deals) -> int:
    """At each earlier decision, the best choice of those that lead to this one."""
    leading, course = [due.before[x] for x in due.asked], 0
    for fork in game.kernel.forks:
        if fork is due:
            break
        options = [
            option
            for option in fork.options[course].tolist()
            if option >= 0
            and any(x[: len(fork.after[option])] == fork.after[option] for x in leading)
        ]
        if len(options) > 1:
            ranked = [x for x, _ in ranked_courses(game, fork, deal)[course] if x in options]
            options = ranked or options
        course = options[0]
    return course


def _category(rules: TableRules, decision: Decision, deal: Deals) -> str:
    hand = hand_so_far(rules, decision.seen)
    category: str = ranker_of(hand.ranking).values[strengths_in(deal, [hand])[hand][0]].category
    if hand.ranking != rules.player_hand.ranking and category not in GROUPS:
        return "high_card"
    return category


def _seen(rules: TableRules, decision: Decision, cards: Cards) -> dict[str, str]:
    """By holder."""
    card_in = dict(zip(_places_seen(rules, decision), cards, strict=True))
    seen: dict[str, str] = {}
    for holder, places in rules.places.items():
        if own := [card_in[place] for place in places if place in card_in]:
            seen[holder] = show_cards(own)
    return seen


def _valued(fork: Fork, course: int, value: Fraction) -> ValuedChoice:
    *before, choice = fork.after[course]
    return ValuedChoice(
        course_words(tuple(before)),
        choice.decision,
        choice.move,
        max(0, choice.antes),
        choice_words(choice),
        float(value),
        exact(value),
    )
