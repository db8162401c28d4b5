"""A sentence taken apart, with the way back to its original spelling."""

from collections.abc import Sequence
from typing import NamedTuple

from centrosum.text.tagger import tag
from centrosum.text.tokens import TOKEN

_TAGGED_AT_ONCE = 500


class Parsed(NamedTuple):
    text: str
    tokens: list[str]
    """Lower-cased."""
    tags: str
    """One of the tagger's letters for each token."""
    spans: list[tuple[int, int]]


def parse(texts: Sequence[str]) -> list[Parsed]:
    parsed: list[Parsed] = []
    for start in range(0, len(texts), _TAGGED_AT_ONCE):
        batch = texts[start : start + _TAGGED_AT_ONCE]
        spans = [[match.span() for match in TOKEN.finditer(text)] for text in batch]
        tokens = [
            [text[begin:end].lower().replace("’", "'") for begin, end in places]
            for text, places in zip(batch, spans, strict=True)
        ]
        parsed += map(Parsed, batch, tokens, tag(tokens), spans)
    return parsed
