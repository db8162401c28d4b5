"""What kind of text a group is, and how much each of its sentences matters."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Floats, Vectors, unit
from centrosum.selection.problem import Problem
from centrosum.selection.stance import Stances, opposed, stances
from centrosum.text import english
from centrosum.text.opinion import is_opinion
from centrosum.text.parsed import Parsed, parse
from centrosum.text.spelling import typos
from centrosum.text.standing import speaks_of_itself
from centrosum.text.tokens import stem, words

# How much more, or less, such a sentence counts; chosen on the validation splits.
_PERSONAL = 0.4
_OPINION = 1.6
_ANNOUNCING = 4.0
_OPENING, _OPENING_SENTENCES = 7.0, 10.0
_CLOSING, _CLOSING_SENTENCES = 5.0, 12.0
_CENTRALITY_EXPONENT = 1.8
_BREVITY_EXPONENT = 0.6

_PROSE_SENTENCES = 6
_FLOW = 0.03
_DOUBT = 0.2
_MOST_LEFT_OUT = 0.22
_CHATTER_AGAINST_FLOW = 0.15


class Background(NamedTuple):
    """What a wider look at a large group found, for a survey of its shortlist."""

    stems: list[list[str]]
    weights: Floats
    prose: bool


class Survey:
    def __init__(self, problem: Problem, background: Background | None = None) -> None:
        self.problem = problem
        self._words = [words(text) for text in problem.texts]
        self.prose = background.prose if background else self._is_prose()
        """Running documents, as against reviews or answers, whose order means nothing."""
        self.prior: Floats = problem.counts * self._prior()
        self.centre = unit(self.prior @ problem.vectors)
        centrality = problem.closeness(problem.vectors, self.centre).clip(0.05)
        self.weights: Floats = self.prior * centrality**_CENTRALITY_EXPONENT
        self.background = background or Background(
            [[stem(word) for word in row] for row in self._words], self.weights, self.prose
        )

    @cached_property
    def parsed(self) -> list[Parsed]:
        return parse(self.problem.texts)

    @cached_property
    def typos(self) -> frozenset[str]:
        return frozenset() if self.prose else typos(self.problem.texts)

    @cached_property
    def stances(self) -> Stances:
        return self.stances_of(self.parsed, self.problem.vectors)

    def stances_of(self, sentences: Sequence[Parsed], vectors: Vectors) -> Stances:
        if self.prose:
            return Stances(np.zeros(len(vectors)), np.zeros(len(vectors), bool))
        return stances([sentence.tokens for sentence in sentences], vectors, self.problem.praise)

    def agreement(self, vectors: Vectors, sides: Stances, inputs: Stances | None = None) -> Vectors:
        """How far each of `vectors` says what each input sentence does; 0 where they disagree.

        Half of it leaves out what the whole group shares, such as the name of the product.
        """
        problem = self.problem
        closeness = problem.closeness(vectors, problem.vectors)
        shared = (problem.counts @ problem.vectors / (problem.counts.sum() + 5)).astype(np.float32)
        particular = unit(vectors - shared) @ unit(problem.vectors - shared).T
        agreement = np.maximum((closeness + particular) / 2, closeness - _MOST_LEFT_OUT)
        return np.where(opposed(sides, inputs or self.stances, closeness), np.float32(0), agreement)

    def _is_prose(self) -> bool:
        """Long documents whose sentences follow on from each other, and seldom pass judgement."""
        documents, vectors = self.problem.documents, self.problem.vectors
        if np.median(np.bincount(documents)[documents]) < _PROSE_SENTENCES:
            return False
        centred = unit(vectors - vectors.mean(axis=0))
        # Centring alone leaves any two of n vectors at a cosine of -1 / (n - 1).
        flow = (centred[1:] * centred[:-1]).sum(axis=1).mean() + 1 / (len(vectors) - 1)
        chatter = np.mean(
            [
                (_is_personal(row) or any(map(is_opinion, row))) - 2 * _reports_speech(row)
                for row in self._words
            ]
        )
        # Few sentences measure flow roughly, and a short text is more often an article than a list.
        doubt = _DOUBT / np.sqrt(len(vectors))
        return bool(flow + doubt - _CHATTER_AGAINST_FLOW * chatter > _FLOW)

    def _prior(self) -> Floats:
        if self.prose:
            # What a document repeats word for word is more often boilerplate than its point.
            prior = _position_prior(self.problem) / self.problem.counts.clip(2) * 2
            prior *= [_ANNOUNCING if speaks_of_itself(row) else 1 for row in self._words]
        else:
            prior = np.array([max(len(row), 6) for row in self._words], float) ** -_BREVITY_EXPONENT
            prior *= [_PERSONAL if _is_personal(row) else 1 for row in self._words]
            prior *= [_OPINION if any(map(is_opinion, row)) else 1 for row in self._words]
        return np.asarray(prior)


def _is_personal(tokens: list[str]) -> bool:
    return not english.FIRST_SINGULAR.isdisjoint(tokens)


def _reports_speech(tokens: list[str]) -> bool:
    return not _is_personal(tokens) and not {"said", "says", "according"}.isdisjoint(tokens)


def _position_prior(problem: Problem) -> Floats:
    """A document says what it is about as it opens, and a long one again as it closes."""
    last = np.zeros(problem.documents.max() + 1)
    np.maximum.at(last, problem.documents, problem.positions)
    size = last[problem.documents] + 1
    opening = np.exp(-problem.positions / np.minimum(_OPENING_SENTENCES, size / 6))
    is_long = np.clip(size / 50 - 1, 0, 1)
    closing = is_long * np.exp((problem.positions + 1 - size) / _CLOSING_SENTENCES)
    return np.asarray(1 + _OPENING * opening + _CLOSING * closing)
