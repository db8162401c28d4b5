"""The sentence closest to the first principal component, then to the second, and so on."""

import numpy as np

from centrosum.arrays import Floats, Integers
from centrosum.research.selectors.steps import grow, salience
from centrosum.selection.problem import Problem

_NO_VARIANCE = 1e-4


def select(problem: Problem) -> list[int]:
    """A component's sign is arbitrary, so closeness is the absolute cosine. Once the components
    run out, salience decides."""
    mean = np.average(problem.vectors, axis=0, weights=problem.counts)
    centred = (problem.vectors - mean) * np.sqrt(problem.counts)[:, None]
    _, spreads, directions = np.linalg.svd(centred.astype(np.float32), full_matrices=False)
    components = directions[spreads > _NO_VARIANCE]
    saliences = salience(problem)

    def score(chosen: list[int], candidates: Integers) -> Floats:
        if len(chosen) >= len(components):
            return saliences[candidates]
        closeness = np.abs(problem.vectors @ components[len(chosen)])
        return np.asarray(closeness[candidates], dtype=np.float64)

    return grow(problem, score)
