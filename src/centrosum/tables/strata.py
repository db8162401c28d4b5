"""`--compare-by`: the product, segment or period that each record belongs to."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from centrosum.arrays import Flags, Integers
from centrosum.errors import InputError
from centrosum.tables.column import Column, folded
from centrosum.tables.dates import PERIODS, period_of

MOST_VALUES = 1000


@dataclass(frozen=True)
class Strata:
    """`numbers` index `values`. A record with no usable value has the number after the last."""

    column: str
    values: tuple[str, ...]
    periods: bool
    numbers: Integers

    @classmethod
    def read(cls, column: Column, period: str | None, among: Flags) -> Self:
        """Only the values of the documents `among` are listed."""
        counts = np.bincount(column.rows[among], minlength=len(column.texts)).tolist()
        if period is None:
            names = _spellings(column, counts)
        else:
            spans = {days: period_of(days, period) for days in set(column.dates)}
            names = [spans[days] for days in column.dates]
        column.require(np.array([bool(n) for n in names]), "date" if period else "value", among)
        sizes: Counter[str] = Counter()
        for name, count in zip(names, counts, strict=True):
            if name and count:
                sizes[name] += count
        if len(sizes) > MOST_VALUES:
            raise InputError(
                f"'{column.name}' has {len(sizes):,} values, and at most {MOST_VALUES:,} can be "
                f"compared; for dates, name a longer period, such as '{column.name}:month'"
            )
        values, periods = (sorted(sizes), True) if period else _ordered(column, sizes)
        places: dict[str | None, int] = {value: at for at, value in enumerate(values)}
        numbers = np.array([places.get(name, len(values)) for name in names], np.int64)
        return cls(column.name, tuple(values), periods, numbers[column.rows])

    def take(self, rows: Integers) -> Self:
        return replace(self, numbers=self.numbers[rows])


def split_period(compare_by: str) -> tuple[str, str | None]:
    """The column and the period of "date:month". A column's own name may hold a colon."""
    name, _, period = compare_by.rpartition(":")
    period = period.strip().lower()
    return (name, period) if name and period in PERIODS else (compare_by, None)


def _spellings(column: Column, counts: list[int]) -> list[str | None]:
    """Cells that differ only in case are one value, spelled as most of them are."""
    usual: dict[str, str] = {}
    for _, text in sorted(zip([-count for count in counts], column.texts, strict=True)):
        usual.setdefault(folded(text), text)
    return [usual[folded(text)] or None for text in column.texts]


def _ordered(column: Column, sizes: Counter[str]) -> tuple[list[str], bool]:
    """The values, and whether they are periods, as a column of "2026-Q1" and "2026-Q2" is."""
    rows = {text: row for row, text in enumerate(column.texts) if text in sizes}
    # Excel's days and Unix time look like any other number, until a period is asked for.
    if all(re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", value) for value in sizes):
        spans = {days: value for value in sizes if (days := column.dates[rows[value]])}
        if all(column.dates[row] for row in rows.values()):
            if len(spans) < len(sizes) or any(
                a.last >= b.first for a, b in pairwise(sorted(spans))
            ):
                raise InputError(
                    f"'{column.name}' holds dates; name a period, such as '{column.name}:month'"
                )
            return [spans[days] for days in sorted(spans)], True
    if not np.isnan(column.numbers[list(rows.values())]).any():
        return sorted(sizes, key=lambda value: (column.numbers[rows[value]], value)), False
    return sorted(sizes, key=lambda value: (-sizes[value], value)), False
