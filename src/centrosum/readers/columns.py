"""Which column holds the text, and how a row becomes a document."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice
from typing import cast

import numpy as np

from centrosum.readers.repeats import Repeats, are_own_ids, is_id_name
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
_WRAPPER = re.compile(r"\.(?:label|value|rendered|runs|rich_text|ops|\$t|_)$")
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


def names_text(names: Iterable[str], request: Request) -> bool:
    if (wanted := request.text_column) is None:
        return any(map(is_text_name, names))
    return any(
        key(wanted) in (key(name), key(leaf(name))) or wanted.endswith(f".{name}") for name in names
    )


def cell_text(value: object) -> str:
    """A cell as text: empty where the value is missing, and 5 rather than 5.0."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # A float32 of 0.7 reaches Python as 0.699999988079071.
    if isinstance(value, float) and len(str(value)) > 15 and _is_float32(value):
        return str(np.float32(value))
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


def _is_float32(value: float) -> bool:
    return abs(value) < 1e38 and float(np.float32(value)) == value


def is_missing(cell: str) -> bool:
    return not cell or cell.isspace() or (len(cell) < 14 and cell.strip().lower() in _MISSING)


def is_unanswered(cell: str) -> bool:
    """To "What would you change?", "None" is an answer."""
    return is_missing(cell) and cell.strip().lower() != "none"


def count_words(cell: str) -> int:
    """Roughly how many words of prose a cell holds; addresses and identifiers hold none."""
    cell = cell[:300].strip()
    return 0 if _NOT_PROSE.fullmatch(cell) else len(_WORD.findall(cell))


