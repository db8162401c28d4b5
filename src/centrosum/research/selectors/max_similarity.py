"""Whichever of the greedy and brute-force summaries is closer to the document."""

import numpy as np

from centrosum.research.selectors import brute_force, greedy
from centrosum.research.selectors.objective import similarities
from centrosum.selection.problem import Problem


def select(problem: Problem) -> list[int]:
    summaries = [greedy.select(problem), brute_force.select(problem)]
    if not summaries[0]:
        return []
    return summaries[int(np.argmax(similarities(problem, summaries)))]
