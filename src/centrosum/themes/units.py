"""A group's units, and where they lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from typing import Self

import numpy as np

from centrosum.arrays import Flags, Integers, Vectors, distinct, matches, unit
from centrosum.encoders.heads import FILLER, NOTHING, POINT, STORY, VERDICT, Meanings
from centrosum.model.reader import Progress, Reader, Reading, unit_texts
from centrosum.summary import Evidence
from centrosum.text.sentences import Sentences, sentence_key
from centrosum.text.tokens import stem, words
from centrosum.themes.weights import Weights


@dataclass(frozen=True, eq=False)
class Placed:
    """Texts, such as statements or a group's units, with all that the model reads in them."""

    texts: Sequence[str]
    reading: Reading
    reader: Reader
    weights: Weights

    def __len__(self) -> int:
        return len(self.texts)

    def place(self, texts: Sequence[str]) -> "Placed":
        """Other texts, each taken whole."""
        return placed(texts, self.reader, self.weights)

    @cached_property
    def meanings(self) -> Meanings:
        return self.reader.meanings(self.reading)

    @cached_property
    def leanings(self) -> Vectors:
        return self.meanings.leanings

    @property
    def wordings(self) -> Vectors:
        return self.meanings.wordings if self.reading.vectors is None else self.reading.vectors

    @cached_property
    def theme_vectors(self) -> Vectors:
        """What themes are found and recognised by."""
        return self._mixed(1, self.weights.theme_subject, self.weights.theme_wording)

    @cached_property
    def subject_vectors(self) -> Vectors:
        return self._mixed(self.weights.subject_point, 1, self.weights.subject_wording)

    def _mixed(self, point: float, subject: float, wording: float) -> Vectors:
        if self.reading.vectors is not None:
            return self.reading.vectors
        found = self.meanings
        return unit(point * found.points + subject * found.subjects + wording * found.wordings)

    @property
    def tightness(self) -> float:
        """What the likenesses in `Weights` are multiplied by, for this encoder."""
        if self.reader.fitted:
            return self.weights.fitted_heads
        return 1.0 if self.reader.has_point_vectors else self.weights.plain_encoder

    def cosines(self, left: Vectors, right: Vectors) -> Vectors:
        """Rescaled, for an encoder that puts unrelated sentences well above 0."""
        unrelated = 0.0 if self.reader.has_point_vectors else self.reader.space.unrelated
        return np.asarray((left @ right.T - unrelated) / (1 - unrelated), np.float32)

    @cached_property
    def is_non_answer(self) -> Flags:
        """Greetings, thanks and "No comment", and also the answer "Nothing"."""
        is_number = np.array([text.isdecimal() for text in self.texts], bool)
        return np.asarray((self.meanings.kinds[:, [FILLER, NOTHING]].sum(axis=1) > 0.5) | is_number)

    @cached_property
    def is_nothing(self) -> Flags:
        kinds = self.meanings.kinds
        return np.asarray(self.is_non_answer & (kinds[:, NOTHING] > kinds[:, FILLER]))

    @cached_property
    def is_verdict(self) -> Flags:
        kinds = self.meanings.kinds
        likeliest = kinds[:, VERDICT] > np.maximum(
            kinds[:, STORY], self.weights.verdict * kinds[:, POINT]
        )
        return np.asarray(likeliest & ~self.is_non_answer)

    @cached_property
    def is_point(self) -> Flags:
        is_likely = self.meanings.kinds[:, POINT] >= self.weights.least_point
        return np.asarray(is_likely & ~self.is_verdict & ~self.is_non_answer)


def placed(texts: Sequence[str], reader: Reader, weights: Weights) -> Placed:
    return Placed(texts, reader.read(texts, whole=True), reader, weights)


