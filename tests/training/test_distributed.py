"""Real CPU processes over gloo."""

import signal
from collections import Counter

import numpy as np
import pytest
from training import toys
from training.ranks import launch

from centrosum.decoder.checkpoint import load_checkpoint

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


@pytest.mark.parametrize(("softmax_samples", "accumulation"), [(0, 1), (12, 2)])
def test_two_ranks_agree_with_one(tmp_path, softmax_samples, accumulation):
    keys = toys.settings(tmp_path, softmax_samples=softmax_samples, held_out=0.06, **NO_NOISE)
    alone = toys.run(keys | {"output": tmp_path / "alone"})
    assert launch(keys | {"accumulation": accumulation}, ranks=2) == [0, 0]

    np.testing.assert_allclose(toys.weights(keys["output"]), toys.weights(alone), atol=2e-5)
    one, two = (load_checkpoint(f).training for f in (alone, tmp_path / "run"))
    assert two["held_out_perplexity"] == pytest.approx(one["held_out_perplexity"], rel=1e-5)


def test_ranks_share_the_encoding(tmp_path):
    text = [f"{start} Number {n}." for n in range(10) for start in toys.sentences(600)]
    (tmp_path / "corpus.txt").write_text("\n".join(text))
    keys = toys.settings(tmp_path, batch_size=3000, max_steps=2, held_out=0.0001)
    assert launch(keys, ranks=2) == [0, 0]

    shares = [(tmp_path / f"rank-{rank}.encoded").read_text().splitlines() for rank in (0, 1)]
    shares = [[line for line in share if "Number" in line] for share in shares]
    assert all(shares)
    assert sorted(shares[0] + shares[1]) == sorted(text)


@pytest.mark.parametrize(
    ("ranks", "number", "statuses", "resumed_at"),
    [
        (1, signal.SIGKILL, [-9], 12),
        (1, signal.SIGTERM, [143], 15),
        (2, signal.SIGKILL, [1, -9], 12),
        (2, signal.SIGTERM, [143, 143], 15),
        (2, signal.SIGUSR1, [128 + signal.SIGUSR1] * 2, 15),
    ],
)
def test_a_killed_run_resumes_to_the_same_weights(tmp_path, ranks, number, statuses, resumed_at):
    """Mid-epoch, with dropout and noise on. Only the last rank is signalled."""
    keys = toys.settings(tmp_path, accumulation=2)
    assert launch(keys | {"output": tmp_path / "whole"}, ranks=ranks) == [0] * ranks

    assert launch(keys, toys.Signal(14, number, rank=ranks - 1), ranks=ranks) == statuses
    assert not (tmp_path / "run" / "model.safetensors").exists()
    if statuses[0] > 0:
        assert "the same command resumes" in (tmp_path / "rank-0.error").read_text()

    log = toys.RowLog(tmp_path)
    assert launch(keys, log, ranks=ranks) == [0] * ranks
    assert log.read(0)[0][0] == resumed_at
    np.testing.assert_array_equal(toys.weights(keys["output"]), toys.weights(tmp_path / "whole"))


def test_a_run_resumes_on_another_number_of_ranks(tmp_path):
    keys = toys.settings(tmp_path, **NO_NOISE)
    whole = toys.run(keys | {"output": tmp_path / "whole"})
    assert launch(keys, toys.Signal(5, signal.SIGTERM), ranks=2) == [143, 143]
    np.testing.assert_allclose(toys.weights(toys.run(keys)), toys.weights(whole), atol=2e-5)
