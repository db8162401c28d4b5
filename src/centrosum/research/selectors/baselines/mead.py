"""MEAD (Radev et al.): centroid words plus position, with length and redundancy filters."""

import math
from collections import Counter
from collections.abc import Mapping

import numpy as np

from centrosum.arrays import Floats, best_first
from centrosum.research.selectors.baselines.brown_tables import inverse_document_frequencies
from centrosum.selection.problem import Problem
from centrosum.text.tokens import words

LEAST_WORDS = 9
REDUNDANT_COSINE = 0.7
_UNKNOWN_IDF = 0.1
_CENTROID_THRESHOLD = 3
_CENTROID_WORDS_PER_DOCUMENT = 8


def select(problem: Problem) -> list[int]:
    idf = inverse_document_frequencies()
    scores = sentence_scores(problem, idf)
    ranking = best_first(scores).tolist()
    chosen: dict[int, dict[str, float]] = {}
    used = 0
    for row in ranking:
        length = int(problem.lengths[row])
        if scores[row] > 0 and problem.budget.allows(used + length, len(chosen) + 1):
            vector = _unit_tf_idf(problem.texts[row], idf)
            if all(_dot(vector, other) < REDUNDANT_COSINE for other in chosen.values()):
                chosen[row] = vector
                used += length
    if chosen and problem.budget.sentences is None:
        return list(chosen)
    # An exact number of sentences, or an empty summary, overrides both filters.
    rejected = (row for row in ranking if row not in chosen)
    return problem.budget.fill([*chosen, *rejected], problem.lengths)


def sentence_scores(problem: Problem, idf: Mapping[str, float]) -> Floats:
    sentences = [words(text) for text in problem.texts]
    frequencies: Counter[str] = Counter()
    for sentence, count in zip(sentences, problem.counts.tolist(), strict=True):
        for word in sentence:
            frequencies[word] += count
    documents = len(np.unique(problem.documents))
    values = {
        word: count / documents * idf.get(word, _UNKNOWN_IDF) for word, count in frequencies.items()
    }
    ranked = sorted(values, key=lambda word: -values[word])
    above = sum(value > _CENTROID_THRESHOLD for value in values.values())
    centroid = set(ranked[: max(above, _CENTROID_WORDS_PER_DOCUMENT * documents)])

    sums = np.array([sum(values[w] for w in sentence if w in centroid) for sentence in sentences])
    scores = sums / (sums.max() or 1) + 1 / np.sqrt(problem.positions + 1)
    return np.where(problem.lengths >= LEAST_WORDS, scores, 0.0)


def _unit_tf_idf(text: str, idf: Mapping[str, float]) -> dict[str, float]:
    weights = {word: n * idf.get(word, _UNKNOWN_IDF) for word, n in Counter(words(text)).items()}
    norm = math.hypot(*weights.values()) or 1
    return {word: weight / norm for word, weight in weights.items()}


def _dot(first: dict[str, float], second: dict[str, float]) -> float:
    return sum(weight * second.get(word, 0) for word, weight in first.items())
