"""Choose the sentences that cover most of what the input keeps saying."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Flags, Floats, Vectors, best_first
from centrosum.briefs.content import Coverage, expected_counts
from centrosum.budget import Budget
from centrosum.text.tokens import content_stems, stem, words

_WORDS_PER_SENTENCE = 16
_LENGTH_EXPONENTS = (0.5, 1.0)
_OPENINGS = 6
_LONG_SUMMARY = 200


class Field(NamedTuple):
    """The candidates. Gains are in expected matches with a good summary's words and word pairs."""

    texts: Sequence[str]
    merits: Floats
    """What each gains or costs, whatever else is chosen."""
    reach: Vectors
    """How far each speaks for each of an audience, times that listener's gain."""
    repeats: Callable[[int], Flags]
    """Which of them would say again what this one says."""
    echo_cost: float = 0.0
    """For each content word that the summary has used already."""
    most_echo: float = 1.0
    """The greatest share of such words that a sentence may have."""


def target_words(budget: Budget) -> int:
    return budget.words or _WORDS_PER_SENTENCE * (budget.sentences or 5)


def stems_of(texts: Sequence[str]) -> list[list[str]]:
    return [[stem(word) for word in words(text)] for text in texts]


def promise(texts: Sequence[str], weights: Floats, budget: Budget) -> Floats:
    """A quick score of each input sentence on its own, for shortlisting."""
    stems = stems_of(texts)
    coverage = Coverage(stems, expected_counts(stems, weights, target_words(budget)))
    gains = coverage.gains(coverage.nothing_used()) / (np.array([len(row) for row in stems]) + 4)
    return np.asarray(gains * (weights / weights.mean()) ** 0.25)


def choose(field: Field, inputs: Sequence[str], weights: Floats, budget: Budget) -> list[int]:
    """The best of several greedy runs, which start differently and weigh length differently."""
    stems, target = stems_of(field.texts), target_words(budget)
    coverage = Coverage(stems, expected_counts(stems_of(inputs), weights, target))
    sizes = np.array([max(len(row), 1) for row in stems])
    lengths = np.array([len(text.split()) for text in field.texts])
    repeats = cache(field.repeats)
    gists = [frozenset(content_stems(text)) for text in field.texts]

    def run(power: float, skip: int) -> tuple[float, list[int]]:
        chosen: list[int] = []
        total, room = 0.0, budget.words or np.inf
        used, reached = coverage.nothing_used(), np.zeros(field.reach.shape[1], np.float32)
        allowed, said = lengths <= room, frozenset[str]()
        while len(chosen) < (budget.sentences or np.inf) and allowed.any():
            rows = np.flatnonzero(allowed)
            gains = (coverage.gains(used) + field.merits)[rows]
            gains += np.maximum(field.reach[rows] - reached, 0).sum(axis=1)
            if field.echo_cost:
                gains -= [field.echo_cost * len(said & gists[row]) for row in rows.tolist()]
            scores = np.where(gains > 0, gains / sizes[rows] ** power, gains)
            best = best_first(scores)[0 if chosen else min(skip, len(rows) - 1)]
            if chosen and budget.words and gains[best] <= 0:
                break
            chosen.append(pick := int(rows[best]))
            total, room = total + gains[best], room - lengths[pick]
            used, reached = coverage.after(used, pick), np.maximum(reached, field.reach[pick])
            allowed &= ~repeats(pick) & (lengths <= room)
            allowed[pick], said = False, said | gists[pick]
            allowed &= [len(said & gist) <= field.most_echo * len(gist) for gist in gists]
        return total, chosen

    starts = product(_LENGTH_EXPONENTS, range(_OPENINGS)) if target <= _LONG_SUMMARY else [(1.0, 0)]
    return max((run(*start) for start in starts), key=lambda found: found[0])[1]
