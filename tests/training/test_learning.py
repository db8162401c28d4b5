"""The decoder reads its vector: it writes each sentence back, and cannot from another's vector."""

import numpy as np
import pytest
from training import toys

from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.search import greedy
from centrosum.decoder.vocabulary import WordVocabulary
from centrosum.errors import InputError

TINY = {"embedding_size": 32, "hidden_size": 48, "dropout": 0.0, "learning_rate": 0.01}
TINY |= {"max_steps": 250, "validate_every": 250, "save_every": 250, "held_out": 0.0}


def recovered(folder, vectors, sentences):
    checkpoint = load_checkpoint(folder)
    runtime = Runtime(checkpoint.shape, checkpoint.weights, None)
    written = greedy(runtime, WordVocabulary(checkpoint.words), vectors)
    return np.mean([text == sentence for text, sentence in zip(written, sentences, strict=True)])


@pytest.mark.parametrize("softmax_samples", [0, 16])
def test_sentences_are_recovered_from_their_vectors_only(tmp_path, minilm, softmax_samples):
    sentences = toys.sentences(40)
    (tmp_path / "corpus.txt").write_text("\n".join(sentences))
    keys = toys.settings(tmp_path, softmax_samples=softmax_samples, min_count=1, **TINY)
    folder = toys.run(keys | {"vector_mixing": 0.0}, encoder=minilm)

    vectors = minilm.encode(sentences)
    assert recovered(folder, vectors, sentences) >= 0.95
    assert recovered(folder, np.roll(vectors, 1, axis=0), sentences) <= 0.05


def test_fine_tuning_starts_from_the_checkpoint(tmp_path):
    keys = toys.settings(tmp_path)
    first = toys.run(keys)
    (tmp_path / "other.txt").write_text("\n".join(toys.sentences(30) + ["Unheard words."] * 5))
    tuning = {key: value for key, value in keys.items() if not key.endswith("_size")}
    tuning |= {"init": first, "corpus": tmp_path / "other.txt", "output": tmp_path / "tuned"}

    tuned = toys.run(tuning | {"learning_rate": 1e-5})
    assert load_checkpoint(tuned).words == load_checkpoint(first).words
    assert 0 < np.abs(toys.weights(tuned) - toys.weights(first)).max() < 1e-3

    with pytest.raises(InputError, match="has hidden_size 24, which fine-tuning cannot change"):
        toys.run(tuning | {"hidden_size": 8})
    with pytest.raises(InputError, match="another space"):
        toys.run(tuning, encoder=toys.BagOfWords(salt=1), overwrite=True)
    with pytest.raises(InputError, match="another folder than --init"):
        toys.run(tuning | {"output": first}, overwrite=True)
    assert load_checkpoint(tuned).training["settings"]["init"] == str(first)
