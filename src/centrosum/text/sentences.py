"""A group's sentences, with duplicates merged and every occurrence kept."""

import hashlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from centrosum.arrays import Integers, best_first, distinct
from centrosum.summary import Evidence
from centrosum.text.document import Document
from centrosum.text.splitting import iter_sentences

_ALWAYS_SAMPLED = 50


@dataclass(frozen=True)
class Sentences:
    """`texts` has a row for each distinct sentence; the arrays have an entry for each occurrence.

    A record is a table's row or a list's item. In running text each sentence is its own record.
    """

    sources: Sequence[Document]
    texts: list[str]
    rows: Integers
    documents: Integers
    positions: Integers
    """The place in its document, from 0."""
    records: Integers
    """Numbered from 0 in input order, among those with text."""
    spans: Integers

    @classmethod
    def split(cls, sources: Sequence[Document], language: str, lines: bool) -> Self:
        rows: dict[str, int] = {}
        texts: list[str] = []
        places, record = array("q"), -1
        for index, source in enumerate(sources):
            for position, sentence in enumerate(iter_sentences(source, language, lines)):
                text = sentence.cleaned
                row = rows.setdefault(sentence_key(text), len(texts))
                if row == len(texts):
                    texts.append(text)
                elif text != texts[row]:
                    texts[row] = max(text, texts[row], key=_neatness)
                record += position == 0 or source.row is None
                places.extend((row, index, position, record, sentence.start, sentence.end))
        table = np.frombuffer(places, np.int64).reshape(-1, 6)
        return cls(sources, texts, table[:, 0], table[:, 1], table[:, 2], table[:, 3], table[:, 4:])

    def take(self, rows: Integers) -> "Sentences":
        """These rows alone, renumbered in the order given. Records keep their numbers."""
        numbers = np.full(len(self.texts), -1)
        numbers[rows] = np.arange(len(rows))
        kept = np.flatnonzero(numbers[self.rows] >= 0)
        places = (self.documents, self.positions, self.records, self.spans)
        texts = [self.texts[row] for row in rows.tolist()]
        return Sentences(self.sources, texts, numbers[self.rows[kept]], *(p[kept] for p in places))

    def records_with(self, rows: Integers) -> Integers:
        wanted = np.zeros(len(self.texts), bool)
        wanted[rows] = True
        return distinct(self.records[wanted[self.rows]])

    @cached_property
    def record_count(self) -> int:
        return int(np.count_nonzero(np.diff(self.records, prepend=-1)))

    @cached_property
    def counts(self) -> Integers:
        """How often each row occurs."""
        return np.bincount(self.rows, minlength=len(self.texts))

    @cached_property
    def writers(self) -> Integers:
        """How many records hold each row."""
        pairs = distinct(self.records * len(self.texts) + self.rows)
        return np.bincount(pairs % len(self.texts), minlength=len(self.texts))

    @cached_property
    def first(self) -> Integers:
        """Each row's first occurrence."""
        return np.unique(self.rows, return_index=True)[1]

    def by_content(self) -> Integers:
        """Every row, in an order drawn from its text alone, the most repeated first."""
        digests = b"".join(
            hashlib.blake2s(text.encode("utf-8", "replace"), digest_size=8).digest()
            for text in self.texts
        )
        order = np.argsort(np.frombuffer(digests, np.uint64))
        # Chance must not leave out of a sample what thousands have written.
        often = best_first(self.writers[order])[:_ALWAYS_SAMPLED]
        often = often[self.writers[order[often]] > 1]
        return np.concatenate([order[often], np.delete(order, often)])

    def evidence(self, occurrence: int) -> Evidence:
        source = self.sources[self.documents[occurrence]]
        start, end = map(int, self.spans[occurrence])
        page, speaker = source.page_at(start), source.speaker_at(start)
        return Evidence(
            source.text[start:end], source.source, source.row, start, end, page, speaker
        )


def characters(sources: Sequence[Document]) -> int:
    return sum(len(source.text) for source in sources)


def sentence_key(text: str) -> str:
    """Equal for sentences that differ only in case, or in ending on a stop or an exclamation."""
    return text.casefold().rstrip(".! ")


def _neatness(text: str) -> tuple[bool, bool, bool, str]:
    """Picks one spelling of a repeated sentence, whichever came first."""
    return not text.isupper(), text[0].isupper(), text.endswith("."), text
