"""From a large group to the few hundred sentences that are worth a transformer's time."""

import numpy as np

from centrosum.arrays import Floats, Integers, Vectors, best_first, unit

_BATCH = 1024
_STEPS = 24
_RUN = 8
_CROWDING = 0.7


def spread_sample(size: int, wanted: int, generator: np.random.Generator) -> Integers:
    """Rows from all over the input, in short runs, so that a document's flow still shows."""
    if size <= wanted:
        return np.arange(size)
    starts = generator.choice(size // _RUN, wanted // _RUN, replace=False) * _RUN
    return np.sort((starts[:, None] + np.arange(_RUN)).ravel())


def mini_batch_centroids(vectors: Vectors, count: int, generator: np.random.Generator) -> Vectors:
    """Spherical mini-batch k-means. scikit-learn takes longer to import than this takes to run."""
    sums = vectors[generator.choice(len(vectors), min(count, len(vectors)), replace=False)].copy()
    for _ in range(_STEPS):
        batch = vectors[generator.integers(len(vectors), size=_BATCH)]
        labels = (batch @ unit(sums).T).argmax(axis=1)
        sums = 0.8 * sums + (labels == np.arange(len(sums))[:, None]).astype(np.float32) @ batch
    return unit(sums)


def best_of_each(labels: Integers, scores: Floats, wanted: int) -> Integers:
    """The best rows, each worth less for every better row in its own cluster."""
    order = np.lexsort((-scores, labels))
    ranks = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    return order[best_first(scores[order] / (1 + ranks) ** _CROWDING)[:wanted]]


def represent_all(
    labels: Integers, counts: Integers, kept: Integers, draws: int, generator: np.random.Generator
) -> tuple[Integers, Integers]:
    """The kept rows and a sample of the rest, each with the number of sentences it stands for.

    The sample steps evenly through the clusters, so each has its share, and the numbers sum to
    the size of the input.
    """
    rest = np.setdiff1d(np.arange(len(labels)), kept)
    rest = rest[np.lexsort((generator.random(len(rest)), labels[rest]))]
    ends = np.cumsum(counts[rest])
    stands_for = np.zeros(len(labels), np.int64)
    stands_for[kept] = counts[kept]
    if len(rest):
        edges = np.linspace(0, ends[-1], min(draws, ends[-1]) + 1).round().astype(np.int64)
        drawn = rest[np.searchsorted(ends, (edges[:-1] + edges[1:]) // 2, side="right")]
        np.add.at(stands_for, drawn, np.diff(edges))
    rows = np.flatnonzero(stands_for)
    return rows, stands_for[rows]
