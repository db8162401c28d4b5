"""Themes: clusters, ranked by how much of the input each one adds to those before it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centrosum.arrays import Floats, Integers, Vectors, best_first, unit
from centrosum.selection.problem import Problem
from centrosum.selection.survey import Survey

NO_THEME = -1
NEAR = 0.35
"""The agreement from which one sentence supports another."""
_FEWEST_SEEDS_TRIED, _MOST_SEEDS_TRIED = 40, 500
_MINOR_SHARE = 0.02
_MINOR_SHARE_OF_A_NEW_SUBJECT = 0.01
_NEW_SUBJECT = 0.65
_MOST_THEMES = 20
_MOST_FOR_PROSE = 10


class Cluster(NamedTuple):
    centroid: Vectors
    members: Integers
    """Rows, nearest to the centroid first."""


def cluster_of(problem: Problem, weights: Floats | Integers, belongs: NDArray[np.bool_]) -> Cluster:
    rows = np.flatnonzero(belongs)
    centroid = unit(weights[rows] @ problem.vectors[rows])
    return Cluster(centroid, rows[best_first(problem.vectors[rows] @ centroid)])


def _seed_agreement(survey: Survey) -> Vectors:
    """A row for each sentence that might start a theme, with its agreement with every input.

    Short opinions make tighter themes than long stories do, so the least promising third is out.
    """
    promise = best_first(survey.prior / survey.problem.counts)
    likely = np.sort(promise[: max(_FEWEST_SEEDS_TRIED, 2 * len(promise) // 3)])
    rows = likely[:: 1 + len(likely) // _MOST_SEEDS_TRIED].tolist()
    # Slight leanings are too unsure to split a theme by, though they do withhold support.
    sides = survey.stances.plain()
    return survey.agreement(survey.problem.vectors[rows], sides.take(rows), sides)


def nested_clusters(survey: Survey, counts: tuple[int, ...]) -> list[Cluster]:
    """The distinct clusters of several partitions, coarse and fine, around the same seeds."""
    agreement = _seed_agreement(survey)
    unmet, weights = np.square(agreement.clip(0)), survey.weights.astype(np.float32)
    seeds = []
    for _ in range(min(max(counts), len(agreement))):
        seeds.append(int((unmet @ weights).argmax()))
        unmet = np.maximum(unmet - unmet[seeds[-1]], 0)
    clusters = {}
    for count in counts:
        labels = agreement[seeds[:count]].argmax(axis=0)
        for label in np.unique(labels):
            belongs = labels == label
            clusters[belongs.tobytes()] = cluster_of(survey.problem, survey.weights, belongs)
    return list(clusters.values())


def major_themes(survey: Survey, most: int) -> Integers:
    """Each row's theme, numbered from the largest. Rows of minor themes have none."""
    counts = survey.problem.counts
    agreement = _seed_agreement(survey)
    near = (agreement >= NEAR).astype(np.float32)
    # A sentence that is only just near counts for half, so loose gatherings make no theme.
    pull = near * (agreement / (2 * NEAR)).clip(0, 1)
    left = counts.astype(np.float32)
    # A new subject goes before one more side of a subject that already has a theme.
    novelty = np.ones(len(counts), np.float32)
    size = counts.sum()
    chance = max(1.5, math.log(size) - 1.5)
    seeds: list[int] = []
    while len(seeds) < most:
        major = pull @ left >= max(chance, _MINOR_SHARE * size)
        # Only part of a subject lies near any one of its sentences, so a new one needs less.
        untouched = left * (novelty > _NEW_SUBJECT)
        major |= pull @ untouched >= max(chance, _MINOR_SHARE_OF_A_NEW_SUBJECT * size)
        if not major.any():
            break
        seed = int((major * (pull @ (left * novelty))).argmax())
        seeds.append(seed)
        left = left * (1 - near[seed])
        novelty = np.minimum(novelty, 1 - agreement[seed].clip(0) / (2 * NEAR))
    if not seeds:
        return np.full(len(counts), NO_THEME)
    return np.where(left == 0, agreement[seeds].argmax(axis=0), NO_THEME)


def natural_length(survey: Survey) -> int:
    """How many sentences to write where no length is given."""
    size = int(survey.problem.counts.sum())
    if survey.prose:
        return min(round(0.7 * math.sqrt(size)), _MOST_FOR_PROSE)
    most = min(round(2 + 0.5 * math.sqrt(size)), _MOST_THEMES)
    return max(int(major_themes(survey, most).max()) + 1, min(3, math.ceil(size / 3)))
