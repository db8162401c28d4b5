"""A group's sentences, with duplicates merged."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from centrosum.arrays import Integers, Vectors, unit
from centrosum.selection.problem import Budget, Problem
from centrosum.summary import Evidence
from centrosum.text.document import Document
from centrosum.text.spelling import unwrapped
from centrosum.text.splitting import iter_sentences
from centrosum.text.tokens import tidy

_TOKENIZED_ENDINGS = (" .", " !", " ?", " ,", " :", " ;")


@dataclass(frozen=True)
class Group:
    """One row per distinct sentence, in input order, placed where it first occurs."""

    sources: Sequence[Document]
    texts: list[str]
    counts: Integers
    documents: Integers
    positions: Integers
    spans: Integers

    @classmethod
    def split(cls, sources: Sequence[Document], language: str, lines: bool) -> Self:
        rows: dict[str, int] = {}
        texts: list[str] = []
        counts, places = array("q"), array("q")
        for index, source in enumerate(sources):
            for position, sentence in enumerate(iter_sentences(source, language, lines)):
                text = unwrapped(sentence.text)
                if language == "en" and text.endswith(_TOKENIZED_ENDINGS):
                    text = tidy(text)
                row = rows.setdefault(sentence_key(text), len(texts))
                if row < len(texts):
                    counts[row] += 1
                    continue
                texts.append(text)
                counts.append(1)
                places.extend((index, position, sentence.start, sentence.end))
        table = np.array(places, np.int64).reshape(-1, 4)
        return cls(sources, texts, np.array(counts), table[:, 0], table[:, 1], table[:, 2:])

    def take(self, rows: Integers) -> "Group":
        return Group(
            self.sources,
            [self.texts[row] for row in rows],
            self.counts[rows],
            self.documents[rows],
            self.positions[rows],
            self.spans[rows],
        )

    def problem(self, vectors: Vectors, budget: Budget) -> Problem:
        return Problem(
            self.texts,
            vectors,
            np.array([len(text.split()) for text in self.texts]),
            self.counts,
            self.documents,
            self.positions,
            unit(self.counts @ vectors),
            budget,
        )

    def evidence(self, row: int) -> Evidence:
        source = self.sources[self.documents[row]]
        start, end = map(int, self.spans[row])
        return Evidence(source.text[start:end], source.source, source.row, start, end)


def sentence_key(text: str) -> str:
    """Equal for sentences that differ only in case, or in ending on a stop or an exclamation."""
    return text.casefold().rstrip(".! ")
