"""What five cards are worth by the engine's rules, and by the maths how best to play them."""

from typing import Any

from certification.maths.video_poker.base_game import ranked_holds
from certification.maths.wager import exact
from certification.maths.wild_five.one_hand import ranked_ways
from game.cards import Card, Cards, show_cards
from game.codec import encode
from game.pay_lines import line_id, line_of_shape, line_of_value
from game.ranking import best_value, shape_of
from game.wild_five.dealer import dealer_choice
from specs.model import Spec
from specs.video_poker import VideoPokerRules
from specs.wild_five import WildFiveRules


def advise(spec: Spec, cards: Cards, hands: int | None = None) -> dict[str, Any]:
    value = best_value(cards, spec.deck)
    advice: dict[str, Any] = {"cards": show_cards(cards), "category": value.category.id}
    if spec.family == "video_poker":
        video_poker = VideoPokerRules.of(spec)
        hands = hands or video_poker.hands_min
        return advice | {
            "line": line_id(line_of_shape(video_poker.pay_table, shape_of(cards, spec.deck))),
            "hands": hands,
            "plays": [
                {"hold": show_cards(map(Card, held)), **exact("ev", ev)}
                for held, ev in ranked_holds(video_poker, cards, hands)
            ],
        }
    rules = WildFiveRules.of(spec)
    choice = dealer_choice(rules, cards)
    return advice | {
        "line": line_id(line_of_value(rules.pay_tables["wild_5"], value)),
        "dealer_discard": encode(choice.discard),
        "dealer_rule": choice.rule,
        "plays": [
            {
                "move": "play" if way.multiple else "fold",
                "play_multiple": way.multiple,
                "discard": encode(way.discard),
                **exact("ev", way.ev),
            }
            for way in ranked_ways(rules, cards)
        ],
    }
