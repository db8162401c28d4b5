"""Cheap vectors for large inputs: a weighted mean of a transformer's own word-piece table."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from centrosum.arrays import Integers, Vectors, unit
from centrosum.encoders.base import Encoder, WordPieces

_DIMENSION = 128
_SMOOTHING = 3e-3
_MOST_PIECES = 64
_SUMMED_AT_ONCE = 256


class PieceMean(Encoder):
    """Fitted to a sample of the input: its frequent pieces weigh less, as in SIF."""

    name = "piece-mean"

    def __init__(self, pieces: WordPieces, sample: Sequence[str]) -> None:
        self._tokenizer, table = pieces
        ids = self._ids(sample)
        counts = np.bincount(ids[ids < len(table)], minlength=len(table))
        weights = _SMOOTHING / (_SMOOTHING + counts / max(counts.sum(), 1))
        seen = table[counts > 0] if counts.any() else table
        centre = seen.mean(axis=0)
        axes = np.linalg.eigh((seen - centre).T @ (seen - centre))[1][:, -_DIMENSION:]
        rows = (table @ axes - centre @ axes) * weights[:, None].astype(np.float32)
        self._rows = np.pad(rows, ((0, 1), (0, 0)))
        self.dimension = rows.shape[1]

    def _ids(self, texts: Sequence[str]) -> Integers:
        """A row per text, padded with the id after the table's last."""
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        pieces = [encoding.ids[:_MOST_PIECES] for encoding in encodings]
        lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
        ids = np.full((len(texts), _MOST_PIECES), np.iinfo(np.int32).max)
        ids[np.arange(_MOST_PIECES) < lengths[:, None]] = list(chain.from_iterable(pieces))
        return ids

    def encode(self, texts: Sequence[str]) -> Vectors:
        blank = len(self._rows) - 1
        ids = np.minimum(self._ids(texts), blank)
        lengths = (ids < blank).sum(axis=1)
        order = np.argsort(lengths, kind="stable")
        sums = np.zeros((len(texts), self.dimension), np.float32)
        for start in range(0, len(order), _SUMMED_AT_ONCE):
            batch = order[start : start + _SUMMED_AT_ONCE]
            sums[batch] = self._rows[ids[batch, : lengths[batch[-1]]].T].sum(axis=0)
        return unit(sums)
