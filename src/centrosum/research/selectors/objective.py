"""The cosine between a candidate summary's vector and the document's.

A summary's vector is the mean of its sentences' vectors or, where the problem has `embed`, the
vector of its text. For averaging encoders both are sums of rows, and nothing is embedded again.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from centrosum.arrays import Floats, Vectors, unit
from centrosum.selection.problem import Problem


def summands(problem: Problem) -> Vectors | None:
    """Rows that add up to a summary's vector, or None where each text must be embedded."""
    return problem.vectors if problem.embed is None else problem.additive


def similarities(problem: Problem, summaries: Iterable[Sequence[int]]) -> Floats:
    rows = summands(problem)
    if rows is not None:
        vectors = unit([rows[list(summary)].sum(axis=0) for summary in summaries])
    else:
        assert problem.embed is not None
        vectors = problem.embed(
            [" ".join(problem.texts[row] for row in sorted(summary)) for summary in summaries]
        )
    return (vectors @ unit(problem.document_vector)).astype(np.float64)


def cosines(dots: Floats, squared_norms: Floats) -> Floats:
    """Cosines of sums, from their squared norms and their dot products with a unit vector."""
    return np.asarray(dots / np.sqrt(np.maximum(squared_norms, 1e-12)), dtype=np.float64)
