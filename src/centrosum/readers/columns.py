"""Which column holds the text, and how a row becomes a document."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import cast

from centrosum.readers.request import Request
from centrosum.text.document import Document
from centrosum.text.record import Record, find_column, listed
from centrosum.text.record import key as key

SAMPLE_ROWS = 1000
BLANK_GROUP = "(blank)"

_TEXT_NAMES = frozenset(
    "text review reviewtext reviewbody reviewcontent body content comment commenttext feedback "
    "message article document sentence response answer opinion tweet post fulltext".split()
)
# What spreadsheets, databases and pandas write in place of a missing value.
_MISSING = frozenset(["nan", "null", "none", "n/a", "#n/a", "na", "<na>", "nat", "\\n", "-", "--"])
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]{1,2}|[^\W\d_]{2,}")
_NOT_PROSE = re.compile(r"\S*[/@_\\]\S*|[\x21-\x7e]*\d[\x21-\x7e]*|[\[{].*[\]}]")


def is_text_name(name: str) -> bool:
    name = key(name.rpartition(".")[2] or name)
    return name in _TEXT_NAMES or name.removesuffix("s") in _TEXT_NAMES


def cell_text(value: object) -> str:
    """A cell as text: empty where the value is missing, and 5 rather than 5.0."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "\n\n".join(value)
    if isinstance(value, list | dict):
        return ""
    if getattr(value, "ndim", 0) == 1:  # a list inside a data frame
        return cell_text(list(cast("Iterable[object]", value)))
    text = str(value)
    return "" if is_missing(text) else text


def is_missing(cell: str) -> bool:
    return not cell or cell.isspace() or (len(cell) < 8 and cell.strip().lower() in _MISSING)


def count_words(cell: str) -> int:
    """Roughly how many words of prose a cell holds; addresses and identifiers hold none."""
    cell = cell[:300].strip()
    return 0 if _NOT_PROSE.fullmatch(cell) else len(_WORD.findall(cell))


def choose_columns(
    names: tuple[str, ...], sample: Sequence[Sequence[str]], request: Request
) -> tuple[int, int | None]:
    """The positions of the text column and of the group column, if there is one."""
    by = request.group_by
    group = None if by is None else find_column(by, names, (), request.source)
    if request.text_column is not None:
        text = find_column(request.text_column, names, (), request.source)
        values = "".join(row[text] for row in sample if text < len(row)).strip()
        if values and not any(map(str.isalpha, values)):
            raise request.refusal(
                f"the column '{names[text]}' holds no words; the columns are {listed(names)}"
            )
        return text, group
    found = [0] if len(names) == 1 else _likely_text(names, sample, group)
    if len(found) != 1:
        raise request.refusal(
            f"say which column holds the text with --text-column; the columns are {listed(names)}"
        )
    return found[0], group


def _likely_text(
    names: Sequence[str], sample: Sequence[Sequence[str]], group: int | None
) -> list[int]:
    # Repeated values, such as a product's long name, count once.
    values = {
        index: {row[index] for row in sample if index < len(row) and not is_missing(row[index])}
        for index in range(len(names))
        if index != group
    }
    words = {index: sum(map(count_words, cells)) for index, cells in values.items()}
    prose = [index for index in words if words[index] >= 3 * max(1, len(values[index]))]
    named = [index for index in words if is_text_name(names[index])]
    most = max(words.values())
    if not named:
        return [index for index in prose if words[index] * 2.5 > most]
    best = max(words[index] for index in named)
    leading = [index for index in named if words[index] * 4 >= best]
    # A "response" of yes or no, beside a column of prose, may not be the text after all.
    return [index for index in leading if index in prose or words[index] * 4 >= most or not prose]


def make_document(
    text: str, row: int | None, group: str | None, request: Request, record: Record | None = None
) -> Document:
    if group is not None:
        group = sys.intern(_whole(" ".join(group.split()))) or BLANK_GROUP
    return Document(_whole(text), request.source, row, group, None, record)


def _whole(text: str) -> str:
    """JSON and Python can hold half of a surrogate pair, which no encoder or file will take."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def record_documents(
    records: Iterable[Mapping[str, object]], request: Request, first_row: int = 1
) -> Iterator[Document]:
    """Documents from records, whose keys may differ from one to the next."""
    records = iter(records)
    head = list(islice(records, None if request.keep_records else SAMPLE_ROWS))
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(name for record in head for name in record):
        # Keys that differ only in case are one column, unless one record has both.
        twin = spellings.setdefault(key(name), name)
        if twin != name and any(twin in record and name in record for record in head):
            spellings[f" {name}"] = name
    names = tuple(spellings.values())
    if not names:
        return
    sample = [[cell_text(record.get(name)) for name in names] for record in head[:SAMPLE_ROWS]]
    text_at, group_at = choose_columns(names, sample, request)
    for row, record in enumerate(chain(head, records), first_row):
        text = cell_text(_field(record, names[text_at]))
        if request.keep_records or not is_missing(text):
            group = None if group_at is None else cell_text(_field(record, names[group_at]))
            kept = None
            if request.keep_records:
                kept = Record(names, tuple(_field(record, name) for name in names))
            yield make_document("" if is_missing(text) else text, row, group, request, kept)


def _field(record: Mapping[str, object], name: str) -> object:
    if name not in record:
        name = next((other for other in record if key(other) == key(name)), name)
    return record.get(name)
