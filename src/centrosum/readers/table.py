"""Rows of cells, as CSV files and spreadsheets hold them: find the header, then read on."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high

from centrosum.readers import columns
from centrosum.readers.request import Request
from centrosum.text.document import Document
from centrosum.text.record import Record

_MAX_TITLE_ROWS = 30
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")


class TypedRow(list[str]):
    """A row's cells as text, with the numbers and dates that they were in `values`."""

    def __init__(self, values: Sequence[object], as_text: Callable[[object], str]) -> None:
        super().__init__(map(as_text, values))
        self.values = values


def table_documents(
    rows: Iterable[Sequence[str]], request: Request, delimiter: str | None = None
) -> Iterator[Document]:
    """One document for each text cell. Titles and empty rows are not counted as records."""
    rows = (row for row in rows if "".join(row).strip())
    head = list(islice(rows, columns.SAMPLE_ROWS))
    if not head:
        return
    position = find_header(head, request)
    header = head[position]
    if _is_data(header, head[position + 1 :], request):
        names = tuple(f"column {number}" for number in range(1, max(map(len, head)) + 1))
    else:
        names = tuple(name.strip() for name in header)
        position += 1
    sample = head[position:]
    text_at, group_at = columns.choose_columns(names, sample, request)
    number = 0
    for row in chain(sample, rows):
        if row == header and position and names[text_at] == row[text_at].strip():
            continue  # Joined exports repeat their header.
        number += 1
        text = row[text_at] if text_at < len(row) else ""
        if delimiter and len(row) > len(names) and "".join(row[len(names) :]).strip():
            if text_at != len(names) - 1:
                raise request.refusal(
                    f"row {number} has {len(row)} cells but the header has {len(names)}; "
                    f"put quotes around text that holds {delimiter!r}"
                )
            text = delimiter.join(row[text_at:])
            row = [*row[:text_at], text]
        if request.keep_records or not columns.is_missing(text):
            group = None if group_at is None else "".join(row[group_at : group_at + 1])
            record = _record(names, row) if request.keep_records else None
            text = "" if columns.is_missing(text) else text
            yield columns.make_document(text, number, group, request, record)


def _record(names: tuple[str, ...], row: Sequence[str]) -> Record:
    cells, blank = (row.values, None) if isinstance(row, TypedRow) else (row, "")
    return Record(names, (*cells[: len(names)], *[blank] * (len(names) - len(cells))))


def find_header(head: Sequence[Sequence[str]], request: Request) -> int:
    """The position of the first row that is not a title or a note above the table."""
    filled = [sum(1 for cell in row if cell.strip()) for row in head]
    usual = median_high(filled[len(filled) // 2 :])
    wanted = {columns.key(name) for name in (request.text_column, request.group_by) if name}
    top = list(enumerate(head[:_MAX_TITLE_ROWS]))
    wide = next((position for position, _ in top if filled[position] >= usual), 0)
    named = [
        position
        for position, row in top
        if (wanted and wanted <= set(map(columns.key, row)))
        or (not wanted and any(map(columns.is_text_name, row)))
    ]
    # A title may be the column's name ("Reviews"), and so may a cell ("comment").
    for position in named:
        could_be = filled[position] * 2 > usual and not any(map(_NUMBER.fullmatch, head[position]))
        beats_wide = position <= wide or filled[position] > filled[wide] or wanted or usual == 1
        is_title = usual == 1 and position + 1 in named
        if could_be and beats_wide and not is_title:
            return position
    return wide


def _is_data(row: Sequence[str], below: Sequence[Sequence[str]], request: Request) -> bool:
    """Whether the table has no header, so that its first row is a record."""
    wanted = {columns.key(name) for name in (request.text_column, request.group_by) if name}
    if any(columns.is_text_name(cell) or columns.key(cell) in wanted for cell in row):
        return False
    # A survey's header is a question, or a request such as "Tell us more."
    wordy = [cell for cell in row if columns.count_words(cell) >= 3 and "?" not in cell]
    if len(row) == 1:
        return bool(wordy) or row[0].rstrip().endswith((".", "!"))
    numbers = any(_NUMBER.fullmatch(cell.strip()) for cell in row)
    repeats = any(
        cell.strip() and cell == other
        for record in below[:50]
        for cell, other in zip(row, record, strict=False)
        if record != row
    )
    sentence = any(cell.rstrip().endswith((".", "!")) for cell in wordy)
    return bool(wordy) and (numbers or repeats or (sentence and len(row) == 2))
