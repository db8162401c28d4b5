"""Excel workbooks: every visible sheet that holds a table of text."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from functools import partial
from typing import Any

from centrosum.errors import InputError, import_extra
from centrosum.readers import columns, limits
from centrosum.readers.decoding import normalize
from centrosum.readers.office import as_libraries_expect
from centrosum.readers.request import Request
from centrosum.readers.table import SheetRow, TypedRow, table_documents
from centrosum.text.document import Document

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_UNCALCULATED = re.compile(rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>|<v></v>)?</c>")
_EMPTY_RESULT = re.compile(rb't="str"[^<>]*><f(?:[^<>]*>[^<>]*</f|[^<>]*/)>(?:<v ?/>|<v></v>)</c>')
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F)_")


def read(data: bytes, request: Request) -> Iterator[Document]:
    openpyxl = import_extra("openpyxl", "documents", f"{request.source}: reading XLSX")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
        load = partial(openpyxl.load_workbook, read_only=True, data_only=True)
        try:
            workbook = load(io.BytesIO(as_libraries_expect(data)))
        except (TypeError, ValueError, IndexError):
            # openpyxl is stricter than Excel about fills, colours and fonts.
            workbook = load(io.BytesIO(as_libraries_expect(data, plain_styles=True)))
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        tables = {sheet.title: rows for sheet in sheets if (rows := _rows(sheet, request))}
    found: dict[str, list[Document]] = {}
    refused: dict[str, InputError] = {}
    # A cover sheet reads as a column of text, so sheets that name a text column come first.
    named = [title for title, rows in tables.items() if _names_text(rows, request)]
    for title in named or tables:
        try:
            found[title] = list(table_documents(tables[title], request))
        except InputError as error:
            refused[title] = error
    if refused and all(
        len(found[title]) < max(len(tables[t]) for t in refused) / 2 for title in found
    ):
        raise refused[max(refused, key=lambda title: len(tables[title]))]
    if unread := [title for title in tables if title not in found]:
        request.warn(f"left out sheets with no text column: {', '.join(unread)}")
    for title, documents in found.items():
        source = f"{request.source} [{title}]" if len(found) > 1 else request.source
        yield from (replace(document, source=source) for document in documents)


def _names_text(rows: list[SheetRow], request: Request) -> bool:
    cells = (cell for _, row in rows[:30] for cell in row)
    if request.text_column is None:
        return any(map(columns.is_text_name, cells))
    return columns.key(request.text_column) in map(columns.key, cells)


def _rows(sheet: Any, request: Request) -> list[SheetRow]:
    merged = _merged_cells(sheet, request)
    sheet.reset_dimensions()  # Many programs state a wrong size, which would cut the table short.
    rows, cells = list[SheetRow](), 0
    # For each column in which a merged cell is open: its last row and its value.
    spanning: dict[int, tuple[int, object]] = {}
    for number, padded in enumerate(sheet.iter_rows(values_only=True), 1):
        values = _trimmed(padded)
        if (cells := cells + len(values)) > limits.MAX_CELLS:
            raise request.refusal(f"a sheet is larger than the limit of {limits.MAX_CELLS:,} cells")
        spanning = {at: span for at, span in spanning.items() if span[0] >= number}
        for at, (_, value) in spanning.items() if values else ():
            values += [None] * (at + 1 - len(values))
            values[at] = value
        if any(row := TypedRow(values, _cell, tuple(spanning))):
            rows.append((number, row))
        spanning |= {at: (last, values[at]) for at, last in merged[number] if at < len(values)}
    return rows


def _merged_cells(sheet: Any, request: Request) -> dict[int, list[tuple[int, int]]]:
    """By first row, each one's column and last row. openpyxl's streaming mode does not say."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:
        markup = source.read()
    if count := len(_UNCALCULATED.findall(markup)) - len(_EMPTY_RESULT.findall(markup)):
        request.warn(
            f"formulas with no stored value read as empty ({count:,} on sheet {sheet.title}); "
            "open the workbook in a spreadsheet program and save it"
        )
    merged = defaultdict(list)
    for column, first, last in _MERGED.findall(markup):
        merged[int(first)].append((column_index_from_string(column.decode()) - 1, int(last)))
    return merged


def _trimmed(row: tuple[object, ...]) -> list[object]:
    """The row up to its last value: formatting alone can make it 16,384 cells wide."""
    values: list[object] = []
    left = len(row) - row.count(None)
    for value in row:
        if not left:
            break
        left -= value is not None
        values.append(_unescaped(value) if isinstance(value, str) else value)
    return values


def _unescaped(text: str) -> str:
    return normalize(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))


def _cell(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return columns.cell_text(value)
