"""The units of input."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Document:
    """One file's extracted text, or one table cell.

    `prose` lists the spans of `text` that may be summarized, each split on its own, so that a
    reader can leave out headings, code and tables without moving any offset. None means all.
    """

    text: str
    source: str | None = None
    row: int | None = None
    group: str | None = None
    prose: tuple[tuple[int, int], ...] | None = None


class Sentence(NamedTuple):
    """A span of a document, in code points: `text == document.text[start:end]`."""

    text: str
    start: int
    end: int
