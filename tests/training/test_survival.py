"""Faults that one process can meet, and what may be resumed or replaced."""

import errno
import json
import logging
import math
import signal
from pathlib import Path

import numpy as np
import pytest
from training import toys

from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.errors import CentrosumError, InputError
from centrosum.training.supervisor import Interrupted


@pytest.fixture
def keys(tmp_path):
    return toys.settings(tmp_path)


@pytest.fixture
def uninterrupted(keys, tmp_path):
    return toys.weights(toys.run(keys | {"output": tmp_path / "whole"}))


def stop_at(keys, step):
    with pytest.raises(Interrupted, match=f"step {step + 1} is saved"):
        toys.run(keys, toys.Signal(step, signal.SIGTERM))


def states(keys):
    return sorted(Path(keys["output"], "unfinished").glob("step-*"))


@pytest.mark.parametrize("objective", ["sentences", "statements"])
def test_stops_around_a_validation_change_nothing(keys, tmp_path, objective):
    keys["objective"] = objective
    uninterrupted = toys.weights(toys.run(keys | {"output": tmp_path / "whole"}))
    handler = signal.getsignal(signal.SIGTERM)
    for step in (0, 8, 9, 10, 22):
        stop_at(keys, step)
    assert signal.getsignal(signal.SIGTERM) == handler
    np.testing.assert_array_equal(toys.weights(toys.run(keys)), uninterrupted)
    assert not Path(keys["output"], "unfinished").exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content[:-9] + bytes([content[-9] ^ 1]) + content[-8:],
        lambda content: content.replace(b'step\\": 14', b'step\\": 15'),
    ],
    ids=["cut short", "one bit", "wrong step"],
)
def test_a_damaged_state_falls_back_to_the_one_before(keys, uninterrupted, caplog, damage):
    stop_at(keys, 13)
    last = states(keys)[-1]
    last.write_bytes(damage(last.read_bytes()))
    with caplog.at_level(logging.INFO, "centrosum"):
        np.testing.assert_array_equal(toys.weights(toys.run(keys)), uninterrupted)
    assert f"{last} is damaged" in caplog.text
    assert "resuming from step 12" in caplog.text


def test_with_every_state_damaged_nothing_starts_again_unasked(keys):
    stop_at(keys, 13)
    for state in states(keys):
        state.write_bytes(b"")
    with pytest.raises(CentrosumError, match="every saved state is damaged"):
        toys.run(keys)
    assert len(states(keys)) == 2


@pytest.mark.parametrize(("step", "kept"), [(14, [10, 12]), (23, [16, 20])])
def test_a_full_disk_keeps_the_last_good_state(keys, uninterrupted, monkeypatch, step, kept):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(CentrosumError, match="No space left"):
        toys.run(keys, toys.AtStep(step, lambda _: patch.setattr(Path, "write_bytes", write_half)))
    assert [int(state.stem[5:]) for state in states(keys)] == kept
    assert not list(Path(keys["output"]).rglob("*.tmp*"))
    np.testing.assert_array_equal(toys.weights(toys.run(keys)), uninterrupted)


@pytest.mark.parametrize("poisoned", ["weights", "last gradient before a save"])
def test_nan_is_never_saved(keys, uninterrupted, poisoned):
    def poison(module):
        weight = module.decoder.project.weight
        if poisoned == "weights":
            weight.data.fill_(math.nan)
        else:
            weight.register_hook(lambda gradient: gradient * math.nan)

    with pytest.raises(CentrosumError, match="no longer finite at step 16, and the last good"):
        toys.run(keys, toys.AtStep(15, poison))
    np.testing.assert_array_equal(toys.weights(toys.run(keys)), uninterrupted)


def test_two_runs_cannot_share_a_folder(keys, uninterrupted):
    def intrude(module):
        with pytest.raises(InputError, match="another run is writing"):
            toys.run(keys, overwrite=True)

    np.testing.assert_array_equal(
        toys.weights(toys.run(keys, toys.AtStep(5, intrude))), uninterrupted
    )


def test_a_finished_run_is_replaced_only_when_asked(keys):
    folder = toys.run(keys)
    (folder / "README.md").write_text("mine")
    before = toys.weights(folder)

    assert toys.run(keys, toys.AtStep(0, lambda _: pytest.fail("trained again"))) == folder
    with pytest.raises(InputError, match="holds a finished run with seed 0, not 1"):
        toys.run(keys | {"seed": 1})
    np.testing.assert_array_equal(toys.weights(folder), before)

    toys.run(keys | {"seed": 1}, overwrite=True)
    assert not np.array_equal(toys.weights(folder), before)
    assert (folder / "README.md").read_text() == "mine"


def test_an_unfinished_run_resumes_only_as_itself(keys):
    stop_at(keys, 5)
    with pytest.raises(InputError, match="unfinished run with hidden_size 24, not 8"):
        toys.run(keys | {"hidden_size": 8})
    with pytest.raises(InputError, match="bag-of-words has changed"):
        toys.run(keys, encoder=toys.BagOfWords(salt=1))
    Path(keys["corpus"]).write_text("\n".join(toys.sentences(119)))
    with pytest.raises(InputError, match="other text"):
        toys.run(keys)
    assert len(states(keys)) == 2


def test_a_run_from_before_there_were_two_objectives_keeps_its_own(keys, tmp_path):
    first_release = keys | {"objective": "sentences"}
    whole = toys.weights(toys.run(first_release | {"output": tmp_path / "whole"}))
    stop_at(first_release, 5)
    path = Path(keys["output"], "unfinished", "run.json")
    record = json.loads(path.read_text())
    del record["settings"]["objective"]
    path.write_text(json.dumps(record))
    stop_at(keys | {"objective": "statements"}, 13)
    for _ in ("finishing", "finished"):
        folder = toys.run(keys | {"objective": "statements"})
        np.testing.assert_array_equal(toys.weights(folder), whole)


def test_a_folder_of_other_files_is_left_alone(keys):
    config = Path(keys["output"], "config.json")
    config.parent.mkdir()
    config.write_text(json.dumps({"mine": True}))
    with pytest.raises(InputError, match=r"already holds config\.json"):
        toys.run(keys)
    assert json.loads(config.read_text()) == {"mine": True}


def test_the_time_limit_finishes_the_run(keys):
    folder = toys.run(keys | {"max_steps": 10**6, "max_minutes": 0.005, "patience": 0})
    outcome = load_checkpoint(folder).training
    assert outcome["seconds"] >= 0.3
    assert outcome["steps"] < 10**4


def test_early_stopping_keeps_the_best_weights(keys):
    best = {}

    def remember(module):
        best.update({name: value.copy() for name, value in module.decoder.weights().items()})
        module.decoder.project.weight.data *= -30

    folder = toys.run(keys | {"max_steps": 500, "patience": 2}, toys.AtStep(20, remember))
    checkpoint = load_checkpoint(folder)
    assert (checkpoint.training["best_step"], checkpoint.training["steps"]) == (20, 40)
    np.testing.assert_equal(checkpoint.weights, best)


def test_ctrl_c_saves_first_and_is_obeyed_at_once_the_second_time(keys):
    def press_twice(module):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)

    handler = signal.getsignal(signal.SIGINT)
    with pytest.raises(Interrupted, match="SIGINT: step 3 is saved"):
        toys.run(keys, toys.Signal(2, signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        toys.run(keys, toys.AtStep(3, press_twice))
    assert signal.getsignal(signal.SIGINT) == handler
