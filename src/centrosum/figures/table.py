"""The input's documents that pass the filter, with their ratings and strata."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from centrosum.arrays import Floats, Integers
from centrosum.errors import InputError
from centrosum.figures.column import Column, Scale
from centrosum.figures.dates import DATE_ORDERS, PERIODS
from centrosum.figures.ratings import read_map
from centrosum.figures.strata import Strata, split_period
from centrosum.figures.where import Condition
from centrosum.readers import as_documents
from centrosum.readers.columns import BLANK_GROUP, cell_text
from centrosum.readers.objects import as_pandas
from centrosum.text.document import Document
from centrosum.text.record import key
from centrosum.text.splitting import iter_sentences


@dataclass(frozen=True)
class Asked:
    """What is asked of the columns beside the text."""

    where: str | Sequence[str] | None = None
    rating_column: str | None = None
    compare_by: str | None = None
    date_order: str | None = None
    weight_column: str | None = None
    nps: bool = False
    rating_map: str | Mapping[str, float] | None = None
    indicators: bool = False

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            choices = ", ".join(DATE_ORDERS)
            raise InputError(f"unknown date order '{self.date_order}': choose from {choices}")
        _require_names(self.rating_column, self.compare_by, self.weight_column)
        if self.rating_column is None and (self.nps or self.rating_map is not None):
            flag = "--nps" if self.nps else "--rating-map"
            raise InputError(f"{flag} needs --rating-column, to name the column that it reads")
        _ = self.scale

    @property
    def scale(self) -> Scale:
        return Scale(None if self.rating_map is None else read_map(self.rating_map), self.nps)

    @property
    def conditions(self) -> list[Condition]:
        is_list = isinstance(self.where, list | tuple | None)
        texts: Any = (self.where or ()) if is_list else [self.where]
        return [Condition.parse(text) for text in texts]

    @property
    def needs_records(self) -> bool:
        named = (self.rating_column, self.compare_by, self.weight_column)
        return bool(self.conditions) or any(name is not None for name in named)


@dataclass(frozen=True)
class Table:
    """The arrays have an entry for each document. `notes` speak of the whole input."""

    documents: Sequence[Document]
    places: Integers
    """In the whole input, so that groups can be put back in its order."""
    ratings: Floats | None = None
    strata: Strata | None = None
    notes: tuple[str, ...] = ()
    frame: Any = None
    """The caller's pandas frame, if that is what was read."""
    warnings: tuple[str, ...] = ()
    """Those of the notes that tell of a reading which may surprise."""
    question: str | None = None
    """The text column, where several are summarized."""
    weights: Floats | None = None
    asked: Asked = field(default_factory=Asked)

    @classmethod
    def of(
        cls, data: Any, asked: Asked, text_column: str | None, group_by: str | None = None
    ) -> Self:
        """From anything that `Summarizer` takes. A table that is read already stays as it is."""
        if isinstance(data, cls):
            return data
        _require_names(text_column, group_by)
        data = as_pandas(data)
        read = as_documents(data, text_column=text_column, group_by=group_by, keep_records=True)
        pandas = sys.modules.get("pandas")
        if pandas and isinstance(data, pandas.DataFrame | pandas.Series):
            frame = data.to_frame(data.name or "text") if data.ndim == 1 else data.copy(deep=False)
            ordered = {
                key(str(name)): [" ".join(cell_text(each).split()) for each in kind.categories]
                for name, kind in frame.dtypes.items()
                if getattr(kind, "ordered", False)
            }
            return replace(cls.read(read, asked, ordered), frame=frame)
        return cls.read(read, asked)

    @classmethod
    def read(
        cls,
        documents: Iterable[Document],
        asked: Asked,
        ordered: Mapping[str, Sequence[str]] | None = None,
    ) -> Self:
        """`ordered` has the categories of those columns that come with an order."""
        documents, conditions = list(documents), asked.conditions
        kept, notes = np.ones(len(documents), bool), []
        if not documents:
            return cls(documents, np.flatnonzero(kept))
        columns: dict[str, Column] = {}

        def column(name: str) -> Column:
            if name not in columns:
                scale = asked.scale if key(name) == key(asked.rating_column or "") else None
                categories = (ordered or {}).get(key(name), ())
                columns[name] = Column(name, documents, asked.date_order, scale, categories)
            return columns[name]

        for condition in conditions:
            kept &= condition.holds(column(condition.column), asked.date_order)
            if not kept.any():
                raise _nothing_passes(conditions, column(condition.column))
        if conditions:
            wanted = " and ".join(map(str, conditions))
            notes.append(f"{kept.sum():,} of the input's {len(kept):,} records have {wanted}")
        ratings = strata = weights = None
        if asked.weight_column is not None:
            weights = column(asked.weight_column).weights(kept)
        if asked.rating_column is not None:
            rated = column(asked.rating_column)
            rated.require(~np.isnan(rated.amounts), "number", kept)
            ratings = rated.amounts[rated.rows]
        if asked.compare_by is not None:
            name, period = split_period(asked.compare_by)
            try:
                compared = column(name)
            except InputError as error:
                hint = f"; the periods are {', '.join(PERIODS)}" * (":" in name)
                raise InputError(f"{error}{hint}") from None
            strata = Strata.read(compared, period, kept)
        warnings = tuple(dict.fromkeys(text for each in columns.values() for text in each.warnings))
        notes += warnings
        notes += dict.fromkeys(note for each in columns.values() for note in each.notes)
        whole = cls(documents, np.arange(len(kept)), ratings, strata, tuple(notes), None, warnings)
        whole = replace(whole, weights=weights, asked=asked)
        return whole.take(np.flatnonzero(kept)) if conditions else whole

    @property
    def has_text(self) -> bool:
        return any(document.text for document in self.documents)

    def has_words(self, language: str, lines: bool) -> bool:
        return any(next(iter_sentences(each, language, lines), None) for each in self.documents)

    def take(self, rows: Integers) -> Self:
        return replace(
            self,
            documents=[self.documents[row] for row in rows.tolist()],
            places=self.places[rows],
            ratings=None if self.ratings is None else self.ratings[rows],
            weights=None if self.weights is None else self.weights[rows],
            strata=self.strata and self.strata.take(rows),
        )

    def groups(self, also_by: Sequence[str] = ()) -> Iterator[tuple[str | None, Self]]:
        """By the documents' own group and further columns, as each first appears with text."""
        _require_names(*also_by)
        columns = [Column(name, self.documents, None) for name in also_by]
        groups: dict[tuple[str | None, ...], list[int]] = {}
        for row, document in enumerate(self.documents):
            others = [column.texts[column.rows[row]] or BLANK_GROUP for column in columns]
            groups.setdefault((document.group, *others), []).append(row)

        def opening(names: tuple[str | None, ...]) -> int:
            return next(
                (row for row in groups[names] if self.documents[row].text), groups[names][0]
            )

        for names in sorted(groups, key=opening):
            name = " / ".join(map(str, names)) if also_by else names[0]
            yield name, self.take(np.array(groups[names]))


def _require_names(*names: object) -> None:
    for name in names:
        if not isinstance(name, str | None):
            raise InputError(f"a column is named by one string, not by {name!r}")


def _nothing_passes(conditions: Sequence[Condition], column: Column) -> InputError:
    common = np.argsort(-np.bincount(column.rows), kind="stable")[:5]
    cells = ", ".join(f"'{column.texts[row][:30]}'" for row in common)
    wanted = " and ".join(map(str, conditions))
    return InputError(f"no record has {wanted}; '{column.name}' holds cells such as {cells}")
