"""The tree of keys: one for a seed, one under it for each round, one under that for each use.

A key either has children or shuffles, never both, so no keystream byte is used twice.
Changing anything here changes the cards that every stored seed deals.
"""

import itertools
import secrets
from collections.abc import Iterator
from functools import lru_cache
from typing import NewType

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from rng.stream import BLOCK_BYTES, KEY_BYTES, keystream

Use = NewType("Use", int)
"""Which shuffle of a round a key is for."""

DEAL = Use(0)
_DOUBLES_FROM = 1000
_CHILDREN_PER_NONCE = 2**32
_KEYS_MADE_TOGETHER = 16
_KEYS_IN_A_RUN = 512


def draw_use(hand_number: int) -> Use:
    """The replacements of one of a round's hands, counted from 1."""
    if not 1 <= hand_number <= _DOUBLES_FROM:
        raise ValueError(f"hand {hand_number} has no key of its own")
    return Use(hand_number)


def double_use(double_number: int) -> Use:
    """One double of a round, counted from 1."""
    return Use(_DOUBLES_FROM + double_number)


def fresh_seed() -> str:
    """256 bits from the operating system, as text that `--seed` accepts."""
    return secrets.token_hex(KEY_BYTES)


def seed_key(seed: str) -> bytes:
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=b"cardcert seed 1").derive(seed.encode())


def child_key(parent: bytes, index: int) -> bytes:
    """A round's key from a seed's, or a use's key from a round's."""
    batch, place = divmod(index, _KEYS_MADE_TOGETHER)
    return _batch_of_keys(parent, batch)[place * KEY_BYTES : (place + 1) * KEY_BYTES]


@lru_cache(maxsize=8)
def _batch_of_keys(parent: bytes, batch: int) -> bytes:
    """A batch costs little more to make than one key, and its others are usually wanted next."""
    return child_keys(parent, batch * _KEYS_MADE_TOGETHER, _KEYS_MADE_TOGETHER)


def child_keys(parent: bytes, first: int, count: int) -> bytes:
    """Consecutive child keys, joined: each is the next 32 bytes of the parent's stream."""
    nonce, position = divmod(first, _CHILDREN_PER_NONCE)
    under_this_nonce = min(count, _CHILDREN_PER_NONCE - position)
    counter, skip = divmod(position * KEY_BYTES, BLOCK_BYTES)
    length = skip + under_this_nonce * KEY_BYTES
    keys = keystream(parent, length, nonce=nonce, counter=counter)[skip:]
    if under_this_nonce < count:
        keys += child_keys(parent, first + under_this_nonce, count - under_this_nonce)
    return keys


def children_from(parent: bytes, first: int) -> Iterator[bytes]:
    """Child keys in turn, without end."""
    for start in itertools.count(first, _KEYS_IN_A_RUN):
        keys = child_keys(parent, start, _KEYS_IN_A_RUN)
        for place in range(0, len(keys), KEY_BYTES):
            yield keys[place : place + KEY_BYTES]


def raw_stream(key: bytes, number: int, length: int) -> bytes:
    """For tests of bits: a use's stream in round 0, which no game deals."""
    return keystream(child_key(child_key(key, 0), number), length)
