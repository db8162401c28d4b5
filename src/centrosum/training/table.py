"""The encoded corpus: rows by number, read from memory-mapped shards."""

from collections.abc import Iterator, Sequence

import numpy as np
from datasets import Dataset
from numpy.typing import NDArray

from centrosum.arrays import Floats, Integers, Vectors


class _Views:
    """A shard's columns as arrays over its files. `Dataset[rows]` is far too slow for a GPU."""

    def __init__(self, vectors: Dataset, tokens: Dataset) -> None:
        self.vectors, self.neighbours = (
            vectors.data.column(name).chunk(0).values.to_numpy().reshape(len(vectors), -1)
            for name in ("vector", "neighbours")
        )
        lists = tokens.data.column("tokens").chunk(0)
        self.tokens, self.offsets = lists.values.to_numpy(), lists.offsets.to_numpy()
        self.identities = tokens.data.column("identity").chunk(0).to_numpy()


class EncodedTable:
    def __init__(self, shards: Sequence[tuple[Dataset, Dataset]]) -> None:
        self._shards = [_Views(*shard) for shard in shards]
        self._starts = np.cumsum([0, *(len(shard.vectors) for shard in self._shards)])
        self.lengths: NDArray[np.int32] = np.concatenate([np.diff(s.offsets) for s in self._shards])

    def _places(self, rows: Integers) -> Iterator[tuple[_Views, int]]:
        shards = np.searchsorted(self._starts, rows, side="right") - 1
        places = zip(shards.tolist(), (rows - self._starts[shards]).tolist(), strict=True)
        return ((self._shards[shard], row) for shard, row in places)

    def identities(self) -> Integers:
        return np.concatenate([shard.identities for shard in self._shards])

    def vectors(self, rows: Integers) -> Vectors:
        found = np.array([shard.vectors[row] for shard, row in self._places(rows)], np.float32)
        return found.reshape(len(rows), self._shards[0].vectors.shape[1])

    def neighbours(self, rows: Integers) -> Vectors:
        """(rows, neighbours, dimension)"""
        found = [shard.vectors[shard.neighbours[row]] for shard, row in self._places(rows)]
        return np.array(found, np.float32)

    def tokens(self, rows: Integers) -> Integers:
        """The rows' tokens, end to end."""
        parts = [s.tokens[s.offsets[row] : s.offsets[row + 1]] for s, row in self._places(rows)]
        return np.concatenate([np.zeros(0, np.int64), *parts])

    def token_counts(self, weights: Sequence[float], vocabulary_size: int) -> Floats:
        """How often each token occurs, with a weight per shard."""
        counts = np.zeros(vocabulary_size)
        for shard, weight in zip(self._shards, weights, strict=True):
            counts += weight * np.bincount(shard.tokens, minlength=vocabulary_size)
        return counts
