"""K-means over the sentence vectors (Padmakumar and Saran)."""

import warnings

from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from centrosum.arrays import Integers
from centrosum.research.selectors.steps import expected_sentences, renumber
from centrosum.selection.problem import Problem

_RESTARTS = 10
_ROWS_WORTH_RESTARTING = 20_000


def cluster(problem: Problem) -> Integers:
    rows = len(problem.texts)
    model = KMeans(
        n_clusters=min(problem.clusters or expected_sentences(problem), rows),
        n_init=max(1, min(_RESTARTS, _ROWS_WORTH_RESTARTING // rows)),
        random_state=problem.seed % 2**32,
    )
    with warnings.catch_warnings():
        # Different sentences can share a vector, which leaves fewer clusters than were asked for.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return renumber(model.fit_predict(problem.vectors, sample_weight=problem.counts))
