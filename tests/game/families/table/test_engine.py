"""Rounds worked out from the rules as they are usually printed, at an ante of $10."""

import random

import pytest

from certification.core.interface.driver import play_steps
from certification.families.table.maths.scenario_model import TableModel
from certification.play.scenarios.reference import ReferenceDriver, played
from game.cards import STANDARD_DECK, show_cards
from game.codec import encode
from game.families.table.model import Check, Fold, Raise, TakeBack
from game.void import RoundMoney, tally
from specs.settings import with_values
from tests.table_games import EVERY, table_game

ANTE = 1_000


def steps_of(cards, choices, **side_bets):
    sides = {name: 100 * dollars for name, dollars in side_bets.items()}
    deal = {"move": "deal", "ante_minor": ANTE, "side_bets_minor": sides}
    moves = [
        {"move": "raise", "amount_minor": int(x) * ANTE} if x.isdigit() else {"move": x}
        for x in choices.split()
    ]
    return [deal | {"stack": [cards.replace("/", " ")]}, *moves]


ROUNDS = [
    # Against jack high the Ante wins, the Play pushes and the straight earns its bonus.
    ("three-card-poker", "4c 5d 6h/Js 8d 2c", "1", {}, 20 + 10 + 10),
    ("three-card-poker", "9c 5d 2h/Js 8d 2c", "1", {}, 30),
    ("three-card-poker", "Kc 5d 2h/Qs 3d 2c", "1", {}, 40),
    ("three-card-poker", "Kc 5d 2h/Ks 5c 2c", "1", {}, 20),
    ("three-card-poker", "Ac 2d 3h/2s 3d 4c", "1", {}, 10),
    ("three-card-poker", "7c 7d 7h/2s 3d 9c", "fold", {"pair_plus": 5}, 155),
    ("three-card-poker", "Ah Kh 2c/Qh Jh Th", "fold", {"six_card_bonus": 1}, 1_001),
    ("caribbean-stud", "2h 5h 7h 9h Jh/Ac Kd 4s 3c 2d", "2", {}, 20 + 120),
    ("caribbean-stud", "2h 5h 7h 9h Jh/Ac Qd Js Tc 9d", "2", {}, 20 + 20),
    ("caribbean-stud", "Ah Ks 7h 9h Jh/Ac Kd 4s 3c 2d", "2", {}, 20 + 40),
    ("casino-holdem", "Ah 9h/3c 3d/2h 7h Jh/Ks 5c", "2", {"aa_bonus": 2}, 30 + 20 + 42),
    ("casino-holdem", "Ah 9h/4c 4d/2h 7h Jh/Ks 5c", "2", {}, 30 + 40),
    ("casino-holdem", "Ah 9c/4c 4d/2h 7h Jc/As Ac", "2", {"aa_bonus": 2}, 20 + 40),
    ("ultimate-texas-holdem", "Ah 9h/4c 4d/2h 7h Jh/Ks 5c", "4", {"trips": 1}, 20 + 25 + 80 + 8),
    ("ultimate-texas-holdem", "Ah 9c/Qc 4d/2h 7h Jd/Ks 5c", "check 2", {}, 10 + 10 + 40),
    ("ultimate-texas-holdem", "Qc 4d/Ah 9c/2h 7h Jd/Ks 5c", "check check 1", {}, 10),
    ("ultimate-texas-holdem", "2c 3d/2d 3c/Ah Kh Qh/Jh Th", "3", {}, 10 + 10 + 30),
    ("ultimate-texas-holdem", "2c 3d/Ad Kc/7h 7s 7d/Jh 9h", "check check fold", {"trips": 1}, 4),
    ("let-it-ride", "Tc 4d 7h/Ts 2c", "take_back check", {}, 40),
    ("let-it-ride", "9c 4d 7h/9s 2c", "check check", {}, 0),
    ("let-it-ride", "9c 9d 9h/2s 2c", "take_back take_back", {}, 120),
    ("mississippi-stud", "6c 6d/2h 9s Kc", "3 3 3", {}, 100),
    ("mississippi-stud", "5c 5d/2h 9s Kc", "1 1 1", {}, 0),
    ("mississippi-stud", "Jc Jd/2h 2s Kc", "3 1 2", {}, 210),
    ("mississippi-stud", "Jc Jd/Jh Js Kc", "3 fold", {}, 0),
    # The flush loses, and is paid its Super Bonus all the same.
    ("crazy-4-poker", "2h 5h 7h 9h Kc/3c 3d 3s 8c Jd", "3", {}, 25),
    ("crazy-4-poker", "2h 5d 7h 9h Jc/Qc 3d 4s 8c Td", "1", {}, 10 + 10 + 20),
    ("four-card-poker", "Ac Ad Kh Qs 2c/Ah As Kd Qc 7d 3h", "3", {"aces_up": 1}, 20 + 60 + 2),
    ("texas-holdem-bonus", "Ac Ad/Ah As/2h 7h Jd/Ks 5c", "2 check 1", {"bonus": 1}, 40 + 1_001),
    ("texas-holdem-bonus", "Ac Qc/3h 3s/Kh Th Jd/2s 5c", "2 1 1", {"bonus": 1}, 20 + 80 + 21),
    ("texas-holdem-bonus", "Ac Qd/3h 3s/Ah 8h Jd/2s 5c", "2 check check", {}, 10 + 40),
    ("heads-up-holdem", "2h 3h/Ah 4h/7h 9h Jh/Ks 5c", "3", {}, 90),
    # 10 for 3 on $1 is $3.34, rounded up, and a fixed prize of $20 whose stake is kept.
    ("oddities", "2h 5h 9h/Jh Kh Ac", "1", {"pair_plus": 1, "six_card_bonus": 7}, 40 + 3.34 + 20),
    ("oddities", "2h 5h 9h/Jc Kd Ac", "fold", {"pair_plus": 1}, 0),
    ("oddities", "2h 5d 9h/Jc 4d 3c", "1", {}, 10 + 10),
    ("oddities", "Ah Kh Qh/Kc 4d 3c", "1", {"pair_plus": 100}, 120 + 2_000),
]


