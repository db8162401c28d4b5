"""The first paper's way: one sentence for each cluster, the largest clusters first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first, unit
from centrosum.pipeline.draft import Draft, extracted
from centrosum.pipeline.group import sentence_key
from centrosum.selection.problem import Problem


class Cluster(NamedTuple):
    centroid: Vectors
    members: Integers
    """Rows, nearest to the centroid first."""


Write = Callable[[Sequence[Cluster]], list[list[Draft]]]
"""Gives each cluster its decoded sentences, best first."""


def ranked_clusters(problem: Problem, labels: Integers) -> list[Cluster]:
    clusters = []
    for label in best_first(np.bincount(labels, problem.counts)):
        rows = np.flatnonzero(labels == label)
        centroid = unit(problem.counts[rows] @ problem.vectors[rows])
        clusters.append(Cluster(centroid, rows[best_first(problem.vectors[rows] @ centroid)]))
    return clusters


def represent(
    problem: Problem, clusters: list[Cluster], write: Write | None, fall_back: bool
) -> list[Draft]:
    """Fill the budget. With `fall_back`, a source sentence stands in where nothing written fits."""
    budget = problem.budget
    clusters = clusters[: budget.sentences or budget.words]
    written = write(clusters) if write else [[] for _ in clusters]
    drafts: dict[str, Draft] = {}
    words = 0
    for cluster, options in zip(clusters, written, strict=True):
        if fall_back:
            options = [*options, *(extracted(problem, row) for row in cluster.members[:50])]
        for option in options:
            length = len(option.text.split())
            key = sentence_key(option.text)
            if length and key not in drafts and budget.allows(words + length, len(drafts) + 1):
                drafts[key] = replace(option, members=cluster.members)
                words += length
                break
    return list(drafts.values())


def top_up(problem: Problem, drafts: list[Draft]) -> list[Draft]:
    """Meet an exact number of sentences with the inputs least like what is already said."""
    wanted = min(problem.budget.sentences or 0, len(problem.texts))
    if len(drafts) >= wanted:
        return drafts
    drafts = list(drafts)
    said = {sentence_key(draft.text) for draft in drafts}
    likeness = np.array([np.inf if sentence_key(text) in said else -1 for text in problem.texts])
    for draft in drafts:
        likeness = np.maximum(likeness, problem.vectors @ draft.vector)
    while len(drafts) < wanted:
        row = int(likeness.argmin())
        drafts.append(extracted(problem, row))
        likeness = np.maximum(likeness, problem.vectors @ problem.vectors[row])
        likeness[row] = np.inf
    return drafts
