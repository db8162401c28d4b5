"""Beam search in which the decoder may write only what its cluster's sentences support."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Vectors, best_first
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.vocabulary import Vocabulary

Paths = Sequence[Sequence[int]]
"""Sentences as token ids, without the start and end marks."""


class Written(NamedTuple):
    path: int
    """Which of the cluster's paths was written."""
    likelihood: float
    """Log-probability per token."""


@dataclass(slots=True)
class _Node:
    children: dict[int, "_Node"] = field(default_factory=dict)
    path: int | None = None


class Search:
    """Its softmax covers only `ids`, the tokens of the input."""

    def __init__(self, runtime: Runtime, vocabulary: Vocabulary, ids: Iterable[int]) -> None:
        known = sorted({vocabulary.start, vocabulary.end, *ids})
        self._columns = {token: column for column, token in enumerate(known)}
        self._runtime, self._vocabulary = runtime, vocabulary
        self._tokens = runtime.tokens(np.array(known))

    def write(self, centroids: Vectors, paths: Sequence[Paths], width: int) -> list[list[Written]]:
        """For each centroid, the paths that the decoder follows to their end, likeliest first.

        All centroids advance in one batch.
        """
        nodes = [self._prefix_tree(cluster) for cluster in paths]
        state = self._runtime.start(centroids)
        owners = np.arange(len(centroids))
        scores = np.zeros(len(centroids))
        last = np.full(len(centroids), self._columns[self._vocabulary.start])
        finished: list[list[Written]] = [[] for _ in centroids]
        for length in count(1):
            options = [(row, *edge) for row, at in enumerate(nodes) for edge in at.children.items()]
            if not options:
                break
            state, features = self._runtime.step(state, self._tokens.embeddings[last])
            rows, following = np.array([option[:2] for option in options]).T
            totals = scores[rows] + self._tokens.log_probabilities(features)[rows, following]
            room = [width] * len(centroids)
            kept = []
            for index in best_first(totals).tolist():
                owner, node = owners[rows[index]], options[index][2]
                if node.path is not None:
                    finished[owner].append(Written(node.path, float(totals[index]) / length))
                elif room[owner]:
                    room[owner] -= 1
                    kept.append(index)
            nodes = [options[index][2] for index in kept]
            state, owners = state.take(rows[kept]), owners[rows[kept]]
            scores, last = totals[kept], following[kept]
        return [sorted(found, key=lambda written: -written.likelihood) for found in finished]

    def unprompted(self, paths: Paths) -> list[float]:
        """Each path's likelihood from a zero vector: the decoder as a plain language model."""
        blank = np.zeros((1, self._runtime.shape.vector_size), np.float32)
        (scored,) = self.write(blank, [paths], len(paths))
        return [written.likelihood for written in sorted(scored)]

    def _prefix_tree(self, paths: Paths) -> _Node:
        root = _Node()
        for index, path in enumerate(paths):
            node = root
            for column in map(self._columns.__getitem__, (*path, self._vocabulary.end)):
                node = node.children.get(column) or node.children.setdefault(column, _Node())
            if node.path is None:
                node.path = index
        return root
