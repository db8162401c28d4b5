"""Mean shift with a flat kernel over the sentence vectors (Padmakumar and Saran)."""

import numpy as np
from sklearn.cluster import MeanShift, estimate_bandwidth

from centrosum.arrays import Integers
from centrosum.selection.problem import Problem
from centrosum.selection.steps import expected_sentences, renumber

MAX_POINTS = 2_000
MAX_SEEDS = 100
_NARROWEST = 1e-3
_NARROWING = 0.85


def cluster(problem: Problem) -> Integers:
    """Without a bandwidth, narrow an estimate until there are enough clusters for the budget."""
    random = np.random.default_rng(problem.seed % 2**32)
    rows = _occurrences(problem.counts, random)
    # In single precision a point's rounded distance to itself can exceed a narrow bandwidth.
    points = problem.vectors[rows].astype(np.float64)
    distinct = np.unique(points, axis=0)
    seeds = random.permutation(distinct)[:MAX_SEEDS]

    def shift(bandwidth: float) -> MeanShift:
        return MeanShift(bandwidth=max(bandwidth, _NARROWEST), seeds=seeds).fit(points)

    if problem.bandwidth is not None:
        model = shift(problem.bandwidth)
    else:
        wanted = min(problem.clusters or expected_sentences(problem), len(seeds))
        bandwidth = float(estimate_bandwidth(distinct))
        model = shift(bandwidth)
        while len(model.cluster_centers_) < wanted and bandwidth > _NARROWEST:
            bandwidth *= _NARROWING
            model = shift(bandwidth)
    return renumber(model.predict(problem.vectors.astype(np.float64)))


def _occurrences(counts: Integers, random: np.random.Generator) -> Integers:
    """A row per occurrence, since MeanShift takes no weights; a sample where there are many."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows if len(rows) <= MAX_POINTS else random.choice(rows, MAX_POINTS, replace=False)
