"""Which sentences disagree. Encoders put "it is fast" and "it is slow" side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centrosum.arrays import Floats, Vectors, unit
from centrosum.text.english import is_negation
from centrosum.text.opinion import polarity

_PRAISE_AND_COMPLAINT = (
    ("It is excellent.", "It is terrible."),
    ("I love it.", "I hate it."),
    ("It works perfectly.", "It stopped working."),
    ("It is easy to use.", "It is hard to use."),
    ("It lasts a long time.", "It does not last long."),
    ("It is well made.", "It is poorly made and broke."),
    ("They were friendly and helpful.", "They were rude and unhelpful."),
    ("It is fast.", "It is far too slow."),
    ("It is good value.", "It is a waste of money."),
    ("It was clean and comfortable.", "It was dirty and uncomfortable."),
    ("I am very happy.", "I am very disappointed."),
    ("I recommend it.", "Do not buy it."),
)
_PER_OPINION_WORD = 0.15
_NEUTRAL_WITHIN = 0.07
_SAME_CLAIM = 0.7


class Stances(NamedTuple):
    leanings: Floats
    """Above 0 for praise, below for complaint."""
    negated: NDArray[np.bool_]

    @property
    def judges(self) -> NDArray[np.bool_]:
        return np.abs(self.leanings) > _NEUTRAL_WITHIN

    def plain(self) -> "Stances":
        """With slight leanings taken as none."""
        return Stances(self.leanings * self.judges, self.negated)

    def take(self, rows: Sequence[int]) -> "Stances":
        return Stances(self.leanings[rows], self.negated[rows])


def praise_direction(encode: Callable[[Sequence[str]], Vectors]) -> Vectors:
    vectors = encode([text for pair in _PRAISE_AND_COMPLAINT for text in pair])
    return unit((vectors[::2] - vectors[1::2]).mean(axis=0))


def stances(tokens: Sequence[Sequence[str]], vectors: Vectors, praise: Vectors | None) -> Stances:
    scores = _PER_OPINION_WORD * np.clip([polarity(row) for row in tokens], -2, 2)
    if praise is not None:
        scores = scores + vectors @ praise
    negated = np.array([any(map(is_negation, row)) for row in tokens], bool)
    return Stances(scores, negated)


def opposed(left: Stances, right: Stances, closeness: Vectors) -> NDArray[np.bool_]:
    """Praise against complaint, or nearly the same words with and without a negation."""
    lean_apart = np.outer(left.leanings, right.leanings) < 0
    lean_apart &= np.abs(left.leanings[:, None] - right.leanings) > _NEUTRAL_WITHIN
    denied = (left.negated[:, None] != right.negated) & (closeness > _SAME_CLAIM)
    return np.asarray(lean_apart | (denied & ~np.outer(left.judges, right.judges)))
