"""Average-linkage clustering by cosine, with as many clusters as it takes to fill the budget."""

import numpy as np
from scipy.cluster.hierarchy import linkage, to_tree
from scipy.spatial.distance import squareform

from centrosum.arrays import Flags, Integers
from centrosum.research.selectors.steps import refuse_past
from centrosum.selection.problem import Problem

MAX_SENTENCES = 10_000


def cluster(problem: Problem) -> Integers:
    """Undo merges, last first, until the clusters' central sentences reach the budget."""
    refuse_past(MAX_SENTENCES, problem, "cluster")
    rows = len(problem.texts)
    labels = np.zeros(rows, dtype=np.int64)
    if rows == 1:
        return labels
    distances = squareform(1 - problem.vectors @ problem.vectors.T, checks=False).clip(min=0)
    merges = to_tree(linkage(distances, method="average"), rd=True)[1][rows:]

    wanted = problem.clusters or problem.budget.sentences
    central_lengths = [_central_length(problem, labels == 0)]
    for merge in reversed(merges):
        if wanted is not None:
            if len(central_lengths) >= wanted:
                break
        elif sum(central_lengths) >= (problem.budget.words or 0):
            break
        members = merge.right.pre_order()
        old, new = int(labels[members[0]]), len(central_lengths)
        labels[members] = new
        central_lengths[old] = _central_length(problem, labels == old)
        central_lengths.append(_central_length(problem, labels == new))
    return labels


def _central_length(problem: Problem, is_member: Flags) -> int:
    vectors = problem.vectors[is_member]
    centroid = problem.counts[is_member] @ vectors
    return int(problem.lengths[is_member][np.argmax(vectors @ centroid)])
