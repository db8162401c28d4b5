"""Real CPU processes over gloo."""

import platform
import signal
import subprocess
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
import pytorch_lightning as pl
import slurm
from pytorch_lightning.utilities import rank_zero_only
from training import toys
from training.ranks import launch

from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.errors import InputError

NO_NOISE = {"dropout": 0.0, "vector_noise": 0.0, "vector_mixing": 0.0, "vector_dropout": 0.0}


def test_two_ranks_see_every_example_once_per_epoch(tmp_path):
    (tmp_path / "corpus.txt").write_text("\n".join(toys.sentences(101)))
    log = toys.RowLog(tmp_path)
    assert launch(toys.settings(tmp_path, held_out=0.0, max_steps=21), log, ranks=2) == [0, 0]

    first, second = log.read(0), log.read(1)
    assert [step for step, _ in first] == [step for step, _ in second] == list(range(21))
    assert all(abs(len(a) - len(b)) <= 1 for (_, a), (_, b) in zip(first, second, strict=True))
    epochs = [
        [row for step, rows in first + second if step // 7 == epoch for row in rows]
        for epoch in range(3)
    ]
    assert all(Counter(rows) == Counter(range(101)) for rows in epochs)
    assert epochs[0] != epochs[1] != epochs[2]


@pytest.mark.parametrize(
    ("objective", "softmax_samples", "accumulation"), [("sentences", 0, 1), ("statements", 12, 2)]
)
def test_two_ranks_agree_with_one(tmp_path, objective, softmax_samples, accumulation):
    keys = toys.settings(tmp_path, softmax_samples=softmax_samples, held_out=0.06, **NO_NOISE)
    keys |= {"objective": objective, "statement_share": 0.5}
    alone = toys.run(keys | {"output": tmp_path / "alone"}, toys.FixedClusters())
    assert launch(keys | {"accumulation": accumulation}, toys.FixedClusters(), ranks=2) == [0, 0]

    np.testing.assert_allclose(toys.weights(keys["output"]), toys.weights(alone), atol=2e-5)
    one, two = (load_checkpoint(f).training for f in (alone, tmp_path / "run"))
    assert two["held_out_perplexity"] == pytest.approx(one["held_out_perplexity"], rel=1e-5)


def test_ranks_share_the_encoding(tmp_path):
    text = [f"{start} Number {n}." for n in range(5) for start in toys.sentences(600)]
    (tmp_path / "corpus.txt").write_text("\n".join(text))
    keys = toys.settings(tmp_path, batch_size=1500, max_steps=2, held_out=0.0001)
    assert launch(keys, ranks=2) == [0, 0]

    shares = [(tmp_path / f"rank-{rank}.encoded").read_text().splitlines() for rank in (0, 1)]
    shares = [[line for line in share if "Number" in line] for share in shares]
    assert all(shares)
    assert sorted(shares[0] + shares[1]) == sorted(text)


@pytest.mark.parametrize(("ranks", "objective"), [(1, "sentences"), (2, "statements")])
def test_a_killed_run_resumes_to_the_same_weights(tmp_path, ranks, objective):
    """Mid-epoch, with dropout and noise on. Only the last rank is signalled."""
    keys = toys.settings(tmp_path, accumulation=2, objective=objective, statement_share=0.5)
    assert launch(keys | {"output": tmp_path / "whole"}, ranks=ranks) == [0] * ranks

    log = toys.RowLog(tmp_path)
    for step, number in ((6, signal.SIGKILL), (14, signal.SIGTERM), (17, signal.SIGUSR1)):
        statuses = launch(keys, log, toys.Signal(step, number, rank=ranks - 1), ranks=ranks)
        killed = [1] * (ranks - 1) + [-number]
        assert statuses == (killed if number == signal.SIGKILL else [128 + number] * ranks)
        assert not (tmp_path / "run" / "model.safetensors").exists()
        if statuses[0] > 0:
            assert "the same command resumes" in (tmp_path / "rank-0.error").read_text()

    assert launch(keys, log, ranks=ranks) == [0] * ranks
    # Only the kill loses steps: those since the save after step 3.
    assert [step for step, _ in groupby(step for step, _ in log.read(ranks - 1))] == [
        *range(7),
        *range(4, 24),
    ]
    np.testing.assert_array_equal(toys.weights(keys["output"]), toys.weights(tmp_path / "whole"))


def test_lightning_still_has_the_method_that_the_supervisor_replaces():
    assert callable(
        pl.Trainer(accelerator="cpu", logger=False).fit_loop.epoch_loop._broadcast_sigterm_tensor
    )


def test_a_run_resumes_on_another_number_of_ranks(tmp_path):
    keys = toys.settings(tmp_path, **NO_NOISE)
    whole = toys.run(keys | {"output": tmp_path / "whole"})
    assert launch(keys, toys.Signal(5, signal.SIGTERM), ranks=2) == [143, 143]
    np.testing.assert_allclose(toys.weights(toys.run(keys)), toys.weights(whole), atol=2e-5)


@pytest.mark.parametrize(
    "variables",
    [{}, {"JOB_NAME": "bash"}, {"JOB_NAME": "interactive", "NTASKS": 8, "NNODES": 4}],
    ids=["srun -n 2", "in a job named bash", "in part of an allocation"],
)
def test_srun_s_tasks_are_the_ranks(tmp_path, variables):
    log = toys.RowLog(tmp_path)
    assert launch(toys.settings(tmp_path, max_steps=3), log, ranks=2, srun=variables) == [0, 0]
    for (_, first), (_, second) in zip(log.read(0), log.read(1), strict=True):
        assert first and second and not set(first) & set(second)
    assert load_checkpoint(tmp_path / "run").training["steps"] == 3


@pytest.mark.parametrize(
    ("devices", "placed", "message"),
    [(1, "2", "srun started 2 processes"), (2, "1(x2)", "--nodes 1 --ntasks-per-node 2")],
)
def test_tasks_that_do_not_match_the_flags_are_refused(
    tmp_path, monkeypatch, devices, placed, message
):
    monkeypatch.setattr(rank_zero_only, "rank", 0)  # Lightning would leave later tests at rank 1.
    slurm.enter(monkeypatch, slurm.step(1, 2, JOB_NAME="bash", STEP_TASKS_PER_NODE=placed))
    with pytest.raises(InputError, match=message):
        toys.run(toys.settings(tmp_path, devices=devices))


def test_a_run_typed_into_an_interactive_job_is_alone(tmp_path, monkeypatch):
    slurm.enter(monkeypatch, slurm.terminal(4))
    assert load_checkpoint(toys.run(toys.settings(tmp_path, max_steps=3))).training["steps"] == 3


def test_bf16_on_a_processor_without_it_trains_in_fp32(tmp_path, monkeypatch):
    """oneDNN reads its limit once, so this takes a new process."""
    keys = toys.settings(tmp_path, max_steps=3)
    code = f"from training import toys; toys.run({keys | {'precision': 'bf16'}!r})"
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
    monkeypatch.chdir(Path(__file__).parents[1])
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    if platform.machine() == "x86_64":
        assert "using fp32" in result.stderr
        in_fp32 = toys.run(keys | {"output": tmp_path / "fp32"})
        np.testing.assert_allclose(toys.weights(keys["output"]), toys.weights(in_fp32), atol=1e-4)
