"""What a summarizer returns."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["decoded", "extracted", "composed"]
Sentiment = Literal["positive", "negative", "neutral", "mixed"]
ThemeId = int | str
"""A number from 1, unless a codebook names its themes otherwise."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """An input sentence: `text` is the slice `start:end` of its cell or extracted text."""

    text: str
    source: str | None
    row: int | None
    start: int
    end: int
    page: int | None = None
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class SummarySentence:
    """A theme: its statement, the sentences (`support`) and records (`documents`) that are in it.

    `evidence` holds the closest of them, best first. `counterpart` is the theme that takes the
    other side on the same subject. `examples` are what a codebook keeps of it, and `members` a
    longer list than `evidence`, for a report.
    """

    text: str
    kind: Kind
    support: int
    evidence: tuple[Evidence, ...]
    id: ThemeId = 0
    label: str = ""
    sentiment: Sentiment = "neutral"
    documents: int = 0
    counterpart: ThemeId | None = None
    examples: tuple[str, ...] = field(default=(), repr=False, compare=False)
    members: tuple[Evidence, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class MapPoint:
    """An input sentence in two dimensions; `theme` indexes `Summary.sentences`, or is None."""

    x: float
    y: float
    theme: int | None
    text: str


@dataclass(frozen=True, slots=True)
class Summary:
    """The summary of one group.

    `input_sentences` counts before duplicates are merged, and `input_documents` counts records
    with text. `uncoded_documents` of them are in no theme, and `non_answers` of those say nothing.
    `support_estimated` is true where a large group's counts rest on cheaper vectors. `notes` are
    things the reader should be told, such as a query that matched nothing. `points` is a sample of
    the input, for a map.
    """

    sentences: tuple[SummarySentence, ...]
    input_sentences: int
    group: str | None = None
    support_estimated: bool = False
    notes: tuple[str, ...] = ()
    points: tuple[MapPoint, ...] = field(default=(), repr=False, compare=False)
    input_documents: int = 0
    uncoded_documents: int = 0
    non_answers: int = 0
    matched_documents: int | None = None

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def __str__(self) -> str:
        return self.text
