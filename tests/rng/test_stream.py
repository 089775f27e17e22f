import json
from itertools import islice

import pytest

from rng.stream import keystream, words
from tests.support import reference_file

ZERO_KEY_BLOCK_0 = (
    "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"
    "da41597c5157488d7724e03fb8d84a376a43b8f41518a11cc387b669b2ee6586"
)


def test_rfc_8439_appendix_a_1():
    assert keystream(bytes(32), 64).hex() == ZERO_KEY_BLOCK_0


def test_rfc_8439_section_2_3_2():
    nonce = int.from_bytes(bytes.fromhex("000000090000004a00000000"), "little")
    assert keystream(bytes(range(32)), 64, nonce=nonce, counter=1).hex() == (
        "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"
        "d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e"
    )


def test_every_rfc_8439_vector():
    vectors = json.loads(reference_file("data/chacha20_rfc8439.json").read_bytes())["vectors"]
    assert len(vectors) >= 7
    for vector in vectors:
        key, nonce, expected = (bytes.fromhex(vector[x]) for x in ("key", "nonce", "keystream"))
        nonce = int.from_bytes(nonce, "little")
        assert keystream(key, len(expected), nonce=nonce, counter=vector["counter"]) == expected


def test_words_read_the_stream_in_order_across_refills():
    joined = b"".join(word.to_bytes(2, "little") for word in islice(words(bytes(32)), 200))
    assert joined == keystream(bytes(32), 400)


def test_the_block_counter_never_wraps():
    assert len(keystream(bytes(32), 64, counter=2**32 - 1)) == 64
    with pytest.raises(ValueError, match="would wrap"):
        keystream(bytes(32), 65, counter=2**32 - 1)
