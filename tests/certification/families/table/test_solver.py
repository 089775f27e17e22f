"""The solver against brute force, and the brute force and the kernel against the engine."""

import random
from fractions import Fraction
from functools import reduce
from itertools import pairwise, permutations

import numpy as np
import pytest

from certification.analysis.maths.boards import boards_in
from certification.families.table.maths.analysis import TableAnalysis
from certification.families.table.maths.cases import Endings
from certification.families.table.maths.completions import blocks_of, filled
from certification.families.table.maths.kernel import ILLEGAL, Kernel, results_of, strengths_in
from certification.families.table.maths.main_game import MainGame
from certification.families.table.maths.one_hand import PlayedOut, open_options
from certification.families.table.maths.ranks import ranker_of
from certification.families.table.maths.stage_odds import HandOdds, showdown_chances
from certification.families.table.maths.stakes import at_top_stakes
from certification.families.table.maths.strategy import cells_of
from certification.play.players import RandomPlayer
from game.card_source import KeyedCards, StackedCards
from game.cards import STANDARD_DECK, parse_cards
from game.families.table.model import Deal, stakes_by_wager
from game.families.table.ranking import best_hand
from game.money import Staked
from game.seat import AMPLE_MINOR, Seat
from game.void import RoundMoney, tally
from rng.bulk import shuffles
from rng.keys import child_key, seed_key
from specs.families.table.rules import MAIN, TableRules
from specs.families.table.vocabulary import Ranking
from tests.certification.families.table.small_games import LISTED, small_game
from tests.table_games import EVERY, table_game

KEY = seed_key("table maths")
SLOW = pytest.mark.slow


def any_game(name):
    return table_game(name) if name in EVERY else small_game(name)


def some_deals(rules, count):
    return shuffles(KEY, 1, count, 52, count=rules.cards_dealt)


GROUPED = ("four_of_a_kind", "full_house", "three_of_a_kind", "two_pair", "pair")


@pytest.mark.parametrize(
    "ranking",
    [
        Ranking(2, ("flush", "pair", "high_card")),
        Ranking(3, ("royal_flush", "straight", "three_of_a_kind", "pair", "high_card"), "second"),
        Ranking(4, ("straight", "flush", GROUPED[0], *GROUPED[2:], "high_card"), "highest"),
        Ranking(5, ("straight_flush", "flush", *GROUPED[::-1], "straight", "high_card"), "never"),
        Ranking(5, ("royal_flush", "straight_flush", *GROUPED, "flush", "straight", "high_card")),
    ],
)
def test_strengths_order_hands_as_the_engine_does(ranking):
    chance, ranker, found = random.Random(1), ranker_of(ranking), []
    # Few ranks and suits make the rare categories common.
    decks = (STANDARD_DECK, STANDARD_DECK[:20] + STANDARD_DECK[-4:], STANDARD_DECK[-24:])
    for _ in range(1_500):
        deck = chance.choice(decks)[:: chance.choice((1, 2))]
        cards = tuple(chance.sample(deck, chance.randint(ranking.size, 7)))
        (strength,) = ranker.of(boards_in(np.array([cards], np.uint8), range(len(cards))))
        hand = best_hand(cards, ranking)
        assert ranker.values[strength][2:] == (hand.category, hand.ranks)
        found.append((hand, strength))
    for (low, weaker), (high, stronger) in pairwise(sorted(found)):
        assert np.sign(stronger - weaker) == (high > low)


