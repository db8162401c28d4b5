"""Clusters of units that make one point, or are on one subject. Nothing here is random."""

import math
from dataclasses import dataclass

import numpy as np

from centrosum.arrays import Flags, Integers, Vectors, best_first, unit
from centrosum.system.cores import product
from centrosum.themes.linkage import average_linkage
from centrosum.themes.set_phrases import find_own_names, find_set_phrases
from centrosum.themes.units import Units
from centrosum.themes.verdicts import judge_the_whole, name_of_the_whole

ANCHORS = 5000
"""Clusters are found among so many units at most, and the others join them."""
TAKES_A_SIDE = 0.2
_SEED_SHARE = 0.002
_ROUNDS = 2
_CENTRAL = 12


@dataclass(frozen=True, eq=False)
class Cluster:
    members: Integers
    """Rows of the units, the nearest to their middle first."""
    is_verdict: bool = False

    def core(self, share: float, most: int) -> Integers:
        """An even sample of the nearest `share` of its members, or of `most` if that is more."""
        size = min(max(math.ceil(share * len(self.members)), most), len(self.members))
        places = np.linspace(0, size - 1, min(most, size))
        return np.asarray(self.members[places.round().astype(int)])


@dataclass(frozen=True)
class Clusters:
    points: list[Cluster]
    subjects: list[Cluster]
    verdicts: list[Cluster]
    """One for each side that has any."""


def find_clusters(units: Units) -> Clusters:
    weights, is_set = units.weights, find_set_phrases(units)
    scale = units.tightness
    names = units.place(find_own_names(units))

    vectors = _without(units.theme_vectors, names.theme_vectors)
    space = _Space(units, vectors, units.is_point, weights.centring, weights.opposition)
    points = space.clusters(scale * weights.linkage, scale * weights.membership)
    is_general, whole = np.zeros(len(units), bool), name_of_the_whole(units)
    for cluster in points:
        is_general[cluster.members] = judge_the_whole(units, cluster.members[:_CENTRAL], whole)
    is_specific = units.is_point & ~is_set & ~is_general
    kept = (cluster.members[is_specific[cluster.members]] for cluster in points)

    vectors = _without(units.subject_vectors, names.subject_vectors)
    space = _Space(units, vectors, is_specific, weights.subject_centring, 0)
    limits = scale * weights.subject_linkage, scale * weights.subject_membership
    # A clause may hang on the rest of its sentence: "With a tighter lid, it would be perfect."
    are_verdicts = ((units.is_verdict & units.is_whole) | is_general) & ~is_set
    sides = (are_verdicts & (side * units.leanings > TAKES_A_SIDE) for side in (1, -1))
    return Clusters(
        [Cluster(rows) for rows in kept if len(rows)],
        space.clusters(*limits, scale**0.5 * weights.same_subject),
        [gathered(units, np.flatnonzero(side), is_verdict=True) for side in sides if side.any()],
    )


def _without(vectors: Vectors, names: Vectors) -> Vectors:
    """Less what each has of these names, since naming the same brand is not making one point."""
    if not len(names):
        return vectors
    # What a name shares with the whole group stays, or its product's kind would go with it.
    axes = np.linalg.qr((names - vectors.mean(axis=0)).T)[0]
    return unit(vectors - ((vectors - vectors.mean(axis=0)) @ axes) @ axes.T)


def centroid(vectors: Vectors, rows: Integers) -> Vectors:
    """A text counts once, however many have pasted it."""
    return unit(vectors[rows].sum(axis=0))


def gathered(units: Units, rows: Integers, is_verdict: bool = False) -> Cluster:
    vectors = units.theme_vectors
    return Cluster(rows[best_first(vectors[rows] @ centroid(vectors, rows))], is_verdict)


class _Space:
    """The usable units' vectors, less much of what they all share, such as their product."""

    def __init__(
        self, units: Units, vectors: Vectors, usable: Flags, centring: float, opposition: float
    ) -> None:
        self._rows, self._opposition = np.flatnonzero(usable), opposition
        size, own = len(self._rows), vectors[self._rows]
        # What a few units share is more likely to be their point.
        centring *= size**2 / (size**2 + units.weights.few**2)
        if not units.reader.has_point_vectors:
            centring = max(centring, units.reader.space.unrelated)
        self._vectors = unit(own - centring * own.sum(axis=0) / max(size, 1))
        self._leanings, self._writers = units.leanings[self._rows], units.writers[self._rows]

    def clusters(self, linkage: float, membership: float, same: float = math.inf) -> list[Cluster]:
        """Centroids that are as alike as `same` are merged."""
        if not len(self._rows):
            return []
        anchors = self._vectors[:ANCHORS], self._leanings[:ANCHORS]
        labels = average_linkage(self._likeness(*anchors, *anchors), linkage)
        sizes = np.bincount(labels, self._writers[:ANCHORS])
        labels[sizes[labels] < max(2, _SEED_SHARE * len(labels))] = -1
        for _ in range(_ROUNDS):
            if labels.max() < 0:
                return []
            middles = self._middles(labels)
            merged = average_linkage(self._likeness(*middles, *middles), same)
            middles = self._middles(np.where(labels < 0, -1, merged[_numbered(labels)]))
            alike = self._likeness(self._vectors, self._leanings, *middles)
            labels = np.where(alike.max(axis=1) >= membership, alike.argmax(axis=1), -1)
        found = (np.flatnonzero(labels == label) for label in range(alike.shape[1]))
        return [
            Cluster(self._rows[rows[best_first(alike[rows, label])]])
            for label, rows in enumerate(found)
            if len(rows)
        ]

    def _middles(self, labels: Integers) -> tuple[Vectors, Vectors]:
        """Each cluster's centroid and mean leaning."""
        rows, numbers = np.flatnonzero(labels >= 0), _numbered(labels)
        voices = np.zeros((numbers.max() + 1, len(self._rows)), np.float32)
        voices[numbers[rows], rows] = 1
        return unit(voices @ self._vectors), voices @ self._leanings / voices.sum(axis=1)

    def _likeness(
        self, left: Vectors, left_leanings: Vectors, right: Vectors, right_leanings: Vectors
    ) -> Vectors:
        """Cosines, less a cost for praise against complaint, which encoders put side by side."""
        alike = product(left, right)
        for start in range(0, len(left) if self._opposition else 0, 512):
            rows = slice(start, start + 512)
            alike[rows] += np.outer(self._opposition * left_leanings[rows], right_leanings).clip(
                max=0
            )
        return alike


def _numbered(labels: Integers) -> Integers:
    """From 0 without gaps, among those that are not -1."""
    return np.searchsorted(np.unique(labels[labels >= 0]), labels)
