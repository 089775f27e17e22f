"""Random rounds under random rules, settled by the engine and by the scenario models."""

import random

import pytest

from certification.analysis.maths.scenario_model import StoppedError
from certification.core.family import scenario_model_of
from certification.core.interface.driver import Given, play_steps
from certification.play.scenarios.reference import ReferenceDriver
from game.cards import deck_with, parse_cards, show_cards
from specs.settings import values_of
from tests.support import spec


def any_rules(name, chance, limits):
    game = spec(name)
    values = {key: chance.choice(list(x.options)) for key, x in game.readings.items()}
    values |= {key: chance.randrange(40) for key, x in game.pay_lines() if x.pay != "jackpot"}
    return spec(name, values | {key: chance.choice(options) for key, options in limits.items()})


def any_pool(chance, jokers):
    """Short decks make the rare hands common."""
    deck = deck_with(jokers)
    return chance.choice([deck, deck[32:], (*deck[::4], *deck[1::8]), (*deck[:16], *deck[48:])])


def video_poker_round(chance, game):
    pool, hands = any_pool(chance, game.deck.jokers), chance.randint(1, 22)
    dealt = chance.sample(pool, 5)
    if chance.random() < 0.2:  # four to a royal, which several hands may fill
        dealt = [*deck_with(0)[32:48:4], deck_with(0)[5]]
        pool = deck_with(0)[44:]
    hold = dealt[: chance.choice([0, 2, 3, 4, 4, 5])]
    rest = [card for card in pool if card not in dealt]
    given = {"purchasing": chance.random() < 0.7, "meter_minor": chance.randint(400_000, 900_000)}
    yield {
        "move": "deal",
        "price_minor": chance.choice([10, 25, 200, 500]),
        "hands": hands,
        "stack": [show_cards(dealt)],
        "given": given,
    }
    draws = [show_cards(chance.sample(rest, 5 - len(hold))) for _ in range(hands)]
    yield {"move": "draw", "hold": show_cards(hold), "stack": draws}
    for _ in range(chance.randrange(4)):
        yield {"move": "double", "stack": [show_cards(chance.sample(deck_with(0)[:12], 5))]}
        yield {"move": "pick", "position": chance.randint(1, 4)}
    yield {"move": "collect"}


def wild_five_round(chance, game):
    twelve, ante = chance.sample(any_pool(chance, 1), 12), chance.choice([500, 4_000, 50_000])
    yield {
        "move": "deal",
        "ante_minor": ante,
        "bonus_minor": ante,
        "wild_5_minor": chance.choice([0, 500, 10_000]),
        "wild_7_minor": chance.choice([0, values_of(game)["wild_7_price_minor"]]),
        "stack": [show_cards(twelve)],
    }
    discard = chance.choice([None, *map(str, twelve[:6])])
    yield {"move": "play", "play_minor": ante * chance.randint(1, 4), "discard": discard}
    yield {"move": "fold"}


def test_a_model_takes_as_many_copies_of_a_card_as_the_deck_holds():
    model, cards = scenario_model_of(spec("wild-five")), parse_cards("Ah Ah 2c")
    model.arrange(Given(), [cards])
    assert model.take(0, 3, deck_with(0) * 2, "deck.cards") == cards
    for count, deck in ((3, deck_with(0)), (2, deck_with(0) * 2), (3, deck_with(0)[1:] * 2)):
        with pytest.raises(StoppedError):
            model.take(0, count, deck, "deck.cards")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "a_round", "limits"),
    [
        (
            "deuces-wild",
            video_poker_round,
            {
                "double_multiplier": [1, 2, 3],
                "double_count_max": [1, 2, 5],
                "double_win_max_minor": [3_001, 10**7],
                "jackpot_contribution_basis_points": [0, 137],
            },
        ),
        ("joker-poker", video_poker_round, {}),
        (
            "wild-five",
            wild_five_round,
            {"max_payout_minor": [3_000, 400_000, 10**9], "wild_7_price_minor": [100, 1_000]},
        ),
    ],
)
def test_engine_and_scenario_model_agree(name, a_round, limits):
    chance, payments = random.Random(name), 0
    for _ in range(60):
        game = any_rules(name, chance, limits)
        steps = [step for _ in range(15) for step in a_round(chance, game)]
        played = play_steps(ReferenceDriver(game), steps)
        assert played == play_steps(scenario_model_of(game), steps)
        payments += sum(bool(facts.get("paid_minor")) for facts in played)
    assert payments > 200