@pytest.mark.parametrize("name", [*EVERY, *LISTED])
def test_the_kernel_reads_and_pays_random_play_as_the_engine_does(name):
    spec, rounds = any_game(name), 300
    rules, choose = TableRules.of(spec), RandomPlayer(spec, "kernel")
    stakes, antes, money = [], [], []
    for number in range(1, rounds + 1):
        seat, cards, events = Seat.at(spec, AMPLE_MINOR), KeyedCards(child_key(KEY, number)), []
        while not events or seat.in_round:
            seat, more = seat.play(choose(seat.state), cards)
            events += more
        antes.append(events[0].bet.ante_minor)
        stakes.append(stakes_by_wager([x for x in events if isinstance(x, Staked)]))
        money.append(reduce(tally, events, RoundMoney()))

    kernel, deals, antes = Kernel(rules), some_deals(rules, rounds), np.array(antes)
    columns = {x.id: np.array([each.get(x.id, 0) for each in stakes]) for x in rules.staked_wagers}
    courses = kernel.courses_of(deals, antes, columns)
    assert ILLEGAL not in courses
    settled = kernel.settle(deals, courses, antes, {x.id: columns[x.id] for x in rules.side_bets})
    assert settled.staked_minor.tolist() == [each.staked_minor for each in money]
    assert settled.returned_minor.tolist() == [each.paid_minor for each in money]

    columns[rules.decisions[-1].wager] += 11 * antes
    assert set(kernel.courses_of(deals, antes, columns)) == {ILLEGAL}


def by_the_engine(spec, seat, known, deck):
    """What each legal move is worth, with every order of the cards that are left played out."""
    rules, worth = TableRules.of(spec), {}
    rest = [place for place in range(rules.cards_dealt) if place not in known]
    orders = permutations([card for card in deck if card not in known.values()], len(rest))
    stacks = [known | dict(zip(rest, order, strict=True)) for order in orders]
    for move in seat.engine.legal_moves(seat.state):
        total, solved = Fraction(), {}
        for stack in stacks:
            after, _ = seat.play(move, StackedCards([tuple(stack[x] for x in sorted(stack))]))
            if not after.in_round:
                total += after.books.real_minor
                continue
            seen = {place: stack[place] for place in rules.decision(after.state.decision).seen}
            if (key := tuple(seen.values())) not in solved:
                solved[key] = max(by_the_engine(spec, after, seen, deck))
            total += solved[key]
        worth[move] = total / len(stacks)
    return list(worth.values())


@pytest.mark.parametrize("name", [*LISTED, "unsolved", "mississippi-stud", "let-it-ride"])
def test_the_brute_force_values_a_small_deck_as_the_engine_plays_it(name):
    spec, deck = any_game(name), parse_cards("Ts Td Js 2s Jd Qs 9h")
    kernel = Kernel(rules := TableRules.of(spec))
    fork, stack = kernel.forks[0], deck[: rules.cards_dealt]
    seat, _ = Seat.at(spec, AMPLE_MINOR).play(Deal(100), StackedCards([stack]))
    known = {place: stack[place] for place in fork.decision.seen}
    expected = [(x - AMPLE_MINOR) / 100 for x in by_the_engine(spec, seat, known, deck)]
    values = PlayedOut(Endings(kernel), fork, deck).values(np.array([stack], np.uint8))
    assert sorted(values) == sorted(expected)


@pytest.mark.parametrize(
    ("name", "hands"),
    [
        *((name, 25) for name in (*LISTED, "three-card-poker", "oddities")),
        *((name, 6) for name in ("short-holdem", "let-it-ride", "mississippi-stud")),
        ("caribbean-stud", 10),
        *(
            pytest.param(name, 5, marks=SLOW)
            for name in ("crazy-4-poker", "four-card-poker", "ultimate-texas-holdem")
        ),
    ],
)
def test_the_solver_chooses_as_the_brute_force_does(name, hands):
    game = MainGame(TableRules.of(any_game(name)))
    solution, compared = game.solution, 0
    for deal in some_deals(game.rules, hands)[:, None]:
        for fork in game.kernel.forks:
            played_out = PlayedOut(game.endings, fork)
            if played_out.deals > 2_000_000:
                continue
            values, level = played_out.values(deal), game.shape.level_of(fork)
            (is_open,) = open_options(game.rules, fork, deal)
            for course in fork.asked:
                best = max(fork.options[course, is_open[course]], key=values.__getitem__)
                at = game.shape.levels[level], fork, deal, np.array([course])
                assert solution.strategy.next_courses(*at) == [best]
                compared += 1
            if (kept := solution.values.get(fork.decision.id)) is not None:
                (row,), (column,) = cells_of(game.shape.levels[level], deal)
                deals = game.shape.deals_after(level) * game.endings.nets[1]
                assert [Fraction(int(x), deals) for x in kept[row, :, column]] == values
    assert compared >= hands


