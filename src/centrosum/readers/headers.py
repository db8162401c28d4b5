"""Where a table's header is, and what it calls the columns."""

import re
from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from centrosum.readers import columns
from centrosum.readers.request import Request

Rows = Sequence[Sequence[str]]

_MAX_TITLE_ROWS = 30
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_NUMBER_OR_TIME = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*(?:[AP]M)?")
_QUESTION_CODE = re.compile(r"Q(?:ID)?\d[\w.#]*")


class Header(NamedTuple):
    """The columns' names and second names, and the rows of the table that are taken up by them."""

    names: tuple[str, ...]
    questions: tuple[str, ...]
    rows: range


def read_header(head: Rows, request: Request) -> Header:
    position = _first_wide_row(head, request)
    for upper in range(min(position + 1, len(head) - 1)):
        if _is_second_header(head[upper], head[upper + 1], head[upper + 2 : upper + 50]):
            return _survey_header(head, upper)
    if _is_data(head[position], head[position + 1 :], request):
        numbers = range(1, max(map(len, head)) + 1)
        return Header(tuple(f"column {n}" for n in numbers), (), range(position, position))
    return Header(tuple(name.strip() for name in head[position]), (), range(position, position + 1))


def _is_second_header(upper: Sequence[str], lower: Sequence[str], below: Rows) -> bool:
    """Survey tools give the questions, or their choices, a header row of their own."""
    pairs = [(name.strip(), cell.strip()) for name, cell in zip(upper, lower, strict=False)]
    if _is_import_ids(lower):
        return True
    if sum(bool(name) for name, _ in pairs) < 2 and not (below and _is_import_ids(below[0])):
        return False
    if list(upper) == list(lower) or any(map(_NUMBER_OR_TIME.fullmatch, upper)):
        return False
    if "Open-Ended Response" in lower or (below and _is_import_ids(below[0])):
        return True
    values = [[row[at] for row in below if "".join(row[at : at + 1])] for at in range(len(pairs))]
    counted = [
        pair
        for pair, cells in zip(pairs, values, strict=True)
        if pair[0] and cells and all(map(_NUMBER_OR_TIME.fullmatch, cells))
    ]
    if any(_NUMBER_OR_TIME.fullmatch(cell) for _, cell in counted):
        return False
    echoes = sum(bool(name) and columns.key(name) == columns.key(cell) for name, cell in pairs)
    asks = sum(bool(_QUESTION_CODE.fullmatch(name)) and "?" in cell for name, cell in pairs)
    worded = sum(columns.count_words(cell) >= 2 for _, cell in counted)
    spans = bool(counted) and not pairs[0][1] and any(cell and not name for name, cell in pairs)
    return spans or echoes + asks + worded * bool(echoes) >= 2


def _is_import_ids(row: Sequence[str]) -> bool:
    return any(cell.startswith(('{"ImportId"', "{'ImportId'")) for cell in row)


def _survey_header(head: Rows, upper: int) -> Header:
    last = upper + 1 + any(map(_is_import_ids, head[upper + 2 : upper + 3]))
    lower = () if _is_import_ids(head[upper + 1]) else head[upper + 1]
    width = max(len(head[upper]), len(lower))
    above, questions = (
        (*map(str.strip, row), *[""] * width)[:width] for row in (head[upper], lower)
    )
    names, spanning = [], ""
    for name, question in zip(above, questions, strict=True):
        spanning = name or spanning
        names.append(name or (question and f"{spanning} - {question}".removeprefix(" - ")))
    return Header(tuple(names), questions, range(upper, last + 1))


def _first_wide_row(head: Rows, request: Request) -> int:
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


def _is_data(row: Sequence[str], below: Rows, request: Request) -> bool:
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
