"""One column of the whole input. How its dates and numbers are spelled is decided once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Flags, Floats, Integers
from centrosum.errors import InputError
from centrosum.figures.dates import Days, read_dates
from centrosum.figures.numbers import decimal_mark, read_number
from centrosum.figures.ratings import check_nps, mapped_ratings, read_ratings
from centrosum.readers.columns import cell_text, is_missing, without_surrogates
from centrosum.text.document import Document
from centrosum.text.labelled import Labelled
from centrosum.text.record import key

SOURCE = "source"
"""Where the input has no column of this name, it stands for each record's file."""


class Scale(NamedTuple):
    """What the user has said of the rating column."""

    words: Mapping[str, float] | None
    is_nps: bool


class Column:
    """`cells` are its distinct cells, and `rows` says which of them each document has.

    `texts` are the cells, each on one line. `warnings` tell of readings that may surprise.
    The rating column has a `scale`. `categories` are those of an ordered column of pandas.
    """

    def __init__(
        self,
        name: str,
        documents: Sequence[Document],
        date_order: str | None,
        scale: Scale | None = None,
        categories: Sequence[str] = (),
    ) -> None:
        self.name, self._date_order, self._scale = name, date_order, scale
        self.categories = list(categories)
        self._codes: dict[str, float] = {}
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._is_typed = True
        self._files = _file_names(documents) if name == SOURCE else {}
        distinct: dict[str, int] = {}
        rows = (distinct.setdefault(self._text(each), len(distinct)) for each in documents)
        self.rows: Integers = np.fromiter(rows, np.int64, len(documents))
        self._has_text = np.array([bool(each.text) for each in documents], bool)
        self.cells = list(map(without_surrogates, distinct))
        self.texts = [" ".join(cell.split()) for cell in self.cells]

    def _text(self, document: Document) -> str:
        names = document.record.names if document.record else ()
        if document.source in self._files and SOURCE not in map(key, names):
            return self._files[document.source]
        if document.record is None:
            where = document.source or "the input"
            raise InputError(f"{where}: not a table, so it has no column '{self.name}'")
        cell = document.record.cell(self.name, document.source)
        if isinstance(cell, Labelled):
            if isinstance(cell.code, float):
                self._codes[cell] = cell.code
            return "" if cell.is_missing else str(cell)
        self._is_typed &= not isinstance(cell, str)
        return cell_text(cell)

    @cached_property
    def decimal(self) -> str:
        mark, doubtful = (".", None) if self._is_typed else decimal_mark(self.texts)
        if doubtful:
            self.notes.append(
                f"in '{self.name}', '{doubtful}' is read as {read_number(doubtful):g}: "
                "no cell shows whether a point or a comma marks the decimals"
            )
        return mark

    @cached_property
    def numbers(self) -> Floats:
        """For each of `texts`; NaN where it holds none."""
        pairs = zip(self.cells, self.texts, strict=True)
        return np.array([self._codes.get(c, read_number(t, self.decimal)) for c, t in pairs], float)

    @property
    def is_coded(self) -> bool:
        """Whether its file or the user gives its words their numbers."""
        return bool(self._codes or (self._scale and self._scale.words))

    @property
    def ranks(self) -> Floats:
        return self.amounts if self._scale and self._scale.words else self.numbers

    @cached_property
    def amounts(self) -> Floats:
        """The numbers that may be averaged or ranked: with worded answers, and without codes."""
        # A row of totals has no text, and says nothing of the scale.
        counts = np.bincount(self.rows[self._has_text], minlength=len(self.texts))
        cells, (words, is_nps) = (self.texts, self.numbers, counts), self._scale or (None, False)
        try:
            if words:
                numbers, warnings = mapped_ratings(*cells, words)
            else:
                numbers, warnings = read_ratings(*cells, self._scale is not None, is_nps)
            warnings += check_nps(numbers, counts) if is_nps else []
        except InputError as error:
            raise InputError(f"in the column '{self.name}', {error}") from None
        self.warnings += (f"in '{self.name}', {warning}" for warning in warnings)
        return numbers

    @cached_property
    def dates(self) -> list[Days | None]:
        """For each of `texts`."""
        try:
            return read_dates(self.texts, self._date_order)
        except InputError as error:
            raise InputError(f"in the column '{self.name}', {error}") from None

    def weights(self, among: Flags) -> Floats:
        """For each document. One without a weight counts for nothing, as it does in SPSS."""
        weights = self.numbers[self.rows]
        if (negative := np.flatnonzero(among & (weights < 0))).size:
            cell = self.texts[self.rows[negative[0]]]
            raise InputError(f"the column '{self.name}' holds '{cell}', and no weight is negative")
        told = len(self.notes)
        self.require(self.numbers > 0, "weight", among)
        self.warnings += (f"{note}; they count in no share or mean" for note in self.notes[told:])
        del self.notes[told:]
        return np.nan_to_num(weights)

    def is_mostly(self, flags: Iterable[object]) -> bool:
        """Whether it holds for most of the distinct cells that are filled."""
        filled = sum(not is_missing(text) for text in self.texts)
        return 2 * sum(map(bool, flags)) > filled

    def require(self, usable: Flags, what: str, among: Flags) -> None:
        """Note how many of the documents `among` have no usable value. All of them is an error."""
        rows = self.rows[among]
        lacking = rows[~usable[rows]]
        if not len(lacking):
            return
        odd = next((self.texts[row] for row in np.unique(lacking) if self.texts[row]), None)
        example = f", such as '{odd[:40]}'" if odd else ""
        if len(lacking) == len(rows):
            held = f"it holds cells{example[1:]}" if odd else "its cells are empty"
            raise InputError(f"no record has a usable {what} in the column '{self.name}'; {held}")
        share = f"{len(lacking):,} of {len(rows):,} records"
        self.notes.append(f"no usable {what} in '{self.name}' for {share}{example}")


def _file_names(documents: Sequence[Document]) -> dict[str | None, str]:
    """Without their folders, unless only those tell two apart."""
    sources = {each.source for each in documents if each.source}
    is_plain = len({PurePath(source).name for source in sources}) == len(sources)
    return {source: PurePath(source).name if is_plain else source for source in sources}
