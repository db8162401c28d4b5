"""The units of input."""

from bisect import bisect_right
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple, Self

from centrosum.text.record import Record


@dataclass(frozen=True, slots=True)
class Document:
    """One file's extracted text, or one table cell.

    `prose` lists the spans of `text` that may be summarized, each split on its own, so that a
    reader can leave out headings, code and tables without moving any offset. None means all.
    `record` is the cell's whole row, if the reader was asked to keep it. `pages` holds the offset
    at which each page starts, and `turns` that of each turn in a conversation, with its speaker.
    `row` counts records, while `sheet_row` is the number that a spreadsheet shows beside the row.
    """

    text: str
    source: str | None = None
    row: int | None = None
    group: str | None = None
    prose: tuple[tuple[int, int], ...] | None = None
    record: Record | None = field(default=None, hash=False)
    pages: tuple[int, ...] = ()
    turns: tuple[tuple[int, str | None], ...] = ()
    sheet_row: int | None = field(default=None, compare=False)

    def page_at(self, offset: int) -> int | None:
        """The page, counted from 1, that holds this offset of `text`."""
        return bisect_right(self.pages, offset) or None

    def speaker_at(self, offset: int) -> str | None:
        turn = bisect_right(self.turns, offset, key=itemgetter(0))
        return self.turns[turn - 1][1] if turn else None


class _Span(NamedTuple):
    text: str
    start: int
    end: int


class Sentence(_Span):
    """A span of a document, in code points: `text == document.text[start:end]`.

    `cleaned` is the sentence as it is embedded and shown. It stands outside the tuple, which
    programs unpack into three.
    """

    cleaned: str

    def __new__(cls, text: str, start: int, end: int, cleaned: str | None = None) -> Self:
        sentence = tuple.__new__(cls, (text, start, end))
        sentence.cleaned = text if cleaned is None else cleaned
        return sentence