@pytest.mark.slow
@pytest.mark.parametrize("name", LISTED)
def test_every_figure_is_that_of_all_the_deals_listed_one_by_one(name):
    analysis = TableAnalysis(small_game(name))
    rules, game = analysis.rules, analysis.game
    packets = small_game(name).game["deal"]
    ends = np.cumsum([0, *(packet["count"] for packet in packets)])
    blocks = [tuple(range(start, end)) for start, end in pairwise(ends)]
    deals = filled(np.zeros((1, rules.cards_dealt), np.uint8), (), blocks)
    courses, count = game.solution.strategy.courses(deals), len(deals)

    def settled(ante_minor, side_minor):
        sides = {bet.id: np.full(count, side_minor) for bet in rules.side_bets}
        return game.kernel.settle(deals, courses, np.full(count, ante_minor), sides)

    least = settled(100, 100)
    for wager in analysis.wagers:
        cases = analysis.cases(wager)
        counts = np.bincount(least.lines[wager], minlength=len(cases.payouts.lines)).tolist()
        assert list(cases.line_chances().values()) == [Fraction(x, count) for x in counts]
        returned = sum(least.uncapped_minor[each] for each in cases.payouts.schedules)
        staked = least.staked_minor - 100 * len(rules.side_bets) if wager == MAIN else 100
        nets = returned - staked
        assert cases.ev == Fraction(int(nets.sum()), 100 * count)
        assert cases.variance == Fraction(int(nets @ nets), 100**2 * count) - cases.ev**2

    if rules.max_payout != "none":
        top = settled(rules.ante_max_minor, 10_000)
        cut = Fraction(int((sum(top.uncapped_minor.values()) - top.returned_minor).sum()), count)
        found = at_top_stakes(rules, {wager: analysis.cases(wager) for wager in analysis.wagers})
        assert 0 < found[MAIN].least_cut == found[MAIN].most_cut < cut
        assert cut <= sum(each.most_cut for each in found.values())


@pytest.mark.parametrize("name", ["short-holdem", "mississippi-stud", "up-card"])
def test_the_count_of_outcomes_adds_up_to_the_value_of_the_first_decision(name):
    game = MainGame(TableRules.of(any_game(name)))
    fork, level = game.kernel.forks[0], game.shape.levels[0]
    deals = filled(np.zeros((1, game.rules.cards_dealt), np.uint8), (), [fork.decision.seen])
    rows, columns = cells_of(level, deals)
    best = game.solution.values[fork.decision.id][rows, :, columns].max(axis=1)
    cases = game.cases()
    assert cases.total == len(deals) * game.shape.deals_after(0)
    assert cases.ev == Fraction(int(best.sum()), cases.total * game.endings.nets[1])


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["ultimate-texas-holdem", "short-holdem", "caribbean-stud", "up-card", "small-board"]
)
def test_the_odds_of_a_showdown_are_those_of_the_dealers_hands_listed(name):
    game = MainGame(rules := TableRules.of(any_game(name)))
    known = game.shape.last.rows + game.shape.last.columns
    hidden = blocks_of(set(range(rules.cards_dealt)) - set(known), [])
    deals = some_deals(rules, 6 if game.shape.hidden > 2 else 150)
    for deal, chances in zip(deals, showdown_chances(game, deals), strict=True):
        whole = filled(deal[None], known, hidden)
        strengths = strengths_in(whole, [rules.player_hand, rules.dealer_hand])
        results = results_of(rules, strengths, game.kernel.qualifying)
        assert chances == pytest.approx(np.bincount(results, minlength=6) / len(whole), abs=1e-12)


def test_the_odds_of_the_next_cards_are_the_known_ones():
    hand = TableRules.of(table_game("mississippi-stud")).player_hand
    categories = np.array([x.category == "flush" for x in ranker_of(hand.ranking).values], int)
    deals = np.array([parse_cards("2h 7h 9h Kh 3c"), parse_cards("2h 7h 9h Kd 3c")], np.uint8)
    assert HandOdds((0, 1, 2, 3), hand, categories).chances(deals)[:, 1].tolist() == [9 / 48, 0]
