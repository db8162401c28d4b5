"""Themes and their assignment. Every count that a user sees is read from here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from centrosum.arrays import Integers, best_first, distinct
from centrosum.summary import ThemeId
from centrosum.text.sentences import Sentences
from centrosum.themes.assign import Assignment
from centrosum.themes.theme import NON_ANSWER, Theme


@dataclass(frozen=True)
class Coding:
    sentences: Sentences
    themes: Sequence[Theme]
    assignment: Assignment
    """One entry for each row of `sentences`."""

    @cached_property
    def pairs(self) -> tuple[Integers, Integers]:
        """Each record and the index of a theme that it is in, once; by record, best theme first."""
        rows, records = self.sentences.rows, self.sentences.records
        themes, fits = self.assignment.themes[rows], self.assignment.fits[rows]
        order = np.lexsort((themes, -fits, records))
        order = order[themes[order] >= 0]
        first = np.unique(records[order] * len(self.themes) + themes[order], return_index=True)[1]
        return records[order[np.sort(first)]], themes[order[np.sort(first)]]

    @cached_property
    def documents(self) -> Integers:
        """How many records each theme has."""
        return np.bincount(self.pairs[1], minlength=len(self.themes))

    @property
    def ids(self) -> list[ThemeId]:
        """A codebook's own, and for the others the next whole numbers."""
        last = max((theme.id for theme in self.themes if isinstance(theme.id, int)), default=0)
        numbers = iter(range(last + 1, last + 1 + len(self.themes)))
        return [next(numbers) if theme.id is None else theme.id for theme in self.themes]

    @property
    def uncoded(self) -> int:
        return self.sentences.record_count - len(distinct(self.pairs[0]))

    @property
    def non_answers(self) -> int:
        """Records that hold nothing but non-answers, greetings and thanks."""
        says_something = self.assignment.themes[self.sentences.rows] != NON_ANSWER
        return self.sentences.record_count - len(distinct(self.sentences.records[says_something]))

    def members(self, theme: int) -> Integers:
        """Its rows, best first."""
        rows = np.flatnonzero(self.assignment.themes == theme)
        return rows[best_first(self.assignment.fits[rows])]

    def reordered(self, order: Integers) -> "Coding":
        before = self.assignment.themes
        after = np.where(before < 0, before, np.append(np.argsort(order), 0)[before.clip(0)])
        themes = [self.themes[index] for index in order]
        return Coding(self.sentences, themes, replace(self.assignment, themes=after))
