"""Mean shift with a flat kernel over the sentence vectors (Padmakumar and Saran)."""

import numpy as np
from sklearn.cluster import MeanShift, estimate_bandwidth
from sklearn.metrics import euclidean_distances

from centrosum.arrays import Floats, Integers
from centrosum.research.selectors.steps import expected_sentences, renumber
from centrosum.selection.problem import Problem

MAX_POINTS = 2_000
MAX_SEEDS = 100
_NARROWEST = 1e-3
_NARROWING = 0.9


def cluster(problem: Problem) -> Integers:
    random = np.random.default_rng(problem.seed % 2**32)
    # In single precision a point's rounded distance to itself can exceed a narrow bandwidth.
    vectors = problem.vectors.astype(np.float64)
    points = vectors[_occurrences(problem.counts, random)]
    seeds = random.permutation(np.unique(points, axis=0))[:MAX_SEEDS]
    if problem.bandwidth is None:
        modes = _fullest_modes(points, seeds, problem.clusters or expected_sentences(problem))
    else:
        modes = _modes(points, seeds, problem.bandwidth)
    return renumber(euclidean_distances(vectors, modes).argmin(axis=1))


def _occurrences(counts: Integers, random: np.random.Generator) -> Integers:
    """A row per occurrence, since MeanShift takes no weights; a sample where there are many."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows if len(rows) <= MAX_POINTS else random.choice(rows, MAX_POINTS, replace=False)


def _modes(points: Floats, seeds: Floats, bandwidth: float) -> Floats:
    """The fullest first."""
    model = MeanShift(bandwidth=max(bandwidth, _NARROWEST), seeds=seeds).fit(points)
    return np.asarray(model.cluster_centers_)


def _fullest_modes(points: Floats, seeds: Floats, wanted: int) -> Floats:
    """Narrow the bandwidth, and keep the `wanted` modes whose emptiest holds the most points.

    In many dimensions the usual estimate gives one mode and some lone outliers.
    """
    bandwidth = max(float(estimate_bandwidth(seeds, quantile=0.5)), _NARROWEST)
    best, best_merit = seeds[:1], (0, 0)
    while True:
        modes = _modes(points, seeds, bandwidth)
        kept = modes[:wanted]
        merit = (len(kept), int((euclidean_distances(kept, points) <= bandwidth).sum(axis=1).min()))
        if merit > best_merit:
            best, best_merit = kept, merit
        if merit < best_merit or len(modes) == len(seeds) or bandwidth <= _NARROWEST:
            return best
        bandwidth *= _NARROWING