@pytest.mark.parametrize("driver", [ReferenceDriver, TableModel])
@pytest.mark.parametrize(("name", "cards", "choices", "side_bets", "dollars"), ROUNDS)
def test_a_round_pays_what_its_rules_say(driver, name, cards, choices, side_bets, dollars):
    shown = play_steps(driver(table_game(name)), steps_of(cards, choices, **side_bets))
    assert not any("refused" in facts for facts in shown)
    assert shown[-1]["paid_minor"] == round(100 * dollars)


def test_a_cap_for_each_wager_leaves_the_others_alone():
    game = with_values(table_game("oddities"), {"max_payout": "per_wager"})
    shown = play_steps(ReferenceDriver(game), steps_of("Ah Kh Qh/Kc 4d 3c", "1", pair_plus=100))
    assert shown[-1]["paid_minor"] == 100 * (20 + 20 + 50 + 2_100)


@pytest.mark.parametrize(
    ("name", "cards", "choices", "rule"),
    [
        ("ultimate-texas-holdem", "Ah 9h/4c 4d/2h 7h Jh/Ks 5c", "2", "decision.preflop"),
        ("ultimate-texas-holdem", "Ah 9h/4c 4d/2h 7h Jh/Ks 5c", "fold", "decision.preflop"),
        ("ultimate-texas-holdem", "Ah 9h/4c 4d/2h 7h Jh/Ks 5c", "4 2", "round.order"),
        ("crazy-4-poker", "Kh Kd 7h 9h Ac/3c 3d 3s 8c Jd", "2", "decision.play"),
        ("let-it-ride", "Tc 4d 7h/Ts 2c", "fold", "decision.first"),
        ("caribbean-stud", "2h 5h 7h 9h Jh/Ac Kd 4s 3c 2d", "check", "decision.play"),
    ],
)
def test_a_choice_that_is_not_on_offer_is_refused(name, cards, choices, rule):
    shown = play_steps(ReferenceDriver(table_game(name)), steps_of(cards, choices))
    assert shown[-1]["refused"] == rule


def test_no_card_is_shown_before_its_time():
    steps = steps_of("Ah 9h/4c 4d/2h 7h Jh/Ks 5c", "check check 1")
    shown = play_steps(ReferenceDriver(table_game("ultimate-texas-holdem")), steps)
    assert [facts["shown"] for facts in shown] == ["Ah 9h", "2h 7h Jh", "Ks 5c", "4c 4d"]


def test_a_bet_that_is_taken_back_was_never_staked():
    driver = played(table_game("let-it-ride"), steps_of("9c 4d 7h/9s 2c", "take_back"))
    money = RoundMoney()
    for event in (event for move in driver.accepted for event in move.step.events):
        money = tally(money, event)
    assert money.staked_minor == 2 * ANTE == 10_000_000 - driver.seat.books.real_minor


@pytest.mark.parametrize("name", EVERY)
def test_the_engine_and_the_model_agree_on_any_moves(name):
    """A short deck makes the rare hands common, and half the moves are tried blindly."""
    chance, game = random.Random(name), table_game(name)
    engine, model = ReferenceDriver(game), TableModel(game)
    for _ in range(600):
        seat = engine.seat
        legal = seat.engine.legal_moves(seat.state)
        blind = [Check(), Fold(), TakeBack(), Raise(chance.randrange(5) * seat.state.ante_minor)]
        move = chance.choice(blind) if chance.random() < 0.3 else legal.pick(chance.choice)
        deck = STANDARD_DECK[: chance.choice([16, 24, 48])] + STANDARD_DECK[48:]
        cards = chance.sample(deck, seat.engine.rules.cards_dealt)
        step = encode(move) | {"stack": [show_cards(cards)], "given": {"real_minor": 10**7}}
        (facts,) = play_steps(engine, [step])
        assert [facts] == play_steps(model, [step])
        if seat.in_round:
            assert ("refused" not in facts) == (move in list(legal))
