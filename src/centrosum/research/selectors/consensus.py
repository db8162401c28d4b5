"""Consensus as a plain selector, for a composer that has nothing to write."""

import numpy as np

from centrosum.briefs.consensus import Field, choose
from centrosum.selection.problem import Problem

_WORD_COST, _SAME_MEANING = 0.05, 0.83


def select(problem: Problem) -> list[int]:
    """From vectors and words alone. The default modes know more, and call `choose` themselves."""
    centrality = problem.closeness(problem.vectors, problem.document_vector).clip(0.05)
    field = Field(
        problem.texts,
        -_WORD_COST * problem.lengths.astype(float),
        np.zeros((len(problem.texts), 0), np.float32),
        lambda row: problem.closeness(problem.vectors, problem.vectors[row]) > _SAME_MEANING,
    )
    return choose(
        field, problem.texts, problem.counts * centrality.astype(float) ** 2, problem.budget
    )
