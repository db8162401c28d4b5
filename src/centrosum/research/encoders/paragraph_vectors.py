"""Paragraph vectors (Le and Mikolov 2014), distributed bag of words, inferred by gensim."""

from collections.abc import Sequence
from functools import cached_property
from types import ModuleType
from typing import Any

import numpy as np

from centrosum.arrays import Vectors
from centrosum.errors import import_extra
from centrosum.research.encoders.stored_encoder import (
    StoredEncoder,
    hashed_noise,
    lower_case_rows,
    unit_or_hashed,
)
from centrosum.text.tokens import tokenize

# gensim silently drops whatever follows a document's first 10,000 words.
_WORDS_PER_CALL = 10_000


def import_doc2vec() -> ModuleType:
    return import_extra("gensim.models.doc2vec", "research", "the encoder paragraph-vectors")


class ParagraphVectors(StoredEncoder):
    """The table holds the output weights, which are all that inference reads."""

    backend = "gensim"

    @cached_property
    def _rows(self) -> dict[str, int]:
        return lower_case_rows(self.stored.words)

    @cached_property
    def _model(self) -> Any:
        stored = self.stored
        model = import_doc2vec().Doc2Vec(
            dm=0,
            vector_size=self.dimension,
            min_count=1,
            sorted_vocab=0,
            sample=stored.settings["sample"],
            negative=stored.settings["negative"],
            ns_exponent=stored.settings["noise_exponent"],
        )
        counts = stored.fitted["counts"].astype(int).tolist()
        model.raw_vocab = dict(zip(stored.words, counts, strict=True))
        model.prepare_vocab()
        model.syn1neg = stored.table
        return model

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), self.dimension), dtype=np.float32)
        for row, text in enumerate(texts):
            known = [self._rows[token] for token in tokenize(text) if token in self._rows]
            if known:
                vectors[row] = self._infer([self.stored.words[index] for index in known])
        return unit_or_hashed(vectors, texts)

    def _infer(self, words: list[str]) -> Vectors:
        """gensim's `infer_vector`, with a start and noise words that depend on the text alone."""
        descend = import_doc2vec().train_document_dbow
        model = self._model
        model.random.seed(0)
        vector = hashed_noise(" ".join(words), self.dimension) / np.float32(self.dimension)
        work = np.zeros_like(vector)
        only_the_document = {
            "learn_words": False,
            "learn_hidden": False,
            "doctag_vectors": vector[None],
            "doctags_lockf": np.ones(1, dtype=np.float32),
        }
        parts = [words[at : at + _WORDS_PER_CALL] for at in range(0, len(words), _WORDS_PER_CALL)]
        for rate in self.stored.fitted["learning_rates"].tolist():
            for part in parts:
                descend(model, part, [0], rate, work, **only_the_document)
        return vector
