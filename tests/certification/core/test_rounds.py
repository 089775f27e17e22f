import numpy as np

from certification.core.interface.rounds import CARDS, UNNAMED, Names, Repeated, Rounds


def three_rounds(players=("ann", "", "bo"), last_hand=(4, 5)):
    hands = np.array([[0, 1], [2, 3], last_hand], np.int8)
    return Rounds.of(
        {
            "player": Names.of(players),
            "void": np.array([True, False, True]),
            CARDS + "final": Repeated(np.array([1, 0, 2]), hands),
            CARDS + "dealt": np.arange(6, dtype=np.int8).reshape(3, 2),
        }
    )


def players_of(rounds):
    return [None if x == UNNAMED else rounds.player.names[x] for x in rounds.player.codes]


def test_every_kind_of_column_keeps_to_its_round_when_some_are_taken():
    for taken in (three_rounds()[1:], three_rounds()[np.array([False, True, True])]):
        finals = taken.repeated_cards("final")
        assert (finals.counts.tolist(), finals.values.tolist()) == ([0, 2], [[2, 3], [4, 5]])
        assert taken.cards("dealt").tolist() == [[2, 3], [4, 5]]
        assert (players_of(taken), taken.void.tolist()) == ([None, "bo"], [False, True])


def test_a_name_is_one_name_across_batches():
    joined = Rounds.joined([three_rounds(), three_rounds(("bo", "cy", "ann"))])
    assert players_of(joined) == ["ann", None, "bo", "bo", "cy", "ann"]
    assert joined.player.codes[0] == joined.player.codes[5]


def test_rounds_agree_by_their_values_and_not_by_their_codes():
    one, other = three_rounds(), three_rounds(("bo", "", "bo"), last_hand=(4, 6))
    assert one.agree(other, ["player"]).tolist() == [False, True, True]
    assert one.agree(other, [CARDS + "final", "void"]).tolist() == [True, True, False]