@dataclass(frozen=True, eq=False)
class Units(Placed):
    """The units of the first `size` of the `sentences`: all of them, or a large group's sample.

    A sentence that several people wrote is cut and encoded once.
    """

    sentences: Sentences
    size: int

    @classmethod
    def read(
        cls,
        sentences: Sentences,
        size: int,
        reader: Reader,
        weights: Weights,
        report: Progress | None = None,
    ) -> Self:
        reading = reader.read(sentences.texts[:size], report=report)
        return cls(unit_texts(reading, sentences.texts), reading, reader, weights, sentences, size)

    @property
    def is_sample(self) -> bool:
        return self.size < len(self.sentences.texts)

    @property
    def owners(self) -> Integers:
        """Each unit's row in `sentences`."""
        return self.reading.owners

    def take(self, rows: Integers) -> Self:
        """Some of them. Their sentences stay as they are."""
        texts = [self.texts[row] for row in rows.tolist()]
        return replace(self, texts=texts, reading=self.reading.take(rows))

    @cached_property
    def whole(self) -> Self:
        """The same sentences, each as one unit."""
        reading = self.reader.uncut(self.reading, self.sentences.texts)
        return replace(self, texts=unit_texts(reading, self.sentences.texts), reading=reading)

    @cached_property
    def is_whole(self) -> Flags:
        """Whether it is all of its sentence."""
        lengths = [len(self.sentences.texts[owner]) for owner in self.owners.tolist()]
        return np.asarray(np.diff(self.reading.spans)[:, 0] == lengths)

    @cached_property
    def keys(self) -> list[tuple[str, str]]:
        """The `sentence_key` of each one's sentence, and its own."""
        wholes = (self.sentences.texts[owner] for owner in self.owners.tolist())
        return [*zip(map(sentence_key, wholes), map(sentence_key, self.texts), strict=True)]

    @cached_property
    def stems(self) -> frozenset[str]:
        spellings = {*" ".join(self.texts).split()}
        return frozenset(map(stem, words(" ".join(spellings))))

    @cached_property
    def writers(self) -> Integers:
        """How many records hold each unit."""
        return self.sentences.writers[self.owners]

    @cached_property
    def occurrences(self) -> tuple[Integers, Integers]:
        """Pairs of a unit and a record that holds it."""
        occurrences, units = matches(self.sentences.rows, self.owners)
        return units, self.sentences.records[occurrences]

    @cached_property
    def record_count(self) -> int:
        return len(distinct(self.occurrences[1]))

    def records_with(self, rows: Integers) -> Integers:
        wanted = np.zeros(len(self), bool)
        wanted[rows] = True
        units, records = self.occurrences
        return distinct(records[wanted[units]])

    def name(self, row: int) -> str:
        """The words in it that name its subject, if any do."""
        start, end = self.reading.names[row].tolist()
        return self.sentences.texts[int(self.owners[row])][start:end]

    def evidence(self, occurrence: int, span: Sequence[int]) -> Evidence:
        """The stretch `span` of a sentence as it is shown, located in one record's own text."""
        whole = self.sentences.evidence(occurrence)
        start, end = located(
            self.sentences.texts[self.sentences.rows[occurrence]], span, whole.text
        )
        return replace(
            whole, text=whole.text[start:end], start=whole.start + start, end=whole.start + end
        )


def located(shown: str, span: Sequence[int], written: str) -> tuple[int, int]:
    """Cleaning may have changed a sentence, and so moved the offsets within it."""
    start, end = map(int, span)
    if shown.lower() == written.lower() and len(shown) == len(written):
        return start, end
    if start == 0 and end == len(shown):
        return 0, len(written)
    left, right = ([letter.lower() for letter in text] for text in (shown, written))
    blocks = SequenceMatcher(None, left, right, autojunk=len(written) > 1000).get_matching_blocks()
    inside = [
        (max(a, start) - a + b, min(a + n, end) - a + b)
        for a, b, n in blocks
        if a < end and a + n > start and n
    ]
    if not inside:
        return 0, len(written)
    return inside[0][0] if start else 0, inside[-1][1] if end < len(shown) else len(written)
