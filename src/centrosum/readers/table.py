"""Rows of cells, as CSV files and spreadsheets hold them: find the header, then read on."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from centrosum.readers import columns
from centrosum.readers.headers import read_header
from centrosum.readers.request import Request
from centrosum.text.document import Document

SheetRow = tuple[int | None, Sequence[str]]
"""The number that a spreadsheet shows beside a row, if any would, and its cells."""


class TypedRow(list[str]):
    """A row's cells as text, with the numbers and dates that they were in `values`.

    `merged` holds the positions whose value is that of a merged cell in a row above.
    """

    def __init__(
        self, values: Sequence[object], as_text: Callable[[object], str], merged: Sequence[int] = ()
    ) -> None:
        super().__init__(map(as_text, values))
        self.values, self.merged = values, merged


def table_documents(
    rows: Iterable[SheetRow], request: Request, delimiter: str | None = None
) -> Iterator[Document]:
    """One document for each text cell. Titles and empty rows are not counted as records."""
    rows = (each for each in rows if "".join(each[1]).strip())
    first = list(islice(rows, columns.SAMPLE_ROWS))
    if not (head := [row for _, row in first]):
        return
    names, questions, taken = read_header(head, request)
    headers, sample = head[taken.start : taken.stop], head[taken.stop :]
    table = columns.ChosenColumns(names, questions, sample, request)
    # Joined exports repeat their header.
    rows = (each for each in chain(first[taken.stop :], rows) if each[1] not in headers)
    if delimiter:
        rows = _checked(rows, table, delimiter, request)
    for number, (sheet_row, row) in enumerate(rows, 1):
        cells, blank = (row.values, None) if isinstance(row, TypedRow) else (row, "")
        if isinstance(row, TypedRow) and table.text_at in row.merged:
            row[table.text_at] = ""
        if request.keep_records:
            cells = (*cells[: len(names)], *[blank] * (len(names) - len(cells)))
        yield from table.documents(number, row, cells, sheet_row)
    table.report()


def _checked(
    rows: Iterable[SheetRow], table: columns.ChosenColumns, delimiter: str, request: Request
) -> Iterator[SheetRow]:
    """The rows of delimited text, with a word about any that a slip in the quoting has changed."""
    width, last = len(table.names), len(table.names) - 1
    named = max((at + 1 for at, name in enumerate(table.names) if name), default=0)
    # In prose a separator has a space after it, or stands in a number such as 1,000.
    separator = re.compile(rf"{re.escape(delimiter)}(?! |\d{{3}}\b(?<=\d,\d{{3}}))")
    short: list[int] = []
    swallowing: list[int] = []
    for number, (sheet_row, row) in enumerate(rows, 1):
        if len(row) > width and "".join(row[width:]).strip():
            if table.text_at != last:
                raise request.refusal(
                    f"row {number} has {len(row)} cells but the header has {width}; "
                    f"put quotes around text that holds {delimiter!r}"
                )
            row = [*row[:last], delimiter.join(row[last:])]
        elif len(row) < named:
            short.append(number)
        for cell in row:
            if last and "\n" in cell and delimiter in cell:
                breaks = len(re.findall(r"\n(?=.)", cell))
                if 0 < breaks * last <= len(separator.findall(cell.replace(",\n", "\n"))):
                    swallowing.append(number)
        yield sheet_row, row
    for numbers, cause in (
        (short, "fewer cells than the header, perhaps from a line break outside quotes"),
        (swallowing, "a quoted cell that seems to hold further rows, perhaps from a stray quote"),
    ):
        if numbers:
            others = f" and {len(numbers) - 1:,} more have" if len(numbers) > 1 else " has"
            request.warn(f"row {numbers[0]}{others} {cause}")
