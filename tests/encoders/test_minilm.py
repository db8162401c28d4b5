"""The word-piece table that is read in place, against its publisher's own weights."""

import needs
import numpy as np
import safetensors.numpy
from huggingface_hub import hf_hub_download

from centrosum.encoders import load_encoder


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
