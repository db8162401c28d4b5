"""The user's own rows, each with its themes."""

import heapq
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple, Self

import numpy as np

from centrosum.arrays import Integers
from centrosum.figures.table import Table
from centrosum.readers.columns import cell_text
from centrosum.summary import THEME_COLUMNS, CodedRows, Summary
from centrosum.text.document import Document
from centrosum.text.record import Record, key

_UNCODED = ("",) * len(THEME_COLUMNS)
_NONE = np.zeros(0, np.int64)


class Codes(NamedTuple):
    """Each record's document and first sentence; then pairs of record and theme, best first.

    Pairs of record and subject follow. Themes and subjects are indices into the summary's.
    """

    documents: Integers = _NONE
    spans: Integers = _NONE
    records: Integers = _NONE
    themes: Integers = _NONE
    subject_records: Integers = _NONE
    subjects: Integers = _NONE

    def to_json(self) -> list[list[int]]:
        return [part.ravel().tolist() for part in self]

    @classmethod
    def from_json(cls, parts: list[list[int]]) -> Self:
        documents, spans, *pairs = (np.array(part, np.int64) for part in parts)
        return cls(documents, spans.reshape(-1, 2), *pairs)


Row = tuple[int, Document, Record, tuple[str, ...]]
"""The place in the input, the document, the user's cells, and those of `THEME_COLUMNS`."""


@dataclass(frozen=True)
class Coded:
    """One group."""

    table: Table
    codes: Codes

    def rows(self, summary: Summary) -> Iterator[Row]:
        codes, documents, themes = self.codes, self.table.documents, summary.sentences
        first_record = np.searchsorted(codes.documents, np.arange(len(documents) + 1))
        first_theme, first_subject = (
            np.searchsorted(records, np.arange(len(codes.documents) + 1)).tolist()
            for records in (codes.records, codes.subject_records)
        )
        theme_ids, subject_ids = (
            [str(each.id) for each in some] for some in (themes, summary.subjects)
        )

        def cells(record: int) -> tuple[str, ...]:
            own = codes.themes[first_theme[record] : first_theme[record + 1]].tolist()
            subjects = codes.subjects[first_subject[record] : first_subject[record + 1]].tolist()
            return (
                ";".join([theme_ids[at] for at in own]),
                themes[own[0]].label if own else "",
                themes[own[0]].text if own else "",
                ";".join([subject_ids[at] for at in subjects]),
            )

        for index, document in enumerate(documents):
            place, records = self.table.places[index], range(*first_record[index : index + 2])
            if document.row is not None:
                yield place, document, _record(document), cells(records[0]) if records else _UNCODED
                continue
            for record in records:
                yield place, document, _record(document, *codes.spans[record]), cells(record)

    def frame(self, summary: Summary) -> Any:
        import pandas as pd

        places = [document.row - 1 for document in self.table.documents if document.row]
        if self.table.frame is None or any(each.source for each in self.table.documents):
            header, rows = coded_rows([(self, summary)])
            cells = list(rows)
            is_listed = len(places) == len(cells) and not self.table.documents[0].source
            return pd.DataFrame(cells, places if is_listed else None, list(header))
        frame = self.table.frame.iloc[places].rename(columns=_beside_ours)
        added = zip(*(row[-1] for row in self.rows(summary)), strict=True)
        return frame.assign(**dict(zip(THEME_COLUMNS, map(list, added), strict=True)))


class Header:
    """The columns of all the input's tables. Those of the same name, but for case, are one."""

    def __init__(self, documents: Iterable[Document], with_source: bool = False) -> None:
        self._with_source = with_source
        self._places: dict[tuple[str, ...], list[int]] = {}
        columns: dict[tuple[str, int], tuple[int, str]] = {}
        for names in dict.fromkeys(self._named(each, _record(each)).names for each in documents):
            seen: Counter[str] = Counter()
            self._places[names] = []
            for name in names:
                seen[key(name)] += 1
                found = columns.setdefault((key(name), seen[key(name)]), (len(columns), name))
                self._places[names].append(found[0])
        self.names = (*(_beside_ours(name) for _, name in columns.values()), *THEME_COLUMNS)

    def cells(self, row: Row) -> tuple[object, ...]:
        record = self._named(row[1], row[2])
        cells: list[object] = [None] * (len(self.names) - len(THEME_COLUMNS))
        for place, cell in zip(self._places[record.names], record.cells, strict=True):
            cells[place] = cell if isinstance(cell, str) else _plain(cell)
        return (*cells, *row[3])

    def _named(self, document: Document, record: Record) -> Record:
        if not self._with_source or document.record is None:
            return record
        name = "source_file" if "source" in map(key, record.names) else "source"
        return Record((name, *record.names), (document.source, *record.cells))


def coded_rows(groups: Sequence[tuple[Coded, Summary]], with_source: bool = False) -> CodedRows:
    """The groups of one input, put back in its order."""
    header = Header((each for coded, _ in groups for each in coded.table.documents), with_source)
    rows = heapq.merge(*(coded.rows(summary) for coded, summary in groups), key=itemgetter(0))
    return CodedRows(header.names, map(header.cells, rows))


def _record(document: Document, start: int = 0, end: int | None = None) -> Record:
    """A table's row, or else a sentence with where it is from."""
    if document.record is not None:
        return document.record
    cells: dict[str, object] = {"source": document.source}
    if document.pages:
        cells["page"] = document.page_at(start)
    if document.turns:
        cells["speaker"] = document.speaker_at(start)
    return Record((*cells, "text"), (*cells.values(), document.text[start:end]))


def _plain(cell: object) -> object:
    """None for every kind of missing value, and JSON for what a cell of JSON nests."""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return cell if cell_text(cell) else None


def _beside_ours(name: str) -> str:
    """A file that was coded before keeps that coding under other names."""
    return f"earlier_{name}" if name in THEME_COLUMNS else name
