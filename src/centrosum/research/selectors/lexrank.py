"""Continuous LexRank (Erkan and Radev), with edges weighted by the cosine of sentence vectors."""

import numpy as np

from centrosum.arrays import Floats, Integers, Vectors, best_first
from centrosum.research.selectors.steps import refuse_past
from centrosum.selection.problem import Problem

MAX_SENTENCES = 10_000
DAMPING = 0.85
_TOLERANCE = 1e-6
_MAX_STEPS = 200


def select(problem: Problem) -> list[int]:
    refuse_past(MAX_SENTENCES, problem, "lexrank")
    ranking = best_first(centrality(problem.vectors, problem.counts))
    return problem.budget.fill(ranking, problem.lengths)


def centrality(vectors: Vectors, counts: Integers) -> Floats:
    """Each sentence's stationary probability in the graph that has a node per occurrence."""
    edges = vectors @ vectors.T
    np.maximum(edges, 0, out=edges)
    np.fill_diagonal(edges, 1)
    copies = counts.astype(np.float32)
    shares = copies / (edges @ copies)
    total = float(counts.sum())
    scores: Vectors = np.full(len(vectors), 1 / total, dtype=np.float32)
    for _ in range(_MAX_STEPS):
        previous = scores
        scores = np.float32((1 - DAMPING) / total) + np.float32(DAMPING) * (
            edges @ (scores * shares)
        )
        if copies @ np.abs(scores - previous) < _TOLERANCE:
            break
    return scores.astype(np.float64)
