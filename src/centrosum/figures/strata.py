"""`--compare-by`: the product, segment or period that each record belongs to."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from centrosum.arrays import Flags, Integers
from centrosum.errors import InputError
from centrosum.figures.choices import split_choices
from centrosum.figures.column import Column, folded
from centrosum.figures.dates import PERIODS, period_of

MOST_VALUES = 1000
_HAS_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|^[^\W\d]{3,4}\.?-\d\d$|^Q\d\W\d\d$")


@dataclass(frozen=True)
class Strata:
    """`numbers` index `values`. A record with no usable value has the number after the last.

    Where a record may have several values, `numbers` index `combinations` of them instead.
    """

    column: str
    values: tuple[str, ...]
    periods: bool
    numbers: Integers
    combinations: tuple[tuple[int, ...], ...] = ()

    @classmethod
    def read(cls, column: Column, period: str | None, among: Flags) -> Self:
        """Only the values of the documents `among` are listed."""
        counts = np.bincount(column.rows[among], minlength=len(column.texts)).tolist()
        if period is None and (choices := split_choices(column.cells)):
            return cls._of_choices(column, choices, counts, among)
        if period is None:
            usual = _spellings(zip(column.texts, counts, strict=True))
            names = [usual[folded(text)] or None for text in column.texts]
        else:
            spans = {days: period_of(days, period) for days in set(column.dates)}
            names = [spans[days] for days in column.dates]
        column.require(np.array([bool(n) for n in names]), "date" if period else "value", among)
        sizes: Counter[str] = Counter()
        for name, count in zip(names, counts, strict=True):
            if name and count:
                sizes[name] += count
        _check_count(column, sizes)
        values, periods = (sorted(sizes), True) if period else _ordered(column, sizes)
        places: dict[str | None, int] = {value: at for at, value in enumerate(values)}
        numbers = np.array([places.get(name, len(values)) for name in names], np.int64)
        return cls(column.name, tuple(values), periods, numbers[column.rows])

    @classmethod
    def _of_choices(
        cls, column: Column, choices: list[list[str]], counts: list[int], among: Flags
    ) -> Self:
        column.require(np.array([bool(each) for each in choices]), "value", among)
        cells = list(zip(choices, counts, strict=True))
        usual = _spellings((choice, count) for each, count in cells for choice in each)
        ticked = [{usual[folded(choice)] for choice in each if count} for each, count in cells]
        sizes: Counter[str] = Counter()
        for names, count in zip(ticked, counts, strict=True):
            sizes.update(dict.fromkeys(names, count))
        _check_count(column, sizes)
        values = sorted(sizes, key=lambda value: (-sizes[value], value))
        places = {value: at for at, value in enumerate(values)}
        combinations = tuple(tuple(sorted(places[name] for name in names)) for names in ticked)
        column.notes.append(f"a record counts in each value that it lists in '{column.name}'")
        return cls(column.name, tuple(values), False, column.rows, combinations)

    def counts(self, records: Integers | slice = slice(None)) -> tuple[list[int], int]:
        """How many of the records have each value, and how many have any."""
        found = np.bincount(self.numbers[records], minlength=len(self.values)).tolist()
        if not self.combinations:
            return found[: len(self.values)], sum(found[: len(self.values)])
        counts, total = [0] * len(self.values), 0
        for places, count in zip(self.combinations, found, strict=False):
            total += count * bool(places)
            for at in places:
                counts[at] += count
        return counts, total

    def take(self, rows: Integers) -> Self:
        return replace(self, numbers=self.numbers[rows])


def split_period(compare_by: str) -> tuple[str, str | None]:
    """The column and the period of "date:month". A column's own name may hold a colon."""
    name, _, period = compare_by.rpartition(":")
    period = period.strip().lower()
    return (name, period) if name and period in PERIODS else (compare_by, None)


def _check_count(column: Column, sizes: Counter[str]) -> None:
    if len(sizes) > MOST_VALUES:
        raise InputError(
            f"'{column.name}' has {len(sizes):,} values, and at most {MOST_VALUES:,} can be "
            f"compared; for dates, name a longer period, such as '{column.name}:month'"
        )


def _spellings(counted: Iterable[tuple[str, int]]) -> dict[str, str]:
    """Cells that differ only in case are one value, spelled as most of them are."""
    usual: dict[str, str] = {}
    for _, text in sorted((-count, text) for text, count in counted):
        usual.setdefault(folded(text), text)
    return usual


def _ordered(column: Column, sizes: Counter[str]) -> tuple[list[str], bool]:
    """The values, and whether they are periods, as a column of "2026-Q1" and "2026-Q2" is."""
    rows = {text: row for row, text in enumerate(column.texts) if text in sizes}
    # Excel's days and Unix time look like any other number, until a period is asked for.
    if all(_HAS_YEAR.search(value) for value in sizes):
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
