"""`--compare-by`: the product, segment or period that each record belongs to."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from centrosum.arrays import Flags, Floats, Integers
from centrosum.errors import InputError
from centrosum.figures.choices import split_choices
from centrosum.figures.column import Column
from centrosum.figures.dates import PERIODS, period_of
from centrosum.figures.order import natural_order
from centrosum.figures.timeline import Timeline
from centrosum.text.record import folded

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
    ordered: bool = False
    timeline: Timeline | None = None
    partial: frozenset[str] = frozenset()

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
        in_time = sorted(sizes) if period else _in_time(column, sizes)
        natural = in_time or natural_order(column, list(sizes))
        values = natural or sorted(sizes, key=lambda value: (-sizes[value], value))
        places: dict[str | None, int] = {value: at for at, value in enumerate(values)}
        numbers = np.array([places.get(name, len(values)) for name in names], np.int64)
        strata = cls(
            column.name, tuple(values), bool(in_time), numbers[column.rows], ordered=bool(natural)
        )
        if not in_time:
            return strata
        timeline = Timeline.of(column.dates, column.rows)
        partial = timeline.take(np.flatnonzero(among)).partial(period) if period else frozenset()
        return replace(strata, timeline=timeline, partial=partial)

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

    def sums(self, amounts: Floats | None, records: Integers | slice = slice(None)) -> Floats:
        """Of these records' amounts, or else their number: for each value, and then for any."""
        size = len(self.combinations) or len(self.values) + 1
        found = np.bincount(self.numbers[records], amounts, size).astype(float)
        if not self.combinations:
            return np.append(found[:-1], found[:-1].sum())
        cells, places = self._ticks
        return np.bincount(places, found[cells], len(self.values) + 1).astype(float)

    @cached_property
    def _ticks(self) -> Integers:
        """Combinations, and the values that each counts in. The one after the last is "any"."""
        filled = ((cell, each) for cell, each in enumerate(self.combinations) if each)
        return np.array([(c, at) for c, each in filled for at in (*each, len(self.values))]).T

    @property
    def parts(self) -> Integers:
        """Those in which a theme may be large, though small overall. No period changes them."""
        return self.numbers if self.timeline is None else self.timeline.eras

    @property
    def date_range(self) -> tuple[str | None, str | None]:
        span = self.timeline and self.timeline.span
        return (span.first.isoformat(), span.last.isoformat()) if span else (None, None)

    def take(self, rows: Integers) -> Self:
        timeline = self.timeline and self.timeline.take(rows)
        return replace(self, numbers=self.numbers[rows], timeline=timeline)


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


def _in_time(column: Column, sizes: Counter[str]) -> list[str] | None:
    """The values in order, if they are periods, as "2026-Q1" and "2026-Q2" are."""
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
            return [spans[days] for days in sorted(spans)]
    return None
