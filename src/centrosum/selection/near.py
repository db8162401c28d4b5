"""The sentences with the highest cosine to the document vector."""

from centrosum.arrays import best_first
from centrosum.selection.problem import Problem
from centrosum.selection.steps import salience


def select(problem: Problem) -> list[int]:
    return problem.budget.fill(best_first(salience(problem)), problem.lengths)
