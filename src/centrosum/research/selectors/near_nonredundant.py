"""Cosine to the document, less whatever redundancy that cosine does not explain."""

import numpy as np

from centrosum.arrays import Floats, Integers
from centrosum.research.selectors.steps import grow, salience
from centrosum.selection.problem import Problem


def select(problem: Problem) -> list[int]:
    """Central sentences resemble each other anyway, so only the excess is penalised.

    Redundancy is the mean cosine to the sentences chosen so far. Each step regresses it on a
    quadratic of salience over the sentences not yet chosen, and subtracts the residual.
    """
    saliences = salience(problem)
    powers = np.vander(saliences, 3)

    def score(chosen: list[int], candidates: Integers) -> Floats:
        if not chosen:
            return saliences[candidates]
        redundancy = problem.vectors @ problem.vectors[chosen].mean(axis=0)
        weights = np.sqrt(problem.counts)
        weights[chosen] = 0
        coefficients = np.linalg.lstsq(powers * weights[:, None], redundancy * weights)[0]
        residuals = redundancy - powers @ coefficients
        return np.asarray((saliences - residuals)[candidates], dtype=np.float64)

    return grow(problem, score)
