"""A benchmark's unit, and the rule that splits corpora which bring no split of their own."""

from dataclasses import dataclass

from centrosum.text.encoding import guess_encoding

SPLITS = ("validation", "test", "all")


@dataclass(frozen=True, slots=True)
class Topic:
    """Documents to summarize together, and what people wrote of them.

    `lines` is true where each line of a document is one sentence.
    """

    id: str
    split: str
    documents: tuple[str, ...]
    references: tuple[str, ...]
    lines: bool


def split_at(index: int) -> str:
    """The split of the topic at this place in sorted order: every fifth is validation."""
    return "validation" if index % 5 == 4 else "test"


def decode(content: bytes) -> str:
    """Published corpora mix UTF-8 with Windows-1252, even within one release."""
    return content.decode(guess_encoding(content, ("utf-8", "utf-8-sig", "cp1252")), "replace")


def clean_lines(text: str) -> str:
    """Drop blank lines, carriage returns and the spaces around each line."""
    lines = (line.strip() for line in text.replace("\r", "\n").split("\n"))
    return "\n".join(line for line in lines if line)
