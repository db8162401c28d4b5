"""Ratings and shares, read from the same pairs of record and theme as the coded rows."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from centrosum.arrays import Floats, Integers
from centrosum.summary import ComparedValue, Comparison, Share, Summary, SummarySentence
from centrosum.tables import compare
from centrosum.tables.coded import Coded, Codes
from centrosum.tables.strata import Strata
from centrosum.tables.table import Table
from centrosum.text.sentences import Sentences

Pairs = tuple[Integers, Integers]
"""Records, and the index of a theme that each is in."""


@dataclass(frozen=True)
class Records:
    """A group's records with text, numbered as its sentences number them."""

    table: Table
    documents: Integers
    spans: Integers

    @classmethod
    def of(cls, table: Table, sentences: Sentences) -> Self:
        first = np.flatnonzero(np.diff(sentences.records, prepend=-1))
        return cls(table, sentences.documents[first], sentences.spans[first])

    @property
    def strata(self) -> Integers | None:
        return None if self.table.strata is None else self.table.strata.numbers[self.documents]

    def count(self, summary: Summary, pairs: Pairs, new_pairs: Pairs) -> Summary:
        """Add the ratings, the comparison and the coded rows."""
        themes, new = summary.sentences, summary.new_themes
        rating = comparison = None
        if self.table.ratings is not None:
            ratings = self.table.ratings[self.documents]
            rating = _mean(ratings)
            themes, new = _rated(themes, pairs, ratings), _rated(new, new_pairs, ratings)
        if self.table.strata is not None:
            strata = self.table.strata.take(self.documents)
            themes, new = _shared(themes, pairs, strata), _shared(new, new_pairs, strata)
            comparison = _comparison(themes, pairs, strata)
        return replace(
            summary,
            sentences=themes,
            new_themes=new,
            rating=rating,
            comparison=comparison,
            notes=(*self.table.notes, *summary.notes),
            coded=Coded(self.table, Codes(self.documents, self.spans, *pairs)),
        )


Themes = tuple[SummarySentence, ...]


def _mean(ratings: Floats) -> float | None:
    known = ratings[~np.isnan(ratings)]
    return math.fsum(known) / len(known) if len(known) else None


def _rated(themes: Themes, pairs: Pairs, ratings: Floats) -> Themes:
    return tuple(
        replace(theme, rating=_mean(ratings[pairs[0][pairs[1] == index]]))
        for index, theme in enumerate(themes)
    )


def _sizes(strata: Strata) -> dict[int, int]:
    """For each value that the group has."""
    return {at: size for at, size in enumerate(strata.counts()[0]) if size}


def _shared(themes: Themes, pairs: Pairs, strata: Strata) -> Themes:
    sizes, found = _sizes(strata), []
    for index, theme in enumerate(themes):
        counts, _ = strata.counts(pairs[0][pairs[1] == index])
        shares = (Share(strata.values[at], counts[at], counts[at] / n) for at, n in sizes.items())
        found.append(replace(theme, comparison=tuple(shares)))
    return tuple(found)


def _comparison(themes: Themes, pairs: Pairs, strata: Strata) -> Comparison:
    sizes = _sizes(strata)
    values = tuple(ComparedValue(strata.values[at], size) for at, size in sizes.items())
    missing = len(strata.numbers) - strata.counts()[1]
    compared = Comparison(strata.column, values, strata.periods, missing=missing)
    totals = [strata.counts(pairs[0][pairs[1] == index])[1] for index in range(len(themes))]
    return replace(compared, changes=compare.changes(themes, compared, totals, strata.counts()[1]))
