"""`rng dump`: our generator's output, for other tools to test."""

from collections.abc import Iterator

import numpy as np

from certification.analysis.randomness.generated import packed_bits, streams_of
from game.cards import deck_with
from rng.battery.draws.sample import ROWS_PER_BATCH
from rng.bulk import shuffles
from rng.keys import seed_key


def bits_as_bytes(seed: str, count: int) -> Iterator[bytes]:
    key = seed_key(seed)
    return (packed_bits(key, number, length).tobytes() for number, length in streams_of(count))


def decks_as_text(seed: str, count: int, jokers: int) -> Iterator[bytes]:
    """Line n is the whole deck that round n deals from."""
    key, deck = seed_key(seed), deck_with(jokers)
    names = np.array([list(f"{card} ".encode()) for card in deck], np.uint8)
    for done in range(0, count, ROWS_PER_BATCH):
        text = names[shuffles(key, done + 1, min(ROWS_PER_BATCH, count - done), len(deck))]
        text[:, -1, -1] = ord("\n")
        yield text.tobytes()
