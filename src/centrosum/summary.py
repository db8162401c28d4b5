"""What a summarizer returns."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["decoded", "extracted", "composed"]


@dataclass(frozen=True, slots=True)
class Evidence:
    """An input sentence: `text` is the slice `start:end` of its cell or extracted text."""

    text: str
    source: str | None
    row: int | None
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class SummarySentence:
    """One sentence, the number of input sentences in its theme, and the closest, best first."""

    text: str
    kind: Kind
    support: int
    evidence: tuple[Evidence, ...]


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

    `input_sentences` counts before duplicates are merged. `support_estimated` is true where a
    large group's support was estimated from a sample. `notes` are things the reader should be
    told, such as a query that matched nothing. `points` is a sample of the input, for a map.
    """

    sentences: tuple[SummarySentence, ...]
    input_sentences: int
    group: str | None = None
    support_estimated: bool = False
    notes: tuple[str, ...] = ()
    points: tuple[MapPoint, ...] = field(default=(), repr=False, compare=False)

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def __str__(self) -> str:
        return self.text