class ChosenColumns:
    """A table's chosen columns, which turn each of its rows into a document."""

    def __init__(
        self,
        names: tuple[str, ...],
        questions: tuple[str, ...],
        sample: Sequence[Sequence[str]],
        request: Request,
    ) -> None:
        self.names, self._questions, self._request = names, questions, request
        added = [pair for pair in request.partition if key(pair[0]) not in map(key, names)]
        self._all_names = (*names, *(name for name, _ in added))
        self._added = tuple(value for _, value in added)
        self._group_at = None if request.group_by is None else self._find(request.group_by)
        self._texts_at = self._choose_text(sample)
        self.text_at = self._texts_at[-1]
        self._speaker_at = next((at for at, n in enumerate(names) if key(n) in _SPEAKER), None)
        self._id_at = None if request.as_written else self._choose_id(sample)
        self.used = {*self._texts_at, self._group_at, self._speaker_at, self._id_at}
        self._groups: dict[str, str] = {}
        self._repeats = Repeats(request.seen)
        self._rows = self._empty = 0

    def documents(
        self, number: int, row: Sequence[str], cells: Sequence[object], sheet_row: int | None = None
    ) -> list[Document]:
        """The row's document, unless it has no text and records are not being kept."""
        if self._added:
            row = [*(_at(row, at) for at in range(len(self.names))), *self._added]
        (text, prose), keep = self._text(row), self._request.keep_records
        group = None if self._group_at is None else self._group(_at(row, self._group_at))
        self._rows += 1
        if not any(map(str.isalnum, text)):  # A full stop or an emoji makes no sentence.
            self._empty += 1
        elif self._id_at is not None and not is_missing(name := _at(row, self._id_at)):
            text, prose = (
                ("", None) if self._repeats.is_repeat(name, text, group) else (text, prose)
            )
        if not (text or keep):
            return []
        record = Record(self._all_names, (*cells, *self._added), self._questions) if keep else None
        speaker = (
            ""
            if self._speaker_at is None
            else without_surrogates(_at(row, self._speaker_at).strip())
        )
        turns = ((0, speaker),) if speaker else ()
        source = self._request.source
        return [
            Document(
                without_surrogates(text), source, number, group, prose, record, (), turns, sheet_row
            )
        ]

    def report(self) -> None:
        warn, repeats, records = self._request.warn, self._repeats, f"{self._rows:,} records"
        column = listed([self.names[self.text_at]]) or "the text column"
        # Where no record has any, the summarizer's own refusal says so.
        if 0 < self._empty < self._rows and not self._request.as_written:
            warn(f"no text in {column} for {self._empty:,} of {records}")
        if len(self._texts_at) > 1:
            warn(f"{len(self._texts_at)} columns are named {column}, and are read as one text")
        if repeats.count:
            warn(f"{repeats.count:,} of {records} repeat an id and its text, and are left out")
        if repeats.changed:
            warn(f"{repeats.changed:,} of {records} repeat an id with other text, and are counted")
        repeats.finish()

    def _text(self, row: Sequence[str]) -> tuple[str, tuple[tuple[int, int], ...] | None]:
        """With each cell's span, where columns of one name are joined."""
        if len(self._texts_at) == 1:
            return "" if is_unanswered(text := _at(row, self.text_at)) else text, None
        parts = [cell for at in self._texts_at if not is_missing(cell := _at(row, at))]
        starts = accumulate((len(part) + 2 for part in parts), initial=0)
        spans = tuple((at, at + len(part)) for at, part in zip(starts, parts, strict=False))
        return "\n\n".join(parts), spans

    def _choose_id(self, sample: Sequence[Sequence[str]]) -> int | None:
        # "author.id" is not the record's, unless the text is "author.text".
        text_name = _WRAPPER.sub("", self.names[self.text_at])
        prefix = text_name.removesuffix(leaf(text_name))
        for at, name in enumerate(self.names):
            if at not in self._texts_at and is_id_name(_WRAPPER.sub("", name).removeprefix(prefix)):
                pairs = ((_at(row, at), self._text(row)[0]) for row in sample)
                if are_own_ids(pairs):
                    return at
        return None

    def _group(self, cell: str) -> str:
        """Names that differ only in spacing or Unicode form are one, spelled as it first was."""
        if cell not in self._groups:
            name = unicodedata.normalize(
                "NFC", " ".join(_UNSEEN.sub("", without_surrogates(cell)).split())
            )
            same = unicodedata.normalize("NFKC", name)
            self._groups[cell] = self._groups.setdefault(same, name or BLANK_GROUP)
        return self._groups[cell]

    def _find(self, name: str) -> int:
        return find_column(name, self._all_names, self._questions, self._request.source)

    def _choose_text(self, sample: Sequence[Sequence[str]]) -> list[int]:
        """One column, or all those that repeat its name, as a ticket's comments do."""
        known = f"the columns are {listed(self.names, self._questions)}"
        if (wanted := self._request.text_column) is not None:
            same = self._named(wanted) or self._named(wanted, key)
            if len({self.names[at] for at in same}) != 1:
                same = [at for at in [self._find(wanted)] if at < len(self.names)]
            values = "".join(_at(row, at) for row in sample for at in same).strip()
            if not same or (values and not any(map(str.isalpha, values))):
                raise self._request.refusal(f"the column '{wanted}' holds no words; {known}")
            return same
        found = [0] if len(self.names) == 1 else _likely_text(self.names, sample, self._group_at)
        if len({self.names[at] or at for at in found}) != 1:
            raise self._request.refusal(
                f"say which column holds the text with --text-column; {known}"
            )
        return self._named(self.names[found[0]]) if self.names[found[0]] else found

    def _named(self, wanted: str, spelled: Callable[[str], str] = str) -> list[int]:
        return [at for at, name in enumerate(self.names) if spelled(name) == spelled(wanted)]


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
    # A closing "Comments" that few filled in is not the text, beside questions that all answered.
    filled = {i: sum(not is_missing(_at(row, i)) for row in sample) for i in leading}
    better_filled = [
        i for i in prose if len(values[i]) >= 2 * max(filled.values()) and words[i] > best
    ]
    if better_filled and not set(better_filled) & set(named):
        return leading + better_filled
    # A "response" of yes or no, beside a column of prose, may not be the text after all.
    return [index for index in leading if index in prose or words[index] * 4 >= most or not prose]


def without_surrogates(text: str) -> str:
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
        first_spelling = spellings.setdefault(key(name), name)
        if first_spelling != name and any(
            first_spelling in record and name in record for record in head
        ):
            spellings[f" {name}"] = name
    names = tuple(spellings.values())
    if not names:
        return
    sample = [[cell_text(record.get(name)) for name in names] for record in head[:SAMPLE_ROWS]]
    table = ChosenColumns(names, tuple(map(leaf, names)), sample, request)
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
