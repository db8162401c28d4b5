"""What a selector is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from centrosum.arrays import Integers, Vectors
from centrosum.budget import Budget as Budget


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
