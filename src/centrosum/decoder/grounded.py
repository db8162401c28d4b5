"""Beam search in which the decoder may write only what its cluster's sentences support."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Vectors, best_first
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.vocabulary import Vocabulary


class Written(NamedTuple):
    path: int
    """Which of the cluster's paths was written."""
    likelihood: float
    """Log-probability per token."""


@dataclass(slots=True)
class _Node:
    children: dict[int, "_Node"] = field(default_factory=dict)
    path: int | None = None


def write(
    runtime: Runtime,
    vocabulary: Vocabulary,
    centroids: Vectors,
    paths: Sequence[Sequence[Sequence[int]]],
    width: int,
) -> list[list[Written]]:
    """For each centroid, the token paths that the decoder follows to their end, likeliest first.

    All centroids advance in one batch, and the softmax covers only the tokens of the paths.
    """
    marks = {vocabulary.start, vocabulary.end}
    ids = sorted(marks.union(*(path for cluster in paths for path in cluster)))
    columns = {token: column for column, token in enumerate(ids)}
    tokens = runtime.tokens(np.array(ids))
    nodes = [_prefix_tree(cluster, columns, vocabulary.end) for cluster in paths]
    state = runtime.start(centroids)
    owners = np.arange(len(centroids))
    scores = np.zeros(len(centroids))
    last = np.full(len(centroids), columns[vocabulary.start])
    finished: list[list[Written]] = [[] for _ in centroids]
    length = 0
    while options := [(row, *edge) for row, at in enumerate(nodes) for edge in at.children.items()]:
        length += 1
        state, features = runtime.step(state, tokens.embeddings[last])
        rows, following = np.array([option[:2] for option in options]).T
        totals = scores[rows] + tokens.log_probabilities(features)[rows, following]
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


def _prefix_tree(paths: Sequence[Sequence[int]], columns: dict[int, int], end: int) -> _Node:
    root = _Node()
    for index, path in enumerate(paths):
        node = root
        for token in (*path, end):
            column = columns[token]
            node = node.children.get(column) or node.children.setdefault(column, _Node())
        if node.path is None:
            node.path = index
    return root
