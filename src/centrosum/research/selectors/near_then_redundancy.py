"""Of all summaries drawn from the 20 most salient sentences, the least redundant."""

import numpy as np

from centrosum.research.selectors.pool import full_subsets, members, pair_sums, salient_pool
from centrosum.selection.problem import Problem


def select(problem: Problem) -> list[int]:
    """Redundancy is the mean cosine between pairs. A lone sentence has none to measure, so the
    most salient one is taken only where no two fit."""
    pool = salient_pool(problem)
    subsets = full_subsets(problem.lengths[pool], problem.budget)
    subsets = subsets[subsets.sum(axis=1) > 1]
    if not subsets.size:
        return [int(row) for row in pool[:1]]
    vectors = problem.vectors[pool].astype(np.float64)
    between = vectors @ vectors.T
    np.fill_diagonal(between, 0)
    sizes = subsets.sum(axis=1)
    return members(pool, subsets[np.argmin(pair_sums(subsets, between) / (sizes * (sizes - 1)))])
