"""Average-linkage clustering by cosine, with as many clusters as it takes to fill the budget."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from centrosum.arrays import Integers
from centrosum.selection.problem import Problem
from centrosum.selection.steps import refuse_past

MAX_SENTENCES = 10_000


def cluster(problem: Problem) -> Integers:
    """Undo merges, last first, until the clusters' central sentences reach the budget."""
    refuse_past(MAX_SENTENCES, problem, "cluster")
    rows = len(problem.texts)
    labels = np.zeros(rows, dtype=np.int64)
    if rows == 1:
        return labels
    distances = squareform(1 - problem.vectors @ problem.vectors.T, checks=False).clip(min=0)
    merges = linkage(distances, method="average")[:, :2].astype(int).tolist()

    wanted = problem.clusters or problem.budget.sentences
    central_lengths = [_central_length(problem, labels == 0)]
    for _, split_off in reversed(merges):
        if wanted is not None:
            if len(central_lengths) >= wanted:
                break
        elif sum(central_lengths) >= (problem.budget.words or 0):
            break
        members = _leaves(merges, split_off)
        old, new = int(labels[members[0]]), len(central_lengths)
        labels[members] = new
        central_lengths[old] = _central_length(problem, labels == old)
        central_lengths.append(_central_length(problem, labels == new))
    return labels


def _leaves(merges: list[list[int]], node: int) -> list[int]:
    rows = len(merges) + 1
    leaves, waiting = [], [node]
    while waiting:
        node = waiting.pop()
        if node < rows:
            leaves.append(node)
        else:
            waiting += merges[node - rows]
    return leaves


def _central_length(problem: Problem, is_member: np.typing.NDArray[np.bool_]) -> int:
    vectors = problem.vectors[is_member]
    centroid = problem.counts[is_member] @ vectors
    return int(problem.lengths[is_member][np.argmax(vectors @ centroid)])
