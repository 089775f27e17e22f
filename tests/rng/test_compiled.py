import errno
import os
from pathlib import Path

import pytest

from rng.compiled import compiled


def doubled(number):
    return 2 * number


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDCERT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def times_of_saving():
    return [x.stat().st_mtime_ns for x in Path(os.environ["CARDCERT_CACHE_DIR"]).rglob("*.nbc")]


def run_afresh():
    """The answer, and whether its code came from the cache."""
    before = times_of_saving()
    answer = compiled(doubled)(21)
    return answer, bool(before) and times_of_saving() == before


def one_bit_changed(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("*.nbi", lambda content: b""),
        ("*.nbi", lambda content: content[:-20]),
        ("*.nbc", lambda content: b""),
        ("*.nbc", one_bit_changed),
        ("checksum", one_bit_changed),
    ],
)
def test_a_damaged_cache_is_rebuilt(name, damage, cache):
    assert run_afresh() == (42, False)
    (stored,) = cache.rglob(name)
    stored.write_bytes(damage(stored.read_bytes()))
    assert [run_afresh(), run_afresh()] == [(42, False), (42, True)]


def test_a_cache_that_cannot_be_made_costs_only_time(cache):
    cache.write_text("A file stands where the folder should be.")
    assert [run_afresh(), run_afresh()] == [(42, False), (42, False)]


def test_a_full_disk_costs_only_time(monkeypatch):
    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(os, "replace", full)
        assert run_afresh() == (42, False)
    assert [run_afresh(), run_afresh()] == [(42, False), (42, True)]


def test_changed_source_is_compiled_again(monkeypatch):
    assert run_afresh() == (42, False)
    monkeypatch.setattr("rng.compiled.source_digest", lambda package, folder: "another")
    assert run_afresh() == (42, False)
