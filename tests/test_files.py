"""Writing files whole, and what is said where there is no room for them."""

import os
from pathlib import Path

import numpy as np
import pytest

from centrosum.cli.main import main
from centrosum.research.encoders.store import Stored, write_stored
from centrosum.system.files import atomic_path, explain, shipped, write_text


@pytest.fixture
def as_on_windows(monkeypatch):
    """A stand-in: Windows renames nothing onto a folder."""
    replace = os.replace

    def refusing(source, target):
        if Path(target).is_dir():
            raise PermissionError(13, "Access is denied", str(source))
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)


@pytest.fixture
def unwritable_cache(tmp_path, monkeypatch):
    """Under a file, since permissions do not stop root."""
    (tmp_path / "file").touch()
    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path / "file" / "cache"))


def test_an_empty_folder_is_filled_and_a_full_one_is_kept(tmp_path, as_on_windows):
    target = tmp_path / "encoder"
    target.mkdir()
    with atomic_path(target) as draft:
        write_text(draft / "a.txt", "first")
    with pytest.raises(OSError, match="encoder"), atomic_path(target) as draft:
        write_text(draft / "a.txt", "second")
    assert (target / "a.txt").read_text() == "first"
    assert list(tmp_path.iterdir()) == [target]


def test_a_full_disk_names_the_file_and_keeps_the_old_one(tmp_path, full_disk):
    target = tmp_path / "results.json"
    target.write_text("old")
    with pytest.raises(OSError) as failure, full_disk(100):
        write_text(target, "new" * 100)
    assert explain(failure.value) == f"{target}: File too large; make room on that disk"
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"


def test_a_full_cache_names_the_variable(tmp_path, full_disk, monkeypatch):
    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path))
    with pytest.raises(OSError) as failure, full_disk(1000):
        write_stored(tmp_path / "sif", Stored("sif", ["a"], np.ones((1, 1000), np.float32)))
    assert explain(failure.value).startswith(f"{tmp_path / 'sif' / 'table.safetensors'}: ")
    assert "set CENTROSUM_CACHE" in explain(failure.value)


def test_summarizing_needs_no_cache(unwritable_cache, capsys):
    assert main(["summarize", str(shipped("examples", "reviews.csv")), "--sentences", "2"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 2


def test_a_corpus_in_the_data_folder_needs_no_cache(data_folder, unwritable_cache):
    from centrosum.corpora import load_benchmark

    assert len(load_benchmark("opinosis")) == 51


def test_training_says_what_to_do_about_the_cache(tmp_path, unwritable_cache, capsys):
    assert main(["train", "--config", "smoke", "--output", str(tmp_path / "run")]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert str(tmp_path / "file") in message and "set CENTROSUM_CACHE" in message
