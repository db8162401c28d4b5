"""When each record was written, whatever the periods that it is counted in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self

import numpy as np

from centrosum.arrays import Integers
from centrosum.figures.dates import Days, period_of

_ERAS = 4
_WHOLE_FROM = 0.9
"""The share of a period's days that the dates must span. Few exports start on its very first."""


@dataclass(frozen=True)
class Timeline:
    """`rows` index `days`, which holds each distinct date's first and last day, or zeros."""

    days: Integers
    rows: Integers

    @classmethod
    def of(cls, dates: Sequence[Days | None], rows: Integers) -> Self:
        days = [[day.toordinal() for day in each] if each else [0, 0] for each in dates]
        return cls(np.array(days, np.int64), rows)

    def take(self, rows: Integers) -> Self:
        return replace(self, rows=self.rows[rows])

    @property
    def span(self) -> Days | None:
        days = self.days[(np.bincount(self.rows, minlength=len(self.days)) > 0)]
        days = days[days[:, 0] > 0]
        return Days(*map(date.fromordinal, (days.min(), days.max()))) if len(days) else None

    @property
    def eras(self) -> Integers:
        """Each record's quarter of all the records, in time. One day is never parted."""
        days = self.days[self.rows, 0]
        dated = np.sort(days[days > 0])
        middles = sum(np.searchsorted(dated, days, side) for side in ("left", "right"))
        return np.where(days > 0, _ERAS * middles // max(2 * len(dated), 1), _ERAS)

    def partial(self, period: str) -> frozenset[str]:
        """The first and the last period, if the dates leave out much of them."""
        if (span := self.span) is None:
            return frozenset()
        found = set()
        for end in span:
            name = period_of(Days(end, end), period)
            near = (end + timedelta(offset) for offset in range(-366, 367))
            days = [day for day in near if period_of(Days(day, day), period) == name]
            if sum(span.first <= day <= span.last for day in days) < _WHOLE_FROM * len(days):
                found.add(str(name))
        return frozenset(found)
