"""The user's own rows, each with its themes."""

import heapq
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple, Self

import numpy as np

from centrosum.arrays import Integers
from centrosum.figures.table import Table
from centrosum.readers.columns import cell_text
from centrosum.summary import THEME_COLUMNS, CodedRows, Summary, ThemeId
from centrosum.text.document import Document
from centrosum.text.record import Record, key

QUESTION = "coded_question"
_OUTSIDE_BASE = ("", "", "", "", "", 0)
_LABELS = {
    "theme_ids": "Themes, best first",
    "theme_label": "Label of the first theme",
    "theme_text": "Statement of the first theme",
    "subject_ids": "Subjects",
    "coded_units": "The words behind each theme",
    "in_base": "Has text, and so counts in shares",
    QUESTION: "The question that this row codes",
}
_NONE = np.zeros(0, np.int64)


class Codes(NamedTuple):
    """Each record's document and first sentence; then pairs of record and theme, best first.

    Pairs of record and subject follow. Themes and subjects are indices into the summary's.
    `stretches` has the span, in its document, of the words behind each pair of record and theme.
    """

    documents: Integers = _NONE
    spans: Integers = _NONE
    records: Integers = _NONE
    themes: Integers = _NONE
    subject_records: Integers = _NONE
    subjects: Integers = _NONE
    stretches: Integers = _NONE

    def to_json(self) -> list[list[int]]:
        return [part.ravel().tolist() for part in self]

    @classmethod
    def from_json(cls, parts: list[list[int]]) -> Self:
        documents, spans, *pairs = (np.array(part, np.int64) for part in parts)
        codes = cls(documents, spans.reshape(-1, 2), *pairs)
        return codes._replace(stretches=codes.stretches.reshape(-1, 2))


Row = tuple[int, Document, Record, tuple[object, ...]]
"""The place in the input, the document, the user's cells, and those that the coding adds."""


@dataclass(frozen=True)
class Coded:
    """One group."""

    table: Table
    codes: Codes

    def rows(self, summary: Summary, indicated: Sequence[str] = ()) -> Iterator[Row]:
        """`indicated` are the ids that get a column of 0 and 1."""
        codes, documents, themes = self.codes, self.table.documents, summary.sentences
        first_record = _view(np.searchsorted(codes.documents, np.arange(len(documents) + 1)))
        first_theme, first_subject = (
            _view(np.searchsorted(records, np.arange(len(codes.documents) + 1)))
            for records in (codes.records, codes.subject_records)
        )
        held, subjects, spans = map(_view, (codes.themes, codes.subjects, codes.stretches))
        theme_ids, subject_ids = (
            [str(each.id) for each in some] for some in (themes, summary.subjects)
        )
        question = () if self.table.question is None else (self.table.question,)
        outside = (*_OUTSIDE_BASE, *question, *[0] * len(indicated))

        def cells(record: int, text: str) -> tuple[object, ...]:
            pairs = range(first_theme[record], first_theme[record + 1])
            ids = [theme_ids[held[at]] for at in pairs]
            first = themes[held[pairs[0]]] if pairs else None
            units = [
                f"{theme_ids[held[at]]}: {text[spans[2 * at] : spans[2 * at + 1]]}"
                for at in pairs
                if spans and spans[2 * at + 1]
            ]
            on = subjects[first_subject[record] : first_subject[record + 1]]
            return (
                ";".join(ids),
                first.label if first else "",
                first.text if first else "",
                ";".join([subject_ids[at] for at in on]),
                " | ".join(units),
                1,
                *question,
                *[int(each in ids) for each in indicated],
            )

        for index, (place, document) in enumerate(
            zip(_view(self.table.places), documents, strict=True)
        ):
            records = range(first_record[index], first_record[index + 1])
            if document.row is not None:
                added = cells(records[0], document.text) if records else outside
                yield place, document, _record(document), added
                continue
            for record in records:
                sentence = _record(document, *codes.spans[record])
                yield place, document, sentence, cells(record, document.text)

    def frame(self, summary: Summary) -> Any:
        import pandas as pd

        places = [document.row - 1 for document in self.table.documents if document.row]
        if self.table.frame is None or any(each.source for each in self.table.documents):
            header, rows = coded_rows([(self, summary)])
            cells = list(rows)
            is_listed = len(places) == len(cells) and not self.table.documents[0].source
            return pd.DataFrame(cells, places if is_listed else None, list(header))
        indicated, ours = _indicated([(self, summary)]), added_columns([(self, summary)])
        frame = self.table.frame.iloc[places].rename(columns=lambda name: _beside(ours, name))
        added = zip(*(row[-1] for row in self.rows(summary, list(indicated))), strict=True)
        return frame.assign(**dict(zip(ours, map(list, added), strict=True)))


