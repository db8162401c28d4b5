"""Several text columns of one table. Each is summarized as a group that bears its name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from centrosum.figures.table import Table
from centrosum.text.document import Document
from centrosum.text.record import Record

Group = tuple[str | None, Table]


def as_question(question: str, groups: Iterable[Group]) -> Iterator[Group]:
    for name, table in groups:
        documents = [_marked(document, question) for document in table.documents]
        asked = replace(table, documents=documents, question=question)
        yield question if name is None else f"{question} / {name}", asked


def _marked(document: Document, question: str) -> Document:
    """A record is coded once for each question, so its row must say for which."""
    if (row := document.record) is None:
        return document
    record = Record((*row.names, "coded_question"), (*row.cells, question), row.questions)
    return replace(document, record=record)
