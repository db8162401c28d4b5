"""Choose the sentences that cover most of what the input keeps saying."""

from collections.abc import Sequence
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

WORD_PRICE = 0.08
CENTRAL = 0.15
PRIOR = 0.08
REACH = 0.2
SAME_MEANING = 0.85
SAME_WORDS = 0.75
DANGLING_COST = 1000.0
_WORDS_PER_SENTENCE = 16
_LENGTH_EXPONENTS = (0.5, 1.0)
_OPENINGS = 6
_LONG_SUMMARY = 200
_SPEAKS_FOR_THEME = 0.5


class Candidate(NamedTuple):
    parsed: Parsed
    vector: Vectors
    source: int
    bonus: float = 0.0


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
    """The best of several greedy runs, which start differently and weigh length differently."""
    chooser = _Chooser(survey, candidates)
    if chooser.target > _LONG_SUMMARY:
        return chooser.run(1.0, 0)[1]
    runs = [chooser.run(power, skip) for power in _LENGTH_EXPONENTS for skip in range(_OPENINGS)]
    return max(runs, key=lambda run: run[0])[1]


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

        share = survey.weights / problem.counts
        per_word = CENTRAL * problem.closeness(self.vectors, survey.centre) - WORD_PRICE
        per_word = per_word + PRIOR * np.log(share / share.mean())[self.sources] * survey.prose
        self.merits = per_word * self.sizes + [candidate.bonus for candidate in candidates]
        self.dangling = np.zeros(len(parsed), bool)
        if problem.english:
            self.merits -= [
                standing.blemishes(sentence, survey.prose, survey.typos) for sentence in parsed
            ]
            self.dangling[:] = [
                standing.is_dangling(sentence.tokens, sentence.tags, not survey.prose)
                for sentence in parsed
            ]
            self.merits -= DANGLING_COST * self.dangling

        agreement = survey.agreement(self.vectors, self.stances)
        self.reach = ((agreement - 0.2) / 0.4).clip(0, 1)
        audience = survey.weights / survey.weights.sum()
        self.audience = (REACH * self.target * audience).astype(np.float32)
        self.themes = np.full(len(parsed), NO_THEME)
        if problem.budget.sentences and not survey.prose:
            themes = major_themes(survey, problem.budget.sentences)
            self.themes = _themes_spoken_for(agreement, themes, problem.counts)
            self.themes[self.dangling] = NO_THEME
        self._repeats: dict[int, NDArray[np.bool_]] = {}

    def run(self, power: float, skip: int) -> tuple[float, list[int]]:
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
            gains = (self.coverage.gains(used) + self.merits)[rows]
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
            shared = [len(said & gist) / max(1, min(len(said), len(gist))) for gist in self.gists]
            closeness = self.problem.closeness(self.vectors[[pick]], self.vectors)
            other_side = opposed(self.stances.take([pick]), self.stances, closeness)[0]
            alike = (closeness[0] > SAME_MEANING) | (np.array(shared) > SAME_WORDS)
            self._repeats[pick] = (alike & ~other_side) | (self.sources == self.sources[pick])
        return self._repeats[pick]


def _themes_spoken_for(agreement: Vectors, themes: Integers, counts: Integers) -> Integers:
    """For each candidate, the theme of which it has the largest share behind it, if large enough."""
    if themes.max() == NO_THEME:
        return np.full(len(agreement), NO_THEME)
    members = (themes[:, None] == np.arange(themes.max() + 1)) * counts[:, None]
    shares = (agreement >= NEAR) @ (members / members.sum(axis=0).clip(1))
    return np.where(shares.max(axis=1) >= _SPEAKS_FOR_THEME, shares.argmax(axis=1), NO_THEME)
