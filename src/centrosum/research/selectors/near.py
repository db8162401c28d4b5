"""The sentences with the highest cosine to the document vector."""

from centrosum.arrays import best_first
from centrosum.research.selectors.steps import salience
from centrosum.selection.problem import Problem


def select(problem: Problem) -> list[int]:
    return problem.budget.fill(best_first(salience(problem)), problem.lengths)
