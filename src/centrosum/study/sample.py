"""The audit's random sample: drawing it, and what it says of each theme."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

import numpy as np

from centrosum.arrays import Floats
from centrosum.figures.audit import audit
from centrosum.study.edits import Answer
from centrosum.summary import SummarySentence
from centrosum.themes.coding import Coding


def draw(rows: Sequence[int], answered: Set[int], count: int, seed: int) -> list[int]:
    """A seed fixes one order of all rows, so a second draw goes on where the first has ended."""
    order = np.random.default_rng(abs(seed)).permutation(rows).tolist()
    return [row for row in order if row not in answered][:count]


def audited(
    themes: list[SummarySentence], automatic: Coding, answers: Mapping[int, Answer], weights: Floats
) -> list[SummarySentence]:
    """In the codebook's order. `answers` are by record."""
    found = []
    for at, theme in enumerate(themes):
        sample = [r for r, a in answers.items() if a.is_sampled and theme.id not in a.unasked]
        is_coded = np.zeros(len(weights), bool)
        is_coded[automatic.pairs[0][automatic.pairs[1] == at]] = True
        truth = np.array([theme.id in answers[r].themes for r in sample])
        found.append(
            replace(theme, audit=audit(is_coded, np.array(sample), truth, weights))
            if sample
            else theme
        )
    return found
