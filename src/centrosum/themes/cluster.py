"""Clusters of sentences that make one point. Nothing here is random."""

import math
from dataclasses import dataclass

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first, unit
from centrosum.themes.space import Space

PLAIN_LEANING = 0.2
PASTED, PASTED_SHARE = 5, 0.2
_LEAST_SHARE = 0.004


@dataclass(frozen=True, eq=False)
class Cluster:
    members: Integers
    """Rows of the space, nearest to the centroid first."""
    centroid: Vectors
    leaning: float
    is_verdict: bool = False

    def core(self, share: float, most: int) -> Integers:
        """An even sample of the nearest `share` of its members, or of `most` if that is more."""
        size = min(max(math.ceil(share * len(self.members)), most), len(self.members))
        places = np.linspace(0, size - 1, min(most, size))
        return np.asarray(self.members[places.round().astype(int)])


def gathered(space: Space, rows: Integers, is_verdict: bool = False) -> Cluster:
    # A text that many have pasted counts for more than one, and far less than many.
    voices = np.sqrt(space.writers[rows], dtype=np.float32)
    centroid = unit(voices @ space.all.places[rows])
    leaning = float(voices @ space.all.traits.leaning[rows] / voices.sum())
    return Cluster(
        rows[best_first(space.all.places[rows] @ centroid)], centroid, leaning, is_verdict
    )


def find_clusters(space: Space) -> list[Cluster]:
    """Those of several writers, and one for each side's bare verdicts."""
    anchors, leanings = space.anchors, space.all.traits.leaning
    smooth = space.smooth[anchors]
    alike = space.likeness(smooth, leanings[anchors], smooth, leanings[anchors])
    labels = average_linkage(alike, space.weights.linkage)
    sizes = np.bincount(labels, space.writers[anchors])
    large = np.flatnonzero(sizes >= max(2, _LEAST_SHARE * len(anchors)))
    tight = _settled(space, [gathered(space, anchors[labels == label]) for label in large])
    clusters = [part for each in _broadened(space, tight) for part in _unpasted(space, each)]
    for side in (1, -1):
        rows = np.flatnonzero(space.is_verdict & (side * leanings > PLAIN_LEANING))
        clusters += [gathered(space, rows, is_verdict=True)] if len(rows) else []
    return clusters


def closeness(space: Space, centroids: Vectors, leanings: Vectors) -> Vectors:
    """Of each sentence to each centroid; -1 where it takes the other side."""
    own = space.all.traits.leaning
    alike = space.likeness(space.all.places, own, centroids, leanings)
    alike[np.outer(own, leanings) < -space.weights.other_side] = -1
    return alike


def _settled(space: Space, clusters: list[Cluster]) -> list[Cluster]:
    """Every sentence moves to its nearest cluster, or leaves if none is near."""
    if not clusters:
        return []
    centroids = np.stack([cluster.centroid for cluster in clusters])
    alike = closeness(space, centroids, np.array([c.leaning for c in clusters], np.float32))
    near = (alike.max(axis=1) >= space.weights.membership) & ~space.is_filler & ~space.is_verdict
    labels = np.where(near, alike.argmax(axis=1), -1)
    found = (_without_strays(space, np.flatnonzero(labels == at)) for at in np.unique(labels[near]))
    return [gathered(space, rows) for rows in found if len(rows)]


def _without_strays(space: Space, rows: Integers) -> Integers:
    """Its neighbours can draw a sentence to a cluster with which it has nothing in common."""
    vectors = space.all.vectors[rows]
    others = np.sqrt(space.writers[rows], dtype=np.float32) @ vectors - vectors
    cosines = (vectors * unit(others)).sum(axis=1)
    least = space.weights.stray + (1 - space.weights.stray) * space.model.unrelated
    return rows if len(rows) == 1 else rows[cosines >= least]


def _broadened(space: Space, clusters: list[Cluster]) -> list[Cluster]:
    """Where there are more points than a reader can take in, the closest become one."""
    weights = space.weights
    least = max(3, weights.least_share * len(space))
    while sum(len(cluster.members) >= least for cluster in clusters) > weights.crowd:
        centroids = np.stack([cluster.centroid for cluster in clusters])
        leanings = np.array([cluster.leaning for cluster in clusters], np.float32)
        alike = space.likeness(centroids, leanings, centroids, leanings)
        np.fill_diagonal(alike, -1)
        alike[np.outer(leanings, leanings) < -weights.other_side / 2] = -1
        if alike.max() < weights.crowded_linkage:
            break
        pair = divmod(int(alike.argmax()), len(alike))
        merged = gathered(space, np.concatenate([clusters[index].members for index in pair]))
        clusters = [merged, *(each for index, each in enumerate(clusters) if index not in pair)]
    return clusters


def _unpasted(space: Space, cluster: Cluster) -> list[Cluster]:
    """A much repeated text stands alone, unless the others plainly say the same."""
    rows, writers = cluster.members, space.writers[cluster.members]
    pasted = writers >= max(PASTED, PASTED_SHARE * writers.sum())
    rest = unit(space.all.vectors[rows[~pasted]].sum(axis=0))
    pasted &= space.cosines(space.all.vectors[rows], rest) < space.weights.plainly_the_same
    if pasted.all() or not pasted.any():
        return [cluster]
    return [gathered(space, part) for part in (rows[~pasted], *rows[pasted, None])]


def average_linkage(alike: Vectors, least: float) -> Integers:
    """Merge while two clusters' mean likeness reaches `least`. `alike` is used up.

    It follows chains of nearest neighbours. SciPy's takes longer to import than this to run.
    """
    np.fill_diagonal(alike, -np.inf)
    labels, sizes = np.arange(len(alike)), np.ones(len(alike), np.float32)
    closed = np.zeros(len(alike), np.float32)
    chain: list[int] = []
    while chain or not closed.all():
        chain = chain or [int(closed.argmax())]
        last = chain[-1]
        row = alike[last] + closed
        nearest = int(row.argmax())
        if row[nearest] < least:
            closed[chain.pop()] = -np.inf
        elif len(chain) > 1 and row[chain[-2]] >= row[nearest] - 1e-6:
            chain.pop()
            kept = chain.pop()
            total = sizes[kept] + sizes[last]
            merged = (sizes[kept] * alike[kept] + sizes[last] * alike[last]) / total
            alike[kept] = alike[:, kept] = merged
            sizes[kept], closed[last], labels[labels == last] = total, -np.inf, kept
        else:
            chain.append(nearest)
    return labels
