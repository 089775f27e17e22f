from tests.certification.audit.history.support import audited

GAME = "ultimate-texas-holdem"
ROUND = {"player_cards": "As Ah", "dealer_cards": "Kd Kc", "community": "2s 7h 9d Jc 3s"}


def test_headers_that_differ_only_in_punctuation_are_told_apart_by_the_mapping(cardcert):
    row = {"Hand #": "1", "Hand": "As Ah", "ante": "5", "play": "20", "paid": "55"} | ROUND
    del row["player_cards"]
    mapping = {"columns": {"round_id": "Hand #", "player_cards": "Hand"}}
    assert audited(cardcert, GAME, [row], mapping=mapping).json["verdict"] == "pass"


def test_a_word_for_a_choice_is_no_currency(cardcert):
    row = {"round_id": "1", "ante": "5", "play": "BET 4", "paid": "55"} | ROUND
    mapping = {"words": {"play": {"BET 4": 4}}}
    assert audited(cardcert, GAME, [row], mapping=mapping).json["verdict"] == "pass"


def test_a_header_of_several_words_does_not_make_space_the_delimiter(cardcert):
    row = {"Ref": "1", "The Ante Bet": "5", "Outcome Status Code": "complete", "Won": "55"}
    run = audited(cardcert, GAME, [row])
    assert (run.code, "'The Ante Bet'" in run.err) == (2, True)
