"""At each step, the sentence that brings the summary's vector closest to the document's."""

import numpy as np

from centrosum.arrays import Floats, Integers, Vectors, unit
from centrosum.errors import InputError
from centrosum.research.selectors.objective import cosines, similarities, summands
from centrosum.research.selectors.steps import expected_sentences, grow
from centrosum.selection.problem import Problem

MAX_EMBEDDED_SUMMARIES = 20_000


def select(problem: Problem) -> list[int]:
    rows = summands(problem)
    return _by_embedding(problem) if rows is None else _by_sums(problem, rows)


def _by_sums(problem: Problem, rows: Vectors) -> list[int]:
    dots = (rows @ unit(problem.document_vector)).astype(np.float64)
    squared_norms = np.einsum("ij,ij->i", rows, rows).astype(np.float64)

    def score(chosen: list[int], candidates: Integers) -> Floats:
        total = rows[chosen].sum(axis=0)
        grown = squared_norms + 2 * (rows @ total) + total @ total
        return cosines(dots + dots[chosen].sum(), grown)[candidates]

    return grow(problem, score)


def _by_embedding(problem: Problem) -> list[int]:
    work = len(problem.texts) * expected_sentences(problem)
    if work > MAX_EMBEDDED_SUMMARIES:
        raise InputError(
            f"greedy would embed about {work:,} candidate summaries, and stops at "
            f"{MAX_EMBEDDED_SUMMARIES:,}: average the summary's vectors, or use smaller groups"
        )
    return grow(
        problem,
        lambda chosen, candidates: similarities(problem, ([*chosen, row] for row in candidates)),
    )
