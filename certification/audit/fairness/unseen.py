"""The cards that a player had not seen, against the choices that she made.

Each event's residuals are summed by player in three ways: weighed by how unusual the choice was,
in the rounds that were played on, and in those that were folded. A player who knows a card makes
unusual choices that come off, and a game that tempts shows weak hands after a fold.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from certification.audit.fairness.saddlepoint import MOMENTS
from certification.core.interface.odds import (
    FOLD,
    Array,
    Choices,
    NullModel,
    Unseen,
    UnseenCards,
    UnseenStage,
    trials_of,
)
from rng.compiled import compiled

UNUSUAL, PLAYED_ON, FOLDED = WEIGHINGS = range(3)
KINDS_OF_CARD = ("a queen or higher", "an eight or higher", "of a rank that the player was dealt")
_QUEEN, _EIGHT = 10, 6
_EVENTS_OF_A_STAGE = 2


class Subject(NamedTuple):
    """Some unseen cards, or what they made of a round."""

    id: str
    events: tuple[str, ...]
    """Each is a clause with a place for the count."""
    cards: int = 0
    """Of cards, there is an event for each kind of card: for them all, and then for each alone."""


class Trials(NamedTuple):
    """Each array but `rows` is by row and event."""

    subject: Subject
    rows: Array
    observed: Array
    trials: Array
    chances: Array
    choices: Choices


def trials_in(model: NullModel, unseen: Unseen) -> Trials:
    return _of_cards(model, unseen) if isinstance(unseen, UnseenCards) else _of_a_stage(unseen)


def _of_a_stage(unseen: UnseenStage) -> Trials:
    stage, times = unseen.stage, trials_of(unseen.stage)
    events = stage.outcomes.events[:_EVENTS_OF_A_STAGE]
    flags = np.column_stack([x.outcomes & (True if x.among is None else x.among) for x in events])
    observed = flags.astype(np.uint8).take(stage.ended, axis=0)
    if stage.trials is not None:
        observed = np.add.reduceat(observed, np.cumsum(times) - times, dtype=np.uint8)
    chances = np.broadcast_to(stage.chances @ flags.astype(float), observed.shape).clip(0, 1)
    among = np.column_stack([x.outcomes | True if x.among is None else x.among for x in events])
    trials = (times[:, None] * (stage.chances @ among.astype(float) > 0)).astype(np.uint8)
    subject = Subject(stage.outcomes.id, tuple(event.words for event in events))
    return Trials(subject, stage.rows, observed, trials, chances.astype("f4"), unseen.choices)


def _of_cards(model: NullModel, unseen: UnseenCards) -> Trials:
    count, first = unseen.cards.shape[1], unseen.first + 1
    which = f"cards {first} to {first + count - 1}" if count > 1 else f"card {first}"
    events = [f"{{}} cards in {unseen.column} ({which}) were {kind}" for kind in KINDS_OF_CARD]
    for place in range(first, first + count) if count > 1 else ():
        events += [f"card {place} of {unseen.column} was {x} in {{}} rounds" for x in KINDS_OF_CARD]
    shape = len(unseen.rows), len(events)
    observed, trials, chances = (np.zeros(shape, x) for x in (np.uint8, np.uint8, np.float32))
    gone, cards = (np.ascontiguousarray(x, np.int8) for x in (unseen.gone, unseen.cards))
    in_the_deck = np.bincount(np.array(model.layout.deck) // 4, minlength=14)
    _count(gone, len(model.layout.first_places), cards, in_the_deck, observed, trials, chances)
    subject = Subject(f"{unseen.column}.{first}", tuple(events), count)
    return Trials(subject, unseen.rows, observed, trials, chances, unseen.choices)


@compiled
def _count(
    gone: Array,
    own: int,
    cards: Array,
    in_the_deck: Array,
    observed: Array,
    trials: Array,
    chances: Array,
) -> None:
    """The first `own` of the cards that are gone are the player's."""
    left, count = in_the_deck.sum() - gone.shape[1], cards.shape[1]
    queens, eights = in_the_deck[_QUEEN:].sum(), in_the_deck[_EIGHT:].sum()
    for row in range(len(cards)):
        high, middling, matching, ranks = queens, eights, 0, 0
        for place in range(gone.shape[1]):
            rank = gone[row, place] >> 2
            if place < own and not ranks >> rank & 1:
                ranks, matching = ranks | 1 << rank, matching + in_the_deck[rank]
            high, middling = high - (rank >= _QUEEN), middling - (rank >= _EIGHT)
            matching -= ranks >> rank & 1
        for first in range(0, observed.shape[1], 3):
            for kind, ways in enumerate((high, middling, matching)):
                chances[row, first + kind] = ways / left
                trials[row, first + kind] = 1 if first else count
        for place in range(count):
            rank = cards[row, place] >> 2
            for kind, came in enumerate((rank >= _QUEEN, rank >= _EIGHT, ranks >> rank & 1 > 0)):
                observed[row, kind] += came
                if count > 1:
                    observed[row, 3 * place + 3 + kind] = came


