"""The cache of vectors is bounded, holds no text, and can never stop a run or change a row."""

import random
import sqlite3
import zlib
from contextlib import closing

import numpy as np
import pytest

from centrosum.system import cache
from centrosum.system.cache import cached_vectors

TEXTS = [f"The kettle leaked on day {day}." for day in range(200)]


def rows_of(texts):
    seeds = (zlib.crc32(text.encode(errors="replace")) for text in texts)
    return np.array([np.random.default_rng(seed).random(384, np.float32) for seed in seeds])


def computed(texts, name="model"):
    """The texts that the cache lacked. Whatever it did, the rows must be right."""
    asked = []
    rows = cached_vectors(name, texts, lambda some: asked.extend(some) or rows_of(some))
    assert np.array_equal(rows, rows_of(texts))
    return asked


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CENTROSUM_NO_CACHE", raising=False)
    return tmp_path / "cache" / "vectors.sqlite"


def test_only_new_texts_are_computed_and_models_share_nothing():
    assert computed(["a", "b", "a", "\ud800"]) == ["a", "b", "\ud800"]
    assert computed(["c", "b", "\ud800"]) == ["c"]
    assert computed(["a"], "another model") == ["a"]


def test_the_file_holds_no_text_and_only_its_owner_reads_it(file):
    computed(TEXTS)
    assert b"kettle" not in file.read_bytes()
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(0o644)  # As the second release left it.
    assert not computed(TEXTS) and file.stat().st_mode & 0o777 == 0o600


def test_the_environment_turns_it_off(file, monkeypatch):
    monkeypatch.setenv("CENTROSUM_NO_CACHE", "1")
    assert computed(TEXTS) == computed(TEXTS) == TEXTS and not file.parent.exists()


def test_the_oldest_rows_make_room(file, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2**20)
    rounds = [[f"{text} {number}" for text in TEXTS] for number in range(8)]
    for texts in (*rounds, [f"{number}" for number in range(2000)], rounds[-1]):
        computed(texts)
        assert file.stat().st_size <= 2**20
    assert not computed(rounds[-1]) and computed(rounds[0]) == rounds[0]


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_file_changes_no_row_and_heals(file, seed):
    computed(TEXTS)
    data, draw = bytearray(file.read_bytes()), random.Random(seed)
    start = draw.randrange(len(data)) if seed else 0
    data[start : start + 4**seed + 20] = draw.randbytes(20 * (seed % 2))
    file.write_bytes(data)
    computed(TEXTS), computed(TEXTS)
    assert not computed(TEXTS)


def test_a_place_that_is_full_locked_or_no_folder_is_done_without(file, full_disk, monkeypatch):
    with full_disk(40_000):
        assert computed(TEXTS) == TEXTS
    computed(TEXTS)
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0)
    with closing(sqlite3.connect(file)) as another:
        another.execute("BEGIN EXCLUSIVE")
        assert computed(TEXTS) == TEXTS
    assert computed(TEXTS) == TEXTS
    cache._locked_until.clear()
    assert not computed(TEXTS)
    monkeypatch.setenv("CENTROSUM_CACHE", str(file / "below"))
    assert computed(TEXTS) == TEXTS
