"""Fitting the word frequencies and common component that `sif` and `arora` use."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from centrosum.errors import InputError
from centrosum.research.encoders.sif import Sif
from centrosum.research.encoders.store import Stored
from centrosum.research.stand_ins.passages import cut, read_passages
from centrosum.research.stand_ins.recipe import Recipe
from centrosum.research.stand_ins.vector_files import read_word_vectors
from centrosum.text.tokens import tokenize

SMOOTHING = 1e-3


def build(recipe: Recipe) -> Stored:
    vectors = read_word_vectors(recipe)
    return fit(
        vectors, [sentence for passage in read_passages(recipe, "brown") for sentence in passage]
    )


def fit(vectors: Stored, sentences: Sequence[str]) -> Stored:
    counts = Counter(token for sentence in sentences for token in tokenize(sentence))
    occurrences = np.array([counts[word.lower()] for word in vectors.words], dtype=np.float32)
    if not occurrences.any():
        raise InputError("the word vectors cover none of the corpus's words: give another --corpus")
    fitted = {"probabilities": occurrences / np.float32(counts.total())}
    stored = Stored("sif", vectors.words, vectors.table, fitted, {"smoothing": SMOOTHING})

    # The first right singular vector of the uncentred means, without holding them all.
    encoder = Sif("sif", stored)
    products = np.zeros((encoder.dimension, encoder.dimension))
    for batch in cut(list(sentences), 10_000):
        lengths = np.array([max(1, len(encoder.rows(sentence))) for sentence in batch])
        means = encoder.additive(batch) / lengths[:, None]
        products += means.T @ means
    fitted["component"] = np.linalg.eigh(products)[1][:, -1].astype(np.float32)
    return stored
