"""CSV that a spreadsheet opens as it was written."""

import csv
import re
from collections.abc import Iterable
from datetime import datetime, time
from pathlib import Path

from centrosum.system.files import atomic_path

FORMULA = re.compile(r"(?![+-]?[\d.,]*(?:[eE][+-]?\d+)?%?\Z)\s*[=+\-@]")
"""What a spreadsheet would calculate. A signed number is only a number."""


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    # Excel needs the byte-order mark to see UTF-8, and LibreOffice parts unquoted cells at ";".
    with (
        atomic_path(path) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream,
    ):
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
        writer.writerow(map(_text, header))
        writer.writerows(map(_text, row) for row in rows)


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if FORMULA.match(cell) else cell
    if cell is None:
        return ""
    if isinstance(cell, datetime) and cell.time() == time() and cell.tzinfo is None:
        return cell.date().isoformat()
    return _text(str(cell))
