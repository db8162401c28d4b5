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
from centrosum.figures.significance import effective_size, ratio
from centrosum.figures.strata import Strata
from centrosum.figures.table import Table
from centrosum.summary import (
    ComparedValue,
    Comparison,
    Measure,
    Share,
    SummarySentence,
    SummarySubject,
)
from centrosum.text.sentences import Sentences
from centrosum.themes.coding import Coding, Pairs
from centrosum.themes.stretches import stretches

Counted = TypeVar("Counted", SummarySentence, SummarySubject)
_ALL = slice(None)
_PASSIVE_FROM, _PROMOTER_FROM = 7, 9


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

    @property
    def parts(self) -> Integers | None:
        return None if self.strata is None else self.strata.parts

    @cached_property
    def weights(self) -> Floats:
        if self.table.weights is None:
            return np.broadcast_to(1.0, len(self))
        return self.table.weights[self.documents]

    @cached_property
    def _scores(self) -> dict[Measure, Floats]:
        """Each record's part in each mean that is asked for; NaN where it has no rating."""
        if self.table.ratings is None:
            return {}
        ratings = self.table.ratings[self.documents]
        if not self.table.asked.nps:
            return {"rating": ratings}
        steps = np.digitize(ratings, [_PASSIVE_FROM, _PROMOTER_FROM]) - 1
        return {"rating": ratings, "nps": np.where(np.isnan(ratings), np.nan, 100 * steps)}

    def mean(self, measure: Measure, records: Integers | slice = _ALL) -> float | None:
        if measure not in self._scores:
            return None
        scores, weights = self._scores[measure][records], self.weights[records]
        known = ~np.isnan(scores)
        weight = math.fsum(weights[known])
        return math.fsum(scores[known] * weights[known]) / weight if weight else None

    @property
    def rated(self) -> int | None:
        return int((~np.isnan(self._scores["rating"])).sum()) if self._scores else None

    @property
    def effective(self) -> float | None:
        if self.table.weights is None:
            return None
        return float(effective_size(self.weights.sum(), (self.weights**2).sum()))

    def share(self, records: Integers) -> float:
        return float(ratio(self.weights[records].sum(), self.weights.sum()))

    def measured(self, counted: Sequence[Counted], pairs: Pairs) -> list[Counted]:
        """Themes or subjects, each with its share, its ratings and its share of each value."""
        found = []
        for index, each in enumerate(counted):
            records = pairs[0][pairs[1] == index]
            found.append(
                replace(
                    each,
                    share=self.share(records),
                    rating=self.mean("rating", records),
                    nps=self.mean("nps", records),
                    impact=self._impact(records),
                    comparison=self._shares(records),
                )
            )
        return found

    @cached_property
    def _rating_sums(self) -> Floats:
        """For each record, its weight and its weighted rating; both 0 where it has no rating."""
        ratings = self._scores["rating"]
        return np.stack([self.weights * ~np.isnan(ratings), self.weights * np.nan_to_num(ratings)])

    def _impact(self, records: Integers) -> float | None:
        if not self._scores:
            return None
        sums, is_outside = self._rating_sums, np.ones(len(self), bool)
        is_outside[records] = False
        everyone, outside = sums.sum(axis=1), sums[:, is_outside].sum(axis=1)
        return float(everyone[1] / everyone[0] - outside[1] / outside[0]) if outside[0] else None

    @cached_property
    def _sizes(self) -> Floats:
        """For each value, and then for any: its records, their weights and their squares."""
        assert self.strata is not None
        return np.column_stack([self.strata.sums(self.weights**power) for power in (0, 1, 2)])

    def _shares(self, records: Integers) -> tuple[Share, ...]:
        if (strata := self.strata) is None:
            return ()
        counts = strata.sums(None, records)
        shares = ratio(strata.sums(self.weights[records], records), self._sizes[:, 1])
        return tuple(
            Share(value, int(counts[at]), float(shares[at]))
            for at, value in enumerate(strata.values)
            if self._sizes[at, 0]
        )

    def comparison(
        self,
        themes: Sequence[SummarySentence],
        subjects: Sequence[SummarySubject],
        coding: Coding,
    ) -> Comparison | None:
        if (strata := self.strata) is None:
            return None
        ratings = {measure: self._moments(strata, each) for measure, each in self._scores.items()}
        used = [*np.flatnonzero(self._sizes[:-1, 0]).tolist(), -1]
        compared = Comparison(
            strata.column,
            tuple(self._value(strata, at, ratings) for at in used[:-1]),
            strata.periods,
            missing=len(self) - int(self._sizes[-1, 0]),
            overlapping=bool(strata.combinations),
            ordered=strata.ordered,
            first_date=strata.date_range[0],
            last_date=strata.date_range[1],
        )
        held = (
            pairs[0][pairs[1] == index]
            for some, pairs in ((themes, coding.pairs), (subjects, coding.subject_pairs))
            for index in range(len(some))
        )
        counted = np.array([strata.sums(self.weights[records], records) for records in held])
        sums = compare.Sums(
            self._sizes[used, 1:],
            counted.reshape(-1, len(self._sizes)).T[used],
            {measure: each[used, 1:] for measure, each in ratings.items()},
        )
        return compare.with_changes(compared, themes, subjects, sums)

    def _moments(self, strata: Strata, scores: Floats) -> Floats:
        """The number of rated records, and then the sums that `compare.Sums` describes."""
        rated = np.flatnonzero(~np.isnan(scores))
        weights, scores = self.weights[rated], scores[rated]
        parts = (None, weights, weights**2, weights * scores, weights * scores**2)
        return np.column_stack([strata.sums(part, rated) for part in parts])

    def _value(self, strata: Strata, at: int, ratings: dict[Measure, Floats]) -> ComparedValue:
        means = {name: float(m[at, 3] / m[at, 1]) for name, m in ratings.items() if m[at, 1]}
        size, weight, squares = self._sizes[at]
        is_weighted = self.table.weights is not None
        return ComparedValue(
            strata.values[at],
            int(size),
            means.get("rating"),
            means.get("nps"),
            int(ratings["rating"][at, 0]) if ratings else None,
            float(effective_size(weight, squares)) if is_weighted else None,
            strata.values[at] in strata.partial,
        )

    def coded(self, coding: Coding, order: Integers) -> Coded:
        """`order` is that in which the summary lists the codebook's themes."""
        records, themes = coding.pairs
        on_records, subjects = coding.subject_pairs
        listed = np.argsort(best_first(coding.subject_documents))
        pairs = (records, np.argsort(order)[themes], on_records, listed[subjects])
        return Coded(self.table, Codes(self.documents, self.spans, *pairs, stretches(coding)))
