"""Which column holds the text, and how a row becomes a document."""

import re
import unicodedata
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
_MISSING = frozenset(
    r"nan null none n/a na <na> nat \n - -- #n/a #ref! #value! #name? #div/0! #num! #null! #spill! "
    "#calc! #error! #field! #blocked! #connect! #busy! #unknown! #getting_data".split()
)
# Feeds wrap a field's value in an object of its own: "content.label".
_WRAPPER = re.compile(r"\.(?:label|value|rendered|\$t|_)$")
_SPEAKER = ("speaker", "speakername")
_UNSEEN = re.compile("[\u200b\u200e\u200f\u2060\ufeff\xad]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]{1,2}|[^\W\d_]{2,}")
_NOT_PROSE = re.compile(r"\S*[/@_\\]\S*|[\x21-\x7e]*\d[\x21-\x7e]*|[\[{].*[\]}]")


def leaf(name: str) -> str:
    """A nested field's own name."""
    return _WRAPPER.sub("", name).rpartition(".")[2] or name


def is_text_name(name: str) -> bool:
    name = key(leaf(name))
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
    return not cell or cell.isspace() or (len(cell) < 14 and cell.strip().lower() in _MISSING)


def count_words(cell: str) -> int:
    """Roughly how many words of prose a cell holds; addresses and identifiers hold none."""
    cell = cell[:300].strip()
    return 0 if _NOT_PROSE.fullmatch(cell) else len(_WORD.findall(cell))


class Table:
    """A table's chosen columns, which turn each of its rows into a document."""

    def __init__(
        self,
        names: tuple[str, ...],
        questions: tuple[str, ...],
        sample: Sequence[Sequence[str]],
        request: Request,
    ) -> None:
        self.names, self._questions, self._request = names, questions, request
        self._group_at = None if request.group_by is None else self._find(request.group_by)
        self.text_at = self._choose_text(sample)
        self._speaker_at = next((at for at, n in enumerate(names) if key(n) in _SPEAKER), None)
        self.used = {self.text_at, self._group_at, self._speaker_at}
        self._groups: dict[str, str] = {}
        self._rows = self._empty = 0

    def documents(self, number: int, row: Sequence[str], cells: Sequence[object]) -> list[Document]:
        """The row's document, unless it has no text and records are not being kept."""
        text, keep = _at(row, self.text_at), self._request.keep_records
        self._rows += 1
        if is_missing(text):
            text = ""
            self._empty += 1
            if not keep:
                return []
        elif not any(map(str.isalnum, text)):  # A full stop or an emoji makes no sentence.
            self._empty += 1
        group = None if self._group_at is None else self._group(_at(row, self._group_at))
        record = Record(self.names, tuple(cells), self._questions) if keep else None
        speaker = "" if self._speaker_at is None else whole(_at(row, self._speaker_at).strip())
        turns = ((0, speaker),) if speaker else ()
        return [Document(whole(text), self._request.source, number, group, None, record, (), turns)]

    def report(self) -> None:
        # Where no record has any, the summarizer's own refusal says so.
        if 0 < self._empty < self._rows:
            column = listed([self.names[self.text_at]]) or "the text column"
            self._request.warn(f"no text in {column} for {self._empty:,} of {self._rows:,} records")

    def _group(self, cell: str) -> str:
        """Names that differ only in spacing or Unicode form are one, spelled as it first was."""
        if cell not in self._groups:
            name = unicodedata.normalize("NFC", " ".join(_UNSEEN.sub("", whole(cell)).split()))
            same = unicodedata.normalize("NFKC", name)
            self._groups[cell] = self._groups.setdefault(same, name or BLANK_GROUP)
        return self._groups[cell]

    def _find(self, name: str) -> int:
        return find_column(name, self.names, self._questions, self._request.source)

    def _choose_text(self, sample: Sequence[Sequence[str]]) -> int:
        known = f"the columns are {listed(self.names, self._questions)}"
        if self._request.text_column is not None:
            at = self._find(self._request.text_column)
            values = "".join(_at(row, at) for row in sample).strip()
            if values and not any(map(str.isalpha, values)):
                raise self._request.refusal(
                    f"the column '{self.names[at]}' holds no words; {known}"
                )
            return at
        found = [0] if len(self.names) == 1 else _likely_text(self.names, sample, self._group_at)
        if len(found) != 1:
            raise self._request.refusal(
                f"say which column holds the text with --text-column; {known}"
            )
        return found[0]


def _at(row: Sequence[str], position: int) -> str:
    return row[position] if position < len(row) else ""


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


def whole(text: str) -> str:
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
    table = Table(names, tuple(map(leaf, names)), sample, request)
    # Most fields of a wide record are never looked at.
    needed = [at for at in range(len(names)) if request.keep_records or at in table.used]
    for number, record in enumerate(chain(head, records), first_row):
        cells: list[object] = [None] * len(names)
        row = [""] * len(names)
        for at in needed:
            cells[at] = _field(record, names[at])
            row[at] = cell_text(cells[at])
        yield from table.documents(number, row, cells)
    table.report()


def _field(record: Mapping[str, object], name: str) -> object:
    if name not in record:
        name = next((other for other in record if key(other) == key(name)), name)
    return record.get(name)
