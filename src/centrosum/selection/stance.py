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
    sides: Floats
    """1 for praise, -1 for complaint, 0 for neither."""
    negated: NDArray[np.bool_]

    def take(self, rows: Sequence[int]) -> "Stances":
        return Stances(self.sides[rows], self.negated[rows])


def praise_direction(encode: Callable[[Sequence[str]], Vectors]) -> Vectors:
    vectors = encode([text for pair in _PRAISE_AND_COMPLAINT for text in pair])
    return unit((vectors[::2] - vectors[1::2]).mean(axis=0))


def stances(tokens: Sequence[Sequence[str]], vectors: Vectors, praise: Vectors | None) -> Stances:
    scores = _PER_OPINION_WORD * np.clip([polarity(row) for row in tokens], -2, 2)
    if praise is not None:
        scores = scores + vectors @ praise
    negated = np.array([any(map(is_negation, row)) for row in tokens], bool)
    return Stances(np.sign(scores) * (np.abs(scores) > _NEUTRAL_WITHIN), negated)


def opposed(left: Stances, right: Stances, closeness: Vectors) -> NDArray[np.bool_]:
    """Praise against complaint, or nearly the same words with and without a negation."""
    agreement = np.outer(left.sides, right.sides)
    denied = (left.negated[:, None] != right.negated) & (closeness > _SAME_CLAIM)
    return np.asarray((agreement < 0) | (denied & (agreement == 0)))
