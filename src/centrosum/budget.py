"""How long a summary may be."""

from collections.abc import Iterable
from dataclasses import dataclass

from centrosum.arrays import Integers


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
