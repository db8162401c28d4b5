"""Excel workbooks: every visible sheet that holds a table of text."""

import io
import logging
import warnings
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from typing import Any

from centrosum.errors import InputError, import_extra
from centrosum.readers import columns
from centrosum.readers.decoding import normalize
from centrosum.readers.request import Request
from centrosum.readers.table import TypedRow, table_documents
from centrosum.text.document import Document

logger = logging.getLogger("centrosum")


def read(data: bytes, request: Request) -> Iterator[Document]:
    openpyxl = import_extra("openpyxl", "documents", f"{request.source}: reading XLSX")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        tables = {sheet.title: rows for sheet in sheets if (rows := _rows(sheet))}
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
        logger.warning(
            "%s: left out sheets with no text column: %s", request.source, ", ".join(unread)
        )
    for title, documents in found.items():
        source = f"{request.source} [{title}]" if len(found) > 1 else request.source
        yield from (replace(document, source=source) for document in documents)


def _names_text(rows: list[list[str]], request: Request) -> bool:
    cells = (cell for row in rows[:30] for cell in row)
    if request.text_column is None:
        return any(map(columns.is_text_name, cells))
    return columns.key(request.text_column) in map(columns.key, cells)


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # Many programs state a wrong size, which would cut the table short.
    rows = (TypedRow(row, _cell) for row in sheet.iter_rows(values_only=True))
    return [row for row in rows if any(row)]


def _cell(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return normalize(columns.cell_text(value).replace("_x000D_", "\r"))
