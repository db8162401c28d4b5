"""Where a group's sentences lie, so that those which make one point are close together."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from centrosum.arrays import Flags, Integers, Vectors, unit
from centrosum.cores import product
from centrosum.text.sentences import Sentences
from centrosum.text.tokens import content_stems
from centrosum.themes.traits import FILLER, VERDICT, TraitModel, Traits
from centrosum.themes.weights import Weights

ANCHORS = 6000
"""Clusters are found among so many sentences at most, and all others placed by them."""
_WORDS = 400
_AT_ONCE = 1024
_NEIGHBOURS_PER = 1500


@dataclass(frozen=True)
class Placed:
    """Texts in a group's space."""

    texts: Sequence[str]
    vectors: Vectors
    """The encoder's."""
    traits: Traits
    own: Vectors
    """Without what the whole group shares, such as its product's name, and with its rare words."""
    places: Vectors
    """`own`, drawn towards its neighbours."""

    def __add__(self, other: "Placed") -> "Placed":
        arrays = zip(
            (self.vectors, self.own, self.places),
            (other.vectors, other.own, other.places),
            strict=True,
        )
        vectors, own, places = map(np.concatenate, arrays)
        traits = Traits.joined([self.traits, other.traits])
        return Placed([*self.texts, *other.texts], vectors, traits, own, places)

    def take(self, rows: Integers) -> "Placed":
        texts = [self.texts[row] for row in rows.tolist()]
        return Placed(
            texts, self.vectors[rows], self.traits.take(rows), self.own[rows], self.places[rows]
        )


class Space:
    """Distinct sentences in an order that depends on their text alone, so rows' order cannot."""

    def __init__(
        self,
        sentences: Sentences,
        encode: Callable[[Sequence[str]], Vectors],
        model: TraitModel,
        weights: Weights,
    ) -> None:
        self.sentences, self.model, self.weights, self._encode = sentences, model, weights, encode
        texts, self.writers = sentences.texts, sentences.writers
        vectors = encode(texts)
        traits = model.read(texts, vectors)
        self.stems = [frozenset(content_stems(text)) for text in texts]
        self.is_filler: Flags = traits.kind[:, FILLER] > weights.filler
        self.is_filler |= [text.isdecimal() for text in texts]
        self.is_verdict: Flags = (traits.kind[:, VERDICT] > weights.verdict) & ~self.is_filler
        self.anchors: Integers = np.flatnonzero(~self.is_filler & ~self.is_verdict)[:ANCHORS]
        size = len(self.anchors)

        self.uses = Counter(root for row in self.anchors for root in self.stems[row])
        common = sorted(self.uses, key=lambda root: (-self.uses[root], root))[:_WORDS]
        self._columns = {root: at for at, root in enumerate(common) if self.uses[root] > 1}
        parts = self._parts(vectors, self.stems)
        self._centring = weights.centring * size**2 / (size**2 + weights.few**2)
        self._means = [self._centring * p[self.anchors].sum(axis=0) / max(size, 1) for p in parts]
        own = self._centred(parts)

        most = weights.most_neighbours * max(1, size / _NEIGHBOURS_PER)
        self._neighbours = int(min(most, weights.neighbour_share * size))
        self._anchors, self._leanings = own[self.anchors], traits.leaning[self.anchors]
        around, shares = self._around(own, traits.leaning)
        self._once = _mixed(self._anchors, around[self.anchors], shares[self.anchors])
        self.smooth = _mixed(self._once, around, shares)
        """Each sentence's neighbourhood, which is what clusters are made of."""
        self.all = Placed(texts, vectors, traits, own, self._drawn(own, self.smooth, shares))

    def __len__(self) -> int:
        return len(self.writers)

    def place(self, texts: Sequence[str]) -> Placed:
        """Put other texts, such as statements, where they would lie if the group held them."""
        vectors = self._encode(texts)
        traits = self.model.read(texts, vectors)
        own = self._centred(self._parts(vectors, [frozenset(content_stems(t)) for t in texts]))
        around, shares = self._around(own, traits.leaning)
        places = self._drawn(own, _mixed(self._once, around, shares), shares)
        return Placed(texts, vectors, traits, own, places)

    def likeness(
        self, left: Vectors, left_leanings: Vectors, right: Vectors, right_leanings: Vectors
    ) -> Vectors:
        """Cosines, less a cost for praise against complaint, which encoders put side by side."""
        against = np.outer(self.weights.opposition * left_leanings, right_leanings)
        np.minimum(against, 0, out=against)
        against += product(left, right)
        return np.asarray(against, np.float32)

    def cosines(self, left: Vectors, right: Vectors) -> Vectors:
        """Of the encoder's vectors, rescaled so that unrelated sentences are at 0."""
        unrelated = self.model.unrelated
        return np.asarray((left @ right.T - unrelated) / (1 - unrelated), np.float32)

    def _parts(self, vectors: Vectors, stems: Sequence[frozenset[str]]) -> list[Vectors]:
        turn = self.weights.turn
        wording = np.zeros((len(stems), len(self._columns)), np.float32)
        for row, roots in enumerate(stems):
            wording[row, [self._columns[root] for root in roots if root in self._columns]] = 1
        rarity = np.log((1 + len(self.anchors)) / np.array([self.uses[r] for r in self._columns]))
        return [
            unit(turn * self.model.points(vectors) + (1 - turn) * vectors),
            unit(wording * rarity),
        ]

    def _centred(self, parts: list[Vectors]) -> Vectors:
        meaning, wording = (part - mean for part, mean in zip(parts, self._means, strict=True))
        return unit(np.hstack([unit(meaning), self._centring * self.weights.wording * wording]))

    def _around(self, own: Vectors, leanings: Vectors) -> tuple[Integers, Vectors]:
        """The nearest anchors, among which an anchor finds itself, and how alike each is."""
        count = min(self._neighbours + 1, len(self.anchors))
        around, shares = (
            np.zeros((len(own), count), np.int64),
            np.zeros((len(own), count), np.float32),
        )
        for start in range(0, len(own) if count else 0, _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            alike = self.likeness(own[part], leanings[part], self._anchors, self._leanings)
            around[part] = np.argpartition(alike, -count, axis=1)[:, -count:]
            shares[part] = np.take_along_axis(alike, around[part], axis=1).clip(0)
        return around, shares

    def _drawn(self, own: Vectors, smooth: Vectors, shares: Vectors) -> Vectors:
        """A text that is like none of its neighbours stays where it is."""
        pull = self.weights.smoothing * (2 * shares.max(axis=1, initial=0)).clip(0, 1)[:, None] ** 2
        return unit((1 - pull) * own + pull * smooth)


def _mixed(vectors: Vectors, around: Integers, shares: Vectors) -> Vectors:
    mixed = np.zeros((len(around), vectors.shape[1]), np.float32)
    for column in range(around.shape[1]):
        mixed += vectors[around[:, column]] * shares[:, column, None]
    return unit(mixed)
