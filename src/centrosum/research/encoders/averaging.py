"""Encoders whose sentence vector is a weighted mean of word vectors."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from centrosum.arrays import Vectors
from centrosum.research.encoders.stored_encoder import (
    StoredEncoder,
    lower_case_rows,
    unit_or_hashed,
)
from centrosum.text.tokens import tokenize

_WORDS_PER_STEP = 20_000


class AveragingEncoder(StoredEncoder):
    @cached_property
    def _rows(self) -> dict[str, int]:
        return lower_case_rows(self.stored.words)

    def rows(self, text: str) -> list[int]:
        """The table's row for each known token."""
        return [self._rows[token] for token in tokenize(text) if token in self._rows]

    def weights(self, rows: list[int]) -> Vectors:
        return np.ones(len(rows), dtype=np.float32)

    def additive(self, texts: Sequence[str]) -> Vectors:
        sums = np.zeros((len(texts), self.dimension), dtype=np.float32)
        for total, text in zip(sums, texts, strict=True):
            rows = self.rows(text)
            # A whole group can come as one text.
            for start in range(0, len(rows), _WORDS_PER_STEP):
                part = rows[start : start + _WORDS_PER_STEP]
                total += self.weights(part) @ self.stored.table[part]
        return sums

    def encode(self, texts: Sequence[str]) -> Vectors:
        return unit_or_hashed(self.additive(texts), texts)