Groups = Sequence[tuple[Coded, Summary]]


def added_columns(groups: Groups) -> dict[str, str]:
    """The names of the columns that follow the user's own, and what each holds."""
    has_questions = any(coded.table.question for coded, _ in groups)
    added = {name: _LABELS[name] for name in (*THEME_COLUMNS, *[QUESTION] * has_questions)}
    for theme, statement in _indicated(groups).items():
        name = f"theme_{theme}"
        while name in added:  # A codebook's id may be "text".
            name += "_id"
        added[name] = statement
    return added


def column_labels(groups: Groups) -> dict[str, str]:
    """The second names that a survey's export gives its columns, and what ours hold."""
    records = (each.record for coded, _ in groups for each in coded.table.documents)
    headers = dict.fromkeys((each.names, each.questions) for each in records if each)
    return {n: q for header in headers for n, q in zip(*header, strict=False)} | added_columns(
        groups
    )


def _indicated(groups: Groups) -> dict[str, str]:
    """The ids that get an indicator, with their statements. Each group has its own theme 1."""
    said: dict[ThemeId, dict[str, str | None]] = {}
    for coded, summary in groups:
        for theme in summary.sentences if coded.table.asked.indicators else ():
            said.setdefault(theme.id, {}).setdefault(theme.text, summary.name)
    ids = sorted(said, key=lambda each: each if isinstance(each, int) else float("inf"))
    return {
        str(each): " ".join(
            text if len(said[each]) == 1 else f"{name}: {text}" for text, name in said[each].items()
        )
        for each in ids
    }


class Header:
    """The columns of all the input's tables. Those of the same name, but for case, are one."""

    def __init__(
        self, documents: Iterable[Document], ours: Collection[str], with_source: bool = False
    ) -> None:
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
        self._width = len(columns)
        self.names = (*(_beside(ours, name) for _, name in columns.values()), *ours)

    def cells(self, row: Row) -> tuple[object, ...]:
        record = self._named(row[1], row[2])
        cells: list[object] = [None] * self._width
        for place, cell in zip(self._places[record.names], record.cells, strict=True):
            cells[place] = cell if isinstance(cell, str) else _plain(cell)
        return (*cells, *row[3])

    def _named(self, document: Document, record: Record) -> Record:
        if not self._with_source or document.record is None:
            return record
        name = "source_file" if "source" in map(key, record.names) else "source"
        return Record((name, *record.names), (document.source, *record.cells))


def coded_rows(groups: Groups, with_source: bool = False) -> CodedRows:
    """The groups of one input, put back in its order."""
    documents = (each for coded, _ in groups for each in coded.table.documents)
    header, ids = Header(documents, added_columns(groups), with_source), list(_indicated(groups))
    rows = heapq.merge(*(coded.rows(summary, ids) for coded, summary in groups), key=itemgetter(0))
    return CodedRows(header.names, map(header.cells, rows))


def _view(numbers: Integers) -> memoryview:
    """As quick to index as a list, without a list's memory."""
    return numbers.ravel().data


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


def _beside(ours: Collection[str], name: str) -> str:
    """A file that was coded before keeps that coding under other names."""
    return f"earlier_{name}" if name in ours else name
