"""Choose the sentences that cover most of what the input keeps saying."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centrosum.arrays import Floats, Integers, Vectors, best_first
from centrosum.selection.content import Coverage, expected_counts
from centrosum.selection.problem import Budget, Problem
from centrosum.selection.stance import opposed
from centrosum.selection.survey import Survey
from centrosum.selection.themes import NEAR, NO_THEME, major_themes
from centrosum.text import standing
from centrosum.text.parsed import Parsed
from centrosum.text.tokens import stem, words

# Gains and costs are in expected matches with a good summary's words and word pairs. They were
# chosen on the three validation splits together.
_WORD_COST = 0.14
_WORD_COST_BY_THEME = 0.3
_WRITTEN_SENTENCE_COST = 0.3
_CENTRAL_WORD_GAIN = 0.15
_WELL_PLACED_WORD_GAIN = 0.08
_REACH_GAIN = 0.15
_REACH_GAIN_BY_THEME = 1.5
_FLAW_COST = 0.13
_STRICT_FLAW_COST = 0.35
_FRAGMENT_COST = 8.0
_TANGLE_COST = 2.0
_DANGLING_COST = 1000.0
_NOVELTY_GAINS = (0.1, 0.4, 0.8, 1.6, 3.0)

_MOSTLY_WRITTEN = 0.58
_SAME_MEANING = 0.83
_SAME_MEANING_WRITTEN = 0.89
"""Short sentences with one subject are close even where they say different things of it."""
_SAME_WORDS = 0.75
_NEUTRAL_VOICE = 0.7
_SPEAKS_FOR_THEME = 0.35
_WORDS_PER_SENTENCE = 16
_LENGTH_EXPONENTS = (0.5, 1.0)
_OPENINGS = 6
_LONG_SUMMARY = 200


class Candidate(NamedTuple):
    parsed: Parsed
    vector: Vectors
    source: int
    bonus: float = 0.0
    novelty: float = 0.0
    """0 for a sentence of the input, and from 1 up for one that the decoder made."""


def select(problem: Problem) -> list[int]:
    survey = Survey(problem)
    return choose(survey, sources(survey))


def sources(survey: Survey) -> list[Candidate]:
    return list(map(Candidate, survey.parsed, survey.problem.vectors, range(len(survey.parsed))))


def target_words(budget: Budget) -> int:
    return budget.words or _WORDS_PER_SENTENCE * (budget.sentences or 5)


def promise(survey: Survey) -> Floats:
    """A quick score of each input sentence on its own, for shortlisting."""
    stems, weights, _ = survey.background
    expected = expected_counts(stems, weights, target_words(survey.problem.budget))
    coverage = Coverage(stems, expected)
    sizes = np.array([len(row) for row in stems])
    share = weights / survey.problem.counts
    gains = coverage.gains(coverage.nothing_used()) / (sizes + 4)
    return np.asarray(gains * (share / share.mean()) ** 0.25)


def choose(survey: Survey, candidates: Sequence[Candidate]) -> list[int]:
    """The best choice under the mildest preference that lets the decoder write most of it.

    A document keeps more of its own sentences, since they were written with care.
    """
    chooser = _Chooser(survey, candidates)
    novelty = np.array([candidate.novelty for candidate in candidates])
    for preference in _NOVELTY_GAINS:
        chosen = chooser.best(preference * novelty)
        if (
            survey.prose
            or not novelty.any()
            or (novelty[chosen] > 0).sum() >= _MOSTLY_WRITTEN * len(chosen)
        ):
            break
    return chosen


class _Chooser:
    def __init__(self, survey: Survey, candidates: Sequence[Candidate]) -> None:
        self.problem = problem = survey.problem
        self.target = target_words(problem.budget)
        parsed = [candidate.parsed for candidate in candidates]
        stems = [[stem(word) for word in words(sentence.text)] for sentence in parsed]
        self.sizes = np.array([max(len(row), 1) for row in stems])
        self.lengths = np.array([len(sentence.text.split()) for sentence in parsed])
        self.sources = np.array([candidate.source for candidate in candidates])
        self.vectors = np.stack([candidate.vector for candidate in candidates])
        self.stances = survey.stances_of(parsed, self.vectors)
        self.gists = [standing.gist(sentence.text) for sentence in parsed]
        background = survey.background
        expected = expected_counts(background.stems, background.weights, self.target)
        self.coverage = Coverage(stems, expected)
        self._repeats: dict[int, NDArray[np.bool_]] = {}

        # Without a ceiling on words, reviews get a sentence a theme: the best to speak for it.
        by_theme = bool(problem.budget.sentences) and not survey.prose
        written = not survey.prose and any(candidate.novelty for candidate in candidates)
        self.same_meaning = _SAME_MEANING_WRITTEN if written and not by_theme else _SAME_MEANING
        blemishes = _blemishes(survey, parsed, survey.prose or by_theme or written)
        if written:
            # With the decoder's sentences to choose from, a fragment is a last resort.
            blemishes += _FRAGMENT_COST * np.array([not standing.is_whole(row) for row in parsed])
            blemishes += _TANGLE_COST * np.array([not standing.is_plain(row) for row in parsed])
        self.merits = self.sizes * self._gains_per_word(survey, by_theme) - blemishes
        self.merits += [row.bonus - _WRITTEN_SENTENCE_COST * written for row in candidates]

        agreement = survey.agreement(self.vectors, self.stances)
        self.reach = ((agreement - 0.2) / 0.4).clip(0, 1)
        gain = self.target * (_REACH_GAIN_BY_THEME if by_theme else _REACH_GAIN)
        self.audience = (gain * survey.weights / survey.weights.sum()).astype(np.float32)
        self.themes = np.full(len(parsed), NO_THEME)
        if by_theme:
            voice = np.where(self.stances.judges, 1, _NEUTRAL_VOICE) / (1 + blemishes)
            self.reach *= voice[:, None].astype(np.float32)
            themes = major_themes(survey, problem.budget.sentences or 0)
            self.themes = _themes_spoken_for(agreement, self.sources, themes, problem.counts)
            self.themes[blemishes >= _DANGLING_COST] = NO_THEME

    def _gains_per_word(self, survey: Survey, by_theme: bool) -> Floats:
        gains = _CENTRAL_WORD_GAIN * self.problem.closeness(self.vectors, survey.centre)
        if survey.prose:
            share = survey.weights / self.problem.counts
            gains = gains + _WELL_PLACED_WORD_GAIN * np.log(share / share.mean())[self.sources]
        return np.asarray(gains - (_WORD_COST_BY_THEME if by_theme else _WORD_COST), float)

    def best(self, bonuses: Floats) -> list[int]:
        """The best of several greedy runs, which start differently and weigh length differently."""
        if self.target > _LONG_SUMMARY:
            return self._run(bonuses, 1.0, 0)[1]
        starts = product(_LENGTH_EXPONENTS, range(_OPENINGS))
        return max((self._run(bonuses, *start) for start in starts), key=lambda run: run[0])[1]

    def _run(self, bonuses: Floats, power: float, skip: int) -> tuple[float, list[int]]:
        """Each major theme gets a sentence before any theme gets a second."""
        budget = self.problem.budget
        chosen: list[int] = []
        total = 0.0
        used = self.coverage.nothing_used()
        reached = np.zeros(len(self.audience), np.float32)
        allowed = np.ones(len(self.sizes), bool)
        unsaid = self.themes != NO_THEME
        room = budget.words or np.inf
        while len(chosen) < (budget.sentences or np.inf):
            allowed &= self.lengths <= room
            rows = np.flatnonzero(allowed & unsaid if (allowed & unsaid).any() else allowed)
            if not len(rows):
                break
            gains = (self.coverage.gains(used) + self.merits + bonuses)[rows]
            gains += np.maximum(self.reach[rows] - reached, 0) @ self.audience
            scores = np.where(gains > 0, gains / self.sizes[rows] ** power, gains)
            best = best_first(scores)[0 if chosen else min(skip, len(rows) - 1)]
            pick = int(rows[best])
            if chosen and budget.words and gains[best] <= 0:
                break
            chosen.append(pick)
            total += gains[best]
            room -= self.lengths[pick]
            used = self.coverage.after(used, pick)
            reached = np.maximum(reached, self.reach[pick])
            allowed &= ~self._repeats_of(pick)
            unsaid &= self.themes != self.themes[pick]
        return total, chosen

    def _repeats_of(self, pick: int) -> NDArray[np.bool_]:
        if pick not in self._repeats:
            said = self.gists[pick]
            shared = [_overlap(said, gist) for gist in self.gists]
            closeness = self.problem.closeness(self.vectors[[pick]], self.vectors)
            other_side = opposed(self.stances.take([pick]), self.stances, closeness)[0]
            alike = (closeness[0] > self.same_meaning) | (np.array(shared) > _SAME_WORDS)
            self._repeats[pick] = (alike & ~other_side) | (self.sources == self.sources[pick])
        return self._repeats[pick]


def _blemishes(survey: Survey, sentences: list[Parsed], strict: bool) -> Floats:
    """Fragments are half of what reviewers write, so picking from reviews is not `strict`."""
    if not survey.problem.english:
        return np.zeros(len(sentences))
    reviews = not survey.prose
    flaw_cost = _STRICT_FLAW_COST if strict else _FLAW_COST
    return np.array(
        [
            standing.blemishes(sentence, survey.prose, survey.typos, flaw_cost)
            + _DANGLING_COST * standing.is_dangling(sentence.tokens, sentence.tags, reviews)
            for sentence in sentences
        ]
    )


def _overlap(said: frozenset[str], gist: frozenset[str]) -> float:
    """How far one gist lies within the other. One word alone does not use up its topic."""
    return 1.0 if gist <= said else len(said & gist) / max(2, min(len(said), len(gist)))


def _themes_spoken_for(
    agreement: Vectors, sources: Integers, themes: Integers, counts: Integers
) -> Integers:
    """For each candidate, its source's theme, if enough of that theme stands behind it."""
    own = themes[sources]
    members = (themes == own[:, None]) * counts
    behind = (members * (agreement >= NEAR)).sum(axis=1) / members.sum(axis=1)
    return np.where(behind >= _SPEAKS_FOR_THEME, own, NO_THEME)
