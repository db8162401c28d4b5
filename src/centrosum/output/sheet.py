"""Tables in an Excel file, streamed row by row, with every cell as it was given."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from centrosum.errors import InputError
from centrosum.system import drafts
from centrosum.system.files import atomic_path

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_LINE_HEIGHT, _MOST_LINES = 15, 25
_EXACT_BELOW = 10**15
_FIRST_DAY = date(1900, 3, 1)  # Programs disagree about earlier days.
_SURROGATE = re.compile("[\ud800-\udfff]")
_STYLES: dict[object, dict[str, object]] = {
    "header": {"bold": True, "bg_color": "#E8EDF4", "bottom": 1, "text_wrap": True},
    "plain": {},
    "left": {"align": "left"},
    "wrapped": {"text_wrap": True},
    "count": {"num_format": "#,##0"},
    "share": {"num_format": "0.0%"},
    "mean": {"num_format": "0.00"},
    "score": {"num_format": "0.0"},
    "chance": {"num_format": "0.0E+00"},
    datetime: {"num_format": "yyyy-mm-dd hh:mm:ss"},
    date: {"num_format": "yyyy-mm-dd"},
    time: {"num_format": "hh:mm:ss"},
    timedelta: {"num_format": "[h]:mm:ss"},
}


class Column(NamedTuple):
    name: str
    width: int = 11
    style: str = "plain"


class Book:
    def __init__(self, path: Path, workbook: Any) -> None:
        self._path, self._workbook = path, workbook
        self._styles = {
            name: workbook.add_format({"valign": "top"} | style) for name, style in _STYLES.items()
        }

    def add(self, name: str, columns: Sequence[Column], rows: Iterable[Sequence[object]]) -> None:
        """A sheet with its header frozen and filters on."""
        sheet, last = self._workbook.add_worksheet(name), 0
        checked = within_limits(self._path, [column.name for column in columns], rows)
        for at, column in enumerate(columns):
            sheet.set_column(at, at, column.width)
        heads = [column._replace(style="header") for column in columns]
        for last, row in enumerate(checked):
            cells = list(zip(columns if last else heads, row, strict=True))
            # LibreOffice does not fit a row to its wrapped text.
            if (lines := max(_lines(*pair) for pair in cells)) > 1:
                sheet.set_row(last, _LINE_HEIGHT * min(lines, _MOST_LINES))
            for at, (column, cell) in enumerate(cells):
                self._write(sheet, last, at, cell, column.style)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, last, len(columns) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A:XFD"})
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)

    def _write(self, sheet: Any, row: int, at: int, cell: object, style: str) -> None:
        cell = _native(cell)
        if cell is None or cell == "":
            return
        if isinstance(cell, bool):
            sheet.write_boolean(row, at, cell, self._styles[style])
        elif _is_exact(cell):
            sheet.write_number(row, at, cell, self._styles[style])
        elif kind := _kind_of_time(cell):
            sheet.write_datetime(row, at, cell, self._styles[kind])
        else:
            # Unlike `write`, this never makes a formula, a link or a number of text.
            sheet.write_string(row, at, _SURROGATE.sub("\ufffd", str(cell)), self._styles[style])


@contextmanager
def new_book(path: Path, title: str = "") -> Iterator[Book]:
    """The file appears whole or not at all. Rows wait beside it, and not in memory."""
    with atomic_path(path) as draft, _scratch_folder(path) as rows:
        options = {"constant_memory": True, "tmpdir": str(rows), "use_zip64": True}
        workbook = xlsxwriter.Workbook(draft, options)
        workbook.set_properties({"title": title})
        yield Book(path, workbook)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None


@contextmanager
def _scratch_folder(path: Path) -> Iterator[Path]:
    folder = drafts.draft_path(path, "rows")
    try:
        folder.mkdir(0o700, exist_ok=True)
        yield folder
    finally:
        drafts.remove(folder)


def within_limits(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> Iterator[Sequence[object]]:
    """The header and then the rows, up to an InputError at the first that Excel would cut."""

    def refusal(cause: str) -> InputError:
        return InputError(f"{path}: {cause}; --coded FILE.csv has no such limit")

    if len(header) > MOST_COLUMNS:
        raise refusal(f"Excel holds {MOST_COLUMNS:,} columns, and this needs {len(header):,}")
    if any(map(_is_too_long, header)):
        raise refusal(f"Excel holds {MOST_CHARACTERS:,} characters a cell, and a header has more")
    yield header
    for number, row in enumerate(rows, 1):
        if number >= MOST_ROWS:
            raise refusal(f"Excel holds {MOST_ROWS - 1:,} rows under a header, and this has more")
        for name, cell in zip(header, row, strict=False):
            if _is_too_long(cell):
                where = f"'{name[:60]}' of record {number:,}"
                raise refusal(
                    f"Excel holds {MOST_CHARACTERS:,} characters a cell, and {where} has more"
                )
        yield row


def _lines(column: Column, cell: object) -> int:
    if "text_wrap" not in _STYLES[column.style]:
        return 1
    return sum(len(wrap(line, column.width - 1)) for line in str(cell).splitlines())


def _is_too_long(cell: object) -> bool:
    """Excel counts in UTF-16, where an emoji takes two places."""
    text = str(cell)
    if len(text) <= MOST_CHARACTERS // 2:
        return False
    return len(text.encode("utf-16-le", "surrogatepass")) > 2 * MOST_CHARACTERS


def _native(cell: object) -> object:
    """NumPy's and databases' numbers as Python's, unless that would lose digits."""
    if isinstance(cell, np.floating):
        return float(str(cell))
    if isinstance(cell, np.integer | np.bool_):
        return cell.item()
    if isinstance(cell, Decimal) and cell.is_finite() and abs(cell) < _EXACT_BELOW:
        return float(cell) if Decimal(f"{float(cell):.15g}") == cell else cell
    return cell


def _is_exact(cell: object) -> bool:
    """Excel keeps fifteen digits, so a longer whole number, such as an id, goes in as text."""
    if isinstance(cell, int):
        return abs(cell) < _EXACT_BELOW
    return isinstance(cell, float) and math.isfinite(cell)


def _kind_of_time(cell: object) -> type | None:
    """None for what Excel cannot hold as a time: a zone, an early day, a negative duration."""
    if getattr(cell, "tzinfo", None):
        return None
    if isinstance(cell, date):
        if cell.toordinal() < _FIRST_DAY.toordinal():
            return None
        return datetime if isinstance(cell, datetime) and cell.time() != time() else date
    if isinstance(cell, timedelta):
        return timedelta if cell >= timedelta() else None
    return time if isinstance(cell, time) else None
