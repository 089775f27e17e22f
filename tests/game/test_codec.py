from game.cards import JOKER, parse_cards
from game.codec import encode
from game.families.video_poker.model import Drawn, FinalHand
from game.families.wild_five.model import Deal, Dealt, Play


def test_cards_are_written_by_name_and_a_part_has_no_tag():
    assert encode(Dealt(Deal(500, 500), parse_cards("2c 10S Jk"))) == {
        "event": "dealt",
        "wagers": {"ante_minor": 500, "bonus_minor": 500, "wild_5_minor": 0, "wild_7_minor": 0},
        "cards": "2c Ts Jk",
    }
    assert encode(Drawn((FinalHand(parse_cards("Ah"), "nothing", 0),), 0))["hands"] == [
        {"cards": "Ah", "line": "nothing", "win_minor": 0}
    ]
    discards = [*parse_cards("2c"), JOKER, None]
    assert [encode(Play(500, card))["discard"] for card in discards] == ["2c", "Jk", None]
