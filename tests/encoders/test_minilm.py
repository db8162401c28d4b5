"""MiniLM: its vectors in any batch and on a GPU, and the table that is read in place."""

import pickle
import shutil

import needs
import numpy as np
import onnxruntime
import pytest
import safetensors.numpy
from huggingface_hub import hf_hub_download

from centrosum.encoders import load_encoder
from centrosum.encoders.minilm import MiniLm
from centrosum.encoders.onnx_session import CUDA, open_session
from centrosum.system.files import shipped


def test_the_table_is_the_published_one_and_no_copy_is_kept(minilm, tmp_path, monkeypatch):
    try:
        published = hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
    except Exception as error:
        needs.unavailable(f"cannot fetch all-MiniLM-L6-v2 ({type(error).__name__})")
    table = safetensors.numpy.load_file(published)["embeddings.word_embeddings.weight"]
    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path))
    for name in ("minilm", "minilm-int8"):
        assert np.array_equal(load_encoder(name).word_pieces().table, table)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["minilm", "minilm-int8"])
def test_a_vector_depends_on_its_text_alone(minilm, name, monkeypatch):
    texts = shipped("examples", "reviews.csv").read_text("utf-8").split(". ")[:60]
    encoder = load_encoder(name)
    if not encoder.is_repeatable:
        pytest.skip("a GPU rounds by the shape of the batch")
    alone = np.concatenate([encoder.encode([text]) for text in texts])
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert np.array_equal(encoder.encode(texts), alone)
    assert np.array_equal(pickle.loads(pickle.dumps(encoder)).encode(texts[::-1]), alone[::-1])


@pytest.mark.skipif(
    CUDA not in onnxruntime.get_available_providers() or not shutil.which("nvidia-smi"),
    reason="needs onnxruntime-gpu and a CUDA device",
)
def test_a_gpu_gives_the_cpu_s_vectors(minilm):
    texts = shipped("examples", "reviews.csv").read_text("utf-8").splitlines()
    on_cpu = MiniLm()
    on_cpu._session = open_session(on_cpu._model_file, may_use_gpu=False)
    assert minilm.backend == "onnx-cuda"
    assert np.allclose(minilm.encode(texts), on_cpu.encode(texts), atol=1e-4)
