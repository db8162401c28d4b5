"""What only a GPU can show. CENTROSUM_TEST_ENCODER may name a local copy of MiniLM."""

import os
import signal

import numpy as np
import pytest
import pytorch_lightning as pl
import torch
from training import toys

from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.encoders import load_encoder
from centrosum.training.supervisor import Interrupted

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")

MINILM = os.environ.get("CENTROSUM_TEST_ENCODER", "sentence-transformers/all-MiniLM-L6-v2")


def perplexity(folder):
    return load_checkpoint(folder).training["held_out_perplexity"]


def test_gpu_learns_what_the_cpu_does(tmp_path):
    keys = toys.settings(tmp_path, dropout=0.0, max_steps=100, validate_every=50)
    on_cpu = perplexity(toys.run(keys))
    for precision, tolerance in (("fp32", 0.01), ("bf16", 0.05)):
        changes = {"accelerator": "gpu", "precision": precision, "output": tmp_path / precision}
        assert perplexity(toys.run(keys | changes)) == pytest.approx(on_cpu, rel=tolerance)


def test_gpu_run_resumes_to_the_same_weights(tmp_path):
    keys = toys.settings(tmp_path, accelerator="gpu", precision="fp32", layers=2)
    whole = toys.run(keys | {"output": tmp_path / "whole"})
    with pytest.raises(Interrupted):
        toys.run(keys, toys.Signal(12, signal.SIGTERM))
    np.testing.assert_allclose(toys.weights(toys.run(keys)), toys.weights(whole), atol=1e-5)


class ForbidSynchronisation(pl.Callback):
    """From the start of step 2 to the end of step 8, loading of batches included."""

    def on_train_batch_start(self, trainer, module, batch, index):
        torch.cuda.set_sync_debug_mode("error" if 2 <= module.progress.step < 9 else "default")

    def on_exception(self, trainer, module, exception):
        torch.cuda.set_sync_debug_mode("default")


@pytest.mark.parametrize("softmax_samples", [0, 12])
def test_a_step_never_waits_for_the_gpu(tmp_path, softmax_samples):
    keys = toys.settings(tmp_path, accelerator="gpu", precision="bf16", save_every=10)
    folder = toys.run(keys | {"softmax_samples": softmax_samples}, ForbidSynchronisation())
    assert load_checkpoint(folder).training["steps"] == 24


def test_open_vocabulary_is_encoded_and_trained_on_the_gpu(tmp_path):
    encoder = load_encoder(MINILM)
    assert encoder.backend == "torch-cuda"
    sizes = {"embedding_size": 64, "hidden_size": 64, "softmax_samples": 2048, "precision": "auto"}
    keys = toys.settings(tmp_path, accelerator="gpu", vocab="open", max_steps=200, **sizes)
    assert perplexity(toys.run(keys | {"validate_every": 100}, encoder=encoder)) < 4