class PlayerSums(NamedTuple):
    """Of one subject, in some rounds."""

    subject: Subject
    players: Array
    rounds: Array
    """By player and weighing."""
    moments: Array
    """By player, weighing, event and moment."""

    @classmethod
    def of(cls, trials: Trials, players: Array) -> "PlayerSums":
        """`players` has a level for each round."""
        encoded = pa.array(players[trials.rows]).dictionary_encode()
        present, places = encoded.dictionary.to_numpy(), encoded.indices.to_numpy()
        rounds = np.zeros((len(present), len(WEIGHINGS)), np.int32)
        moments = np.zeros((*rounds.shape, trials.observed.shape[1], MOMENTS), np.float32)
        has_folded = trials.choices.made[trials.rows] == FOLD
        surprise = trials.choices.surprise[trials.rows].astype(np.float32)
        counted = trials.observed, trials.trials, trials.chances
        _add_up(*counted, places.copy(), has_folded, surprise, rounds, moments)
        return cls(trials.subject, present, rounds, moments)


@compiled
def _add_up(
    observed: Array,
    trials: Array,
    chances: Array,
    players: Array,
    has_folded: Array,
    surprise: Array,
    rounds: Array,
    moments: Array,
) -> None:
    for row, player in enumerate(players):
        weighing, weight = FOLDED if has_folded[row] else PLAYED_ON, surprise[row]
        plain, weighed = moments[player, weighing], moments[player, UNUSUAL]
        rounds[player, weighing] += 1
        rounds[player, UNUSUAL] += 1
        for event in range(observed.shape[1]):
            chance = chances[row, event]
            expected = trials[row, event] * chance
            excess, variance = observed[row, event] - expected, expected - expected * chance
            third = variance - (chance + chance) * variance
            plain[event, 0] += excess
            plain[event, 1] += variance
            plain[event, 2] += third
            weighed[event, 0] += weight * excess
            weighed[event, 1] += weight * weight * variance
            weighed[event, 2] += weight * weight * weight * third


class UnseenSums:
    """Of a whole history, by subject. The last player stands for all who are not tested by name."""

    def __init__(self, players: int) -> None:
        self._players, self._by_subject = np.arange(players + 1), dict[Subject, PlayerSums]()

    def add(self, some: PlayerSums) -> None:
        if some.subject not in self._by_subject:
            rounds, moments = (np.zeros((len(self._players), *x.shape[1:])) for x in some[2:])
            self._by_subject[some.subject] = PlayerSums(
                some.subject, self._players, rounds, moments
            )
        whole = self._by_subject[some.subject]
        whole.rounds[some.players] += some.rounds
        whole.moments[some.players] += some.moments

    def __iter__(self) -> Iterator[PlayerSums]:
        return iter(self._by_subject.values())
