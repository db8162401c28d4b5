"""Steps that several selectors share."""

from collections.abc import Callable

import numpy as np

from centrosum.arrays import Floats, Integers, unit
from centrosum.errors import InputError
from centrosum.selection.problem import Problem


def salience(problem: Problem) -> Floats:
    """Each sentence's cosine to the document vector."""
    return (problem.vectors @ unit(problem.document_vector)).astype(np.float64)


def expected_sentences(problem: Problem) -> int:
    """How many sentences of average length the budget holds: at least one, at most all."""
    wanted = problem.budget.sentences
    if wanted is None:
        mean_length = max(1.0, float(np.average(problem.lengths, weights=problem.counts)))
        wanted = round((problem.budget.words or 0) / mean_length)
    return max(1, min(wanted, len(problem.texts)))


def fitting(problem: Problem, chosen: list[int]) -> Integers:
    """The rows that could join `chosen` without breaking the budget."""
    budget = problem.budget
    fits = np.full(len(problem.texts), budget.allows(0, len(chosen) + 1))
    if budget.words is not None:
        fits &= problem.lengths <= budget.words - problem.lengths[chosen].sum()
    fits[chosen] = False
    return np.flatnonzero(fits).astype(np.int64)


def grow(problem: Problem, score: Callable[[list[int], Integers], Floats]) -> list[int]:
    """Add the row with the best `score(chosen, candidates)` until no other fits."""
    chosen: list[int] = []
    while (candidates := fitting(problem, chosen)).size:
        chosen.append(int(candidates[np.argmax(score(chosen, candidates))]))
    return chosen


def refuse_past(limit: int, problem: Problem, selector: str) -> None:
    if len(problem.texts) > limit:
        raise InputError(
            f"{selector} compares every pair of sentences and takes at most {limit:,} distinct "
            f"ones, but got {len(problem.texts):,}: use --selector kmeans, or smaller groups"
        )


def renumber(labels: Integers) -> Integers:
    """The same partition, labelled from 0 with no gaps."""
    return np.unique(labels, return_inverse=True)[1].astype(np.int64)
