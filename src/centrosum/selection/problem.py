"""What a selector is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from centrosum.arrays import Integers, Vectors


@dataclass(frozen=True, slots=True)
class Budget:
    """A ceiling on words, or an exact number of sentences. A selector is given exactly one."""

    words: int | None = None
    sentences: int | None = None

    def allows(self, words: int, sentences: int) -> bool:
        """Whether a summary of this size stays within the budget."""
        return (self.words is None or words <= self.words) and (
            self.sentences is None or sentences <= self.sentences
        )

    def fill(self, ranking: Iterable[int], lengths: Integers) -> list[int]:
        """Take sentences in the order given, passing over those that no longer fit."""
        chosen: list[int] = []
        words = 0
        for index in ranking:
            if self.allows(words + int(lengths[index]), len(chosen) + 1):
                chosen.append(int(index))
                words += int(lengths[index])
        return chosen


@dataclass(frozen=True, slots=True)
class Problem:
    """A group's distinct sentences in input order, one row each."""

    texts: Sequence[str]
    vectors: Vectors
    lengths: Integers
    """Whitespace-separated words."""
    counts: Integers
    """How often each sentence occurs in the input."""
    documents: Integers
    """The document in which each sentence first occurs."""
    positions: Integers
    """Its place in that document, from 0."""
    document_vector: Vectors
    budget: Budget
    embed: Callable[[Sequence[str]], Vectors] | None = None
    """Set where candidate summaries are to be embedded as texts, instead of averaged."""
    additive: Vectors | None = None
    """Set with `embed` for averaging encoders: a summary's vector is the sum of its rows."""
    clusters: int | None = None
    bandwidth: float | None = None
    seed: int = 0
    english: bool = True
    unrelated: float = 0.0
    """The cosine that this encoder gives to sentences with nothing in common."""

    def with_duplicates(self) -> list[str]:
        return [
            text for text, count in zip(self.texts, self.counts, strict=True) for _ in range(count)
        ]

    def closeness(self, left: Vectors, right: Vectors) -> Vectors:
        """Cosines, rescaled so that unrelated sentences are at 0 whatever the encoder."""
        return np.asarray((left @ right.T - self.unrelated) / (1 - self.unrelated), np.float32)
