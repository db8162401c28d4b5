"""The words and word pairs that a summary of a given length is expected to hold."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from centrosum.arrays import Floats, Integers

Gram = str | tuple[str, str]

PAIR_WEIGHT = 2.5
_DISCOUNT = 0.9
_CONCENTRATION = 1.6
"""How much more often than its input a summary uses the common words."""
_MOST_REPEATS = 12


def _grams(stems: Sequence[str]) -> list[Gram]:
    return [*stems, *pairwise(stems)]


def expected_counts(
    sentences: Sequence[Sequence[str]], weights: Floats, length: int
) -> dict[Gram, float]:
    """Weighted frequencies, scaled to `length` words.

    What only one sentence says is discounted, since another writer is unlikely to say it too.
    """
    totals: dict[Gram, float] = {}
    largest: dict[Gram, float] = {}
    for stems, weight in zip(sentences, weights.tolist(), strict=True):
        for gram in _grams(stems):
            totals[gram] = totals.get(gram, 0) + weight
            if weight > largest.get(gram, 0):
                largest[gram] = weight
    words = float(weights @ [len(stems) for stems in sentences])
    scale = _CONCENTRATION * length / max(words, 1e-9)
    return {gram: scale * (totals[gram] - _DISCOUNT * largest[gram]) for gram in largest}


class Coverage:
    """How many of the expected words each candidate would add to those already used.

    If a word's count in a good summary is Poisson, its k-th use is matched with P(count >= k).
    """

    def __init__(self, candidates: Sequence[Sequence[str]], expected: dict[Gram, float]) -> None:
        columns: dict[Gram, int] = {}
        entries = [
            (row, columns.setdefault(gram, len(columns)), repeat)
            for row, stems in enumerate(candidates)
            for gram, count in Counter(_grams(stems)).items()
            if gram in expected
            for repeat in range(count)
        ]
        self._rows, self._columns, self._repeats = np.array(entries, np.int64).reshape(-1, 3).T
        self._size = len(candidates)
        rates = np.array([expected[gram] for gram in columns]).reshape(-1, 1)
        ratios = np.hstack([np.exp(-rates), rates / np.arange(1, _MOST_REPEATS)])
        at_least = (1 - ratios.cumprod(axis=1).cumsum(axis=1)).clip(0)
        pairs = np.array([isinstance(gram, tuple) for gram in columns], bool)
        self._values = at_least * np.where(pairs, PAIR_WEIGHT, 1)[:, None]

    def nothing_used(self) -> Integers:
        return np.zeros(len(self._values), np.int64)

    def gains(self, used: Integers) -> Floats:
        uses = np.minimum(used[self._columns] + self._repeats, _MOST_REPEATS - 1)
        return np.bincount(self._rows, self._values[self._columns, uses], self._size).astype(float)

    def after(self, used: Integers, row: int) -> Integers:
        return used + np.bincount(self._columns[self._rows == row], minlength=len(used))
