"""The cards that are face down when a player of Wild Five chooses, and what she chose."""

from collections.abc import Iterator, Sequence

import numpy as np

from certification.analysis.maths.strength import strengths
from certification.core.interface.odds import FOLD, Choices, Stage, Unseen, UnseenCards, UnseenStage
from certification.core.interface.rounds import NO_CARD, Rounds
from certification.core.interface.unseen import above_the_usual, where_recorded
from certification.core.wording import counted
from certification.families.wild_five.showdown_stage import boards_of, discards_of, plays_in_antes


def unseen(rounds: Rounds, stages: Sequence[Stage]) -> Iterator[Unseen]:
    player, plays = rounds.cards("player_cards"), plays_in_antes(rounds)
    hands = (strengths(boards_of(player)) >> 16).astype(np.int64)
    # To play at all says as much as to raise the most.
    boldness = ((plays > 0) + plays / max(1, plays.max())) / 2
    choices = Choices(plays, _in_words, above_the_usual(boldness, hands))
    has_drawn = (discards_of(rounds) != NO_CARD) & (plays > 0)
    for column, is_sure in (("dealer_cards", plays > 0), ("community", has_drawn)):
        cards = rounds.cards(column)
        rows = where_recorded(cards, is_sure)
        yield UnseenCards(column, 0, rows, player[rows], cards[rows], choices)
    for stage in stages:
        if not (stage.money and stage.money.wager):
            yield UnseenStage(stage, choices)


def _in_words(antes: int) -> str:
    return "folded" if antes == FOLD else f"made a Play of {counted(antes, 'ante')}"
