"""Of all summaries drawn from the 20 most salient sentences, the one closest to the document."""

import logging

import numpy as np

from centrosum.arrays import Floats, Integers, unit
from centrosum.research.selectors.objective import cosines, similarities, summands
from centrosum.research.selectors.pool import full_subsets, members, pair_sums, salient_pool
from centrosum.selection.problem import Problem

MAX_EMBEDDED_SUMMARIES = 2_000


def select(problem: Problem) -> list[int]:
    pool = salient_pool(problem)
    if not pool.size:
        return []
    rows = summands(problem)
    if rows is None:
        pool, subsets = _affordable(problem, pool)
        scores = similarities(problem, (members(pool, subset) for subset in subsets))
    else:
        subsets = full_subsets(problem.lengths[pool], problem.budget)
        pooled = rows[pool].astype(np.float64)
        dots = subsets @ (pooled @ unit(problem.document_vector))
        scores = cosines(dots, pair_sums(subsets, pooled @ pooled.T))
    return members(pool, subsets[np.argmax(scores)])


def _affordable(problem: Problem, pool: Integers) -> tuple[Integers, Floats]:
    """Drop the least salient sentences until few enough summaries are left to embed."""
    for size in range(len(pool), 0, -1):
        subsets = full_subsets(problem.lengths[pool[:size]], problem.budget)
        if len(subsets) <= MAX_EMBEDDED_SUMMARIES:
            break
    if size < len(pool):
        logging.getLogger("centrosum").warning(
            f"brute-force embeds at most {MAX_EMBEDDED_SUMMARIES:,} candidate summaries, "
            f"so its pool is cut from {len(pool)} sentences to {size}"
        )
    return pool[:size], subsets
