"""Ratings and shares, read from the same pairs of record and theme as the coded rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from centrosum.arrays import Floats, Integers, best_first
from centrosum.figures import compare
from centrosum.figures.coded import Coded, Codes
from centrosum.figures.strata import Strata
from centrosum.figures.table import Table
from centrosum.summary import ComparedValue, Comparison, Share, SummarySentence, SummarySubject
from centrosum.text.sentences import Sentences
from centrosum.themes.coding import Coding, Pairs

Counted = TypeVar("Counted", SummarySentence, SummarySubject)


@dataclass(frozen=True)
class Records:
    """A group's records with text, numbered as its sentences number them."""

    table: Table
    documents: Integers
    spans: Integers
    sentence_count: int

    @classmethod
    def of(cls, table: Table, sentences: Sentences) -> Self:
        first = np.flatnonzero(np.diff(sentences.records, prepend=-1))
        return cls(table, sentences.documents[first], sentences.spans[first], len(sentences.rows))

    def __len__(self) -> int:
        return len(self.documents)

    @cached_property
    def strata(self) -> Strata | None:
        return self.table.strata and self.table.strata.take(self.documents)

    @cached_property
    def ratings(self) -> Floats | None:
        return None if self.table.ratings is None else self.table.ratings[self.documents]

    @property
    def rating(self) -> float | None:
        return None if self.ratings is None else _mean(self.ratings)

    def measured(self, counted: Sequence[Counted], pairs: Pairs) -> list[Counted]:
        """Themes or subjects, each with its share, its rating and its share of each value."""
        found = []
        for index, each in enumerate(counted):
            records = pairs[0][pairs[1] == index]
            rating = None if self.ratings is None else _mean(self.ratings[records])
            share, shares = len(records) / len(self), self._shares(records)
            found.append(replace(each, share=share, rating=rating, comparison=shares))
        return found

    def _shares(self, records: Integers) -> tuple[Share, ...]:
        if (strata := self.strata) is None:
            return ()
        parts = zip(strata.values, strata.counts(records)[0], strata.counts()[0], strict=True)
        return tuple(Share(value, count, count / size) for value, count, size in parts if size)

    def comparison(self, themes: Sequence[SummarySentence], pairs: Pairs) -> Comparison | None:
        if (strata := self.strata) is None:
            return None
        sizes, known = strata.counts()
        values = tuple(
            ComparedValue(*each) for each in zip(strata.values, sizes, strict=True) if each[1]
        )
        compared = Comparison(strata.column, values, strata.periods, missing=len(self) - known)
        totals = [strata.counts(pairs[0][pairs[1] == index])[1] for index in range(len(themes))]
        return replace(compared, changes=compare.changes(themes, compared, totals, known))

    def coded(self, coding: Coding, order: Integers) -> Coded:
        """`order` is that in which the summary lists the codebook's themes."""
        records, themes = coding.pairs
        on_records, subjects = coding.subject_pairs
        listed = np.argsort(best_first(coding.subject_documents))
        pairs = (records, np.argsort(order)[themes], on_records, listed[subjects])
        return Coded(self.table, Codes(self.documents, self.spans, *pairs))


def _mean(ratings: Floats) -> float | None:
    known = ratings[~np.isnan(ratings)]
    return math.fsum(known) / len(known) if len(known) else None
