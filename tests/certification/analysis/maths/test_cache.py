import pytest

from certification.analysis.maths import cache

RESULT = bytes(range(256)) * 10


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDCERT_CACHE_DIR", str(tmp_path))
    return tmp_path / "results"


def test_a_result_is_found_by_its_inputs_and_its_source_alone(monkeypatch):
    cache.store(b"these", RESULT)
    assert (cache.load(b"these"), cache.load(b"those")) == (RESULT, None)
    monkeypatch.setattr(cache, "source_digest", lambda package, folder: "another release")
    assert cache.load(b"these") is None


@pytest.mark.parametrize(
    "damage", [lambda x: b"", lambda x: x[:-1], lambda x: x[:40] + b"?" + x[41:]]
)
def test_a_damaged_entry_is_ignored_and_rebuilt(folder, damage):
    cache.store(b"these", RESULT)
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.load(b"these") is None
    cache.store(b"these", RESULT)
    assert cache.load(b"these") == RESULT


def test_one_entry_cannot_stand_in_for_another(folder):
    cache.store(b"these", RESULT)
    cache.store(b"those", b"other")
    first, second = folder.iterdir()
    contents = first.read_bytes(), second.read_bytes()
    second.write_bytes(contents[0])
    first.write_bytes(contents[1])
    assert (cache.load(b"these"), cache.load(b"those")) == (None, None)


def test_nowhere_to_write_costs_only_time(folder):
    folder.write_text("a file is in the way")
    cache.store(b"these", RESULT)
    assert cache.load(b"these") is None


def test_old_entries_make_room(folder):
    for number in range(30):
        cache.store(bytes([number]), RESULT)
    assert len(list(folder.iterdir())) == 24
