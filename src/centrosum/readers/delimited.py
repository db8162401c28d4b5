"""CSV and TSV, with whichever separator the file turns out to use."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from centrosum.readers import columns, limits
from centrosum.readers.decoding import iter_lines
from centrosum.readers.request import Request
from centrosum.readers.table import table_documents
from centrosum.text.document import Document

_DELIMITERS = "\t;,|"
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_ROWS = 200
_HEADED = 2
_HAS_FIGURE = re.compile(r"[^\s\d]{0,40}\d.{0,40}")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


def read(text: str, request: Request) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))
    if hint := _EXCEL_HINT.match(text):
        text, delimiter = "\n" + text[hint.end() :], hint.group(1)
    else:
        # A table of one column has no separator, so its commas are all text.
        delimiter = find_delimiter(text, request) or "\x1f"
    # Excel does not show the line that gives it the hint.
    rows = enumerate(_rows(text, delimiter, request), 0 if hint else 1)
    return table_documents(rows, request, delimiter)


def is_table(head: str, request: Request) -> bool:
    """Whether text with no telling suffix is a table: it has a header that names a column."""
    if _EXCEL_HINT.match(head):
        return True
    wanted = request.text_column or request.group_by
    if wanted and columns.key(head.partition("\n")[0]) == columns.key(wanted):
        return True
    head = head[:20_000]
    if wanted is not None:
        return max(_score(head, mark, request) for mark in _DELIMITERS) > 0.9
    marks = (mark for mark in _DELIMITERS if head.count(mark) > head.count(f"{mark} "))
    return any(_score(head, mark, request) > _HEADED + 0.6 for mark in marks)


def find_delimiter(text: str, request: Request) -> str | None:
    """The separator that gives most rows the same number of cells as a header.

    csv.Sniffer fails on quoted line breaks, and CleverCSV cuts one column of prose at its commas.
    """
    scores = {mark: _score(text[:_SAMPLE_CHARACTERS], mark, request) for mark in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0.5 else None


def _score(sample: str, delimiter: str, request: Request) -> float:
    """The share of rows that have the usual width, plus _HEADED if a header names the text."""
    reader = csv.reader(iter_lines(sample), delimiter=delimiter, skipinitialspace=True)
    rows = list(islice((row for row in reader if "".join(row).strip()), _SAMPLE_ROWS))
    wanted = columns.key(request.text_column or request.group_by or "")
    headed = [
        row
        for row in rows[:30]
        if any(
            columns.is_text_name(cell) or (wanted and columns.key(cell) == wanted) for cell in row
        )
        and all(len(cell) < 200 and not cell.rstrip().endswith((".", "!")) for cell in row)
    ]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
    if any(len(row) > 1 for row in headed):
        return _HEADED + count / len(rows)
    table = rows[next(index for index, row in enumerate(rows) if len(row) == width) :]
    # Commas in prose are followed by a space, and separators seldom are.
    spaced = sample.count(f"{delimiter} ") > 0.8 * sample.count(delimiter) and delimiter in ",;"
    if spaced and (headed or count < len(rows) or width == 2):
        return 0
    return count / len(table) * (count * 3 >= len(rows)) + min(width, 20) / 1000


def _rows(text: str, delimiter: str, request: Request) -> Iterator[list[str]]:
    """Parse strictly, since one unclosed quote would silently swallow the rows after it."""
    pending: list[str] = []

    def lines() -> Iterator[str]:
        for line in iter_lines(text):
            pending.append(line)
            yield line

    padded = text.count(f'{delimiter} "', 0, _SAMPLE_CHARACTERS) > text.count(
        f'{delimiter}"', 0, _SAMPLE_CHARACTERS
    )
    reader = csv.reader(lines(), delimiter=delimiter, strict=True, skipinitialspace=padded)
    width = 0
    while True:
        pending.clear()
        try:
            row = next(reader)
            yield from _unquoted_rows(pending, width, delimiter) or [row]
            width = max(width, len(row))
        except StopIteration:
            return
        except csv.Error:
            if delimiter in "\t\x1f":
                # Such files are often written with no quoting at all.
                yield from (line.rstrip("\n").split(delimiter) for line in pending)
            elif len(pending) == 1 and (cells := _loose_cells(pending[0].rstrip("\n"), delimiter)):
                yield cells
            else:
                raise request.refusal(
                    f"the quote opened on line {reader.line_num - len(pending) + 1} is not closed "
                    'properly; write a quote inside a quoted cell as ""'
                ) from None


def _unquoted_rows(lines: list[str], width: int, delimiter: str) -> list[list[str]]:
    """The whole rows that two stray quotes have made one, in a file that quotes nothing."""
    if len(lines) < 2 or delimiter not in "\t|":
        return []
    rows = [line.rstrip("\n").split(delimiter) for line in lines if line.strip()]
    if len(rows) < 2 or width < 2 or any(len(each) != width for each in rows):
        return []
    # With two columns, a tab on each line of a real cell could be chance.
    is_figures = (all(map(_HAS_FIGURE.fullmatch, cells)) for cells in zip(*rows, strict=True))
    return rows if width > 2 or any(is_figures) else []


def _loose_cells(line: str, delimiter: str) -> list[str]:
    """Split a line whose inner quotes were not doubled, or were escaped with a backslash."""
    mark = re.escape(delimiter)
    cells = re.findall(rf'(?:^|{mark})(?:"(.{{0,5000}}?)(?<!\\)" *(?={mark}|$)|([^{mark}]*))', line)
    if any(bare.startswith('"') and bare.count('"') % 2 for _, bare in cells):
        return []
    return [quoted.replace('\\"', '"').replace('""', '"') or bare for quoted, bare in cells]
