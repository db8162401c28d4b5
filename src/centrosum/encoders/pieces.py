"""Cheap vectors for large inputs, from a transformer's word pieces without its layers."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from centrosum.arrays import Vectors, best_first, unit
from centrosum.encoders.base import Encoder, WordPieces

_AXES = 192
_COUNTED = 800
_SMOOTHING = 3e-3
_MOST_CHARACTERS = 1000


class PieceMean(Encoder):
    """A mean of the pieces' embeddings, beside which of the commonest pieces a text has.

    It is fitted to a sample of the input, whose frequent pieces weigh less, as in SIF.
    """

    name = "piece-mean"

    def __init__(self, pieces: WordPieces, sample: Sequence[str]) -> None:
        tokenizer, table = pieces

        @lru_cache(maxsize=1 << 18)
        def spell(word: str) -> bytes:
            """The tokenizer would take most of the time, if it saw a word more than once."""
            return array("i", tokenizer.encode(word, add_special_tokens=False).ids).tobytes()

        self._spell, self._vocabulary = spell, len(table)
        uses = self._bags(sample).sum(axis=0)
        weights = _SMOOTHING / (_SMOOTHING + uses / max(uses.sum(), 1))
        seen = table[uses > 0] if uses.any() else table
        centre = seen.mean(axis=0)
        axes = np.linalg.eigh((seen - centre).T @ (seen - centre))[1][:, -_AXES:]
        self._rows = (table @ axes - centre @ axes) * weights[:, None]
        self._common = best_first(uses)[:_COUNTED]
        self._rarity = np.log(max(len(sample), 1) / uses[self._common].clip(1)).clip(0.5)
        self.dimension = axes.shape[1] + len(self._common)

    def encode(self, texts: Sequence[str]) -> Vectors:
        bags, axes = self._bags(texts), self._rows.shape[1]
        vectors = np.zeros((len(texts), self.dimension), np.float32)
        vectors[:, :axes] = unit(bags @ self._rows) / 2**0.5
        rows, columns = bags[:, self._common].nonzero()
        rarity = self._rarity[columns]
        vectors[rows, axes + columns] = rarity / np.sqrt(2 * np.bincount(rows, rarity**2))[rows]
        return vectors

    def _bags(self, texts: Sequence[str]) -> Any:
        """How often each text has each piece."""
        from scipy.sparse import csr_array

        words = (text[:_MOST_CHARACTERS].split() for text in texts)
        rows = [b"".join(map(self._spell, some)) for some in words]
        pieces = np.frombuffer(bytearray().join(rows), np.intc)
        starts = np.cumsum([0, *map(len, rows)]) // pieces.itemsize
        shape = len(texts), self._vocabulary
        bags = csr_array((np.ones(len(pieces), np.float32), pieces, starts), shape)
        bags.sum_duplicates()
        return bags
