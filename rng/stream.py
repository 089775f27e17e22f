"""The ChaCha20 keystream of RFC 8439, and the 16-bit words that shuffles read from it."""

import struct
from collections.abc import Iterator
from itertools import count

from cryptography.hazmat.primitives.ciphers import Cipher
from cryptography.hazmat.primitives.ciphers.algorithms import ChaCha20

KEY_BYTES = 32
BLOCK_BYTES = 64
BLOCKS_PER_NONCE = 2**32
WORD_VALUES = 2**16

_TWO_BLOCKS_OF_WORDS = struct.Struct("<64H")


def keystream(key: bytes, length: int, *, nonce: int = 0, counter: int = 0) -> bytes:
    """`length` bytes from the start of block `counter`. The nonce is 96 bits, little-endian."""
    if counter * BLOCK_BYTES + length > BLOCKS_PER_NONCE * BLOCK_BYTES:
        raise ValueError("the ChaCha20 block counter would wrap: derive a new key")
    counter_and_nonce = counter.to_bytes(4, "little") + nonce.to_bytes(12, "little")
    return Cipher(ChaCha20(key, counter_and_nonce), mode=None).encryptor().update(bytes(length))


def words(key: bytes) -> Iterator[int]:
    """The key's stream as little-endian 16-bit words."""
    for counter in count(0, 2):
        yield from _TWO_BLOCKS_OF_WORDS.unpack(keystream(key, 2 * BLOCK_BYTES, counter=counter))
