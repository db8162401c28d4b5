"""Every document's first sentence, then every second one, and so on."""

import numpy as np

from centrosum.selection.problem import Problem


def select(problem: Problem) -> list[int]:
    ranking = np.lexsort((problem.documents, problem.positions))
    return problem.budget.fill(ranking, problem.lengths)
