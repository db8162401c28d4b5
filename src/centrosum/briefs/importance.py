"""How much each sentence matters in a short summary."""

import numpy as np

from centrosum.arrays import Floats, Vectors, unit
from centrosum.briefs.genre import judging
from centrosum.text import english
from centrosum.text.tokens import words
from centrosum.themes.units import Units

_OPENING_SENTENCES, _CLOSING_SENTENCES = 10.0, 12.0


def importance(whole: Units, prose: bool) -> tuple[Floats, Vectors]:
    """Each sentence's weight in a short summary, and the centre of the group by such weights."""
    weights = whole.weights
    said = [words(text) for text in whole.texts]
    if prose:
        # What a document repeats word for word is more often boilerplate than its point.
        prior = _position_prior(whole) * whole.sentences.counts[whole.owners].clip(max=2)
        prior *= [weights.announcing if english.speaks_of_itself(row) else 1 for row in said]
    else:
        prior = (
            whole.writers * np.array([max(len(row), 6) for row in said], float) ** -weights.brevity
        )
        prior *= [1 if english.FIRST_SINGULAR.isdisjoint(row) else weights.personal for row in said]
        prior *= 1 + weights.opinion * judging(whole)
    prior *= 1.01 - whole.is_non_answer
    centre = unit(prior @ whole.wordings)
    return prior * whole.cosines(whole.wordings, centre).clip(0.05) ** weights.centrality, centre


def _position_prior(whole: Units) -> Floats:
    """A document says what it is about as it opens, and a long one again as it closes."""
    sentences, weights = whole.sentences, whole.weights
    documents, positions = (
        sentences.documents[sentences.first[whole.owners]],
        sentences.positions[sentences.first[whole.owners]],
    )
    last = np.zeros(documents.max() + 1)
    np.maximum.at(last, documents, positions)
    size = last[documents] + 1
    opening = np.exp(-positions / np.minimum(_OPENING_SENTENCES, size / 6))
    closing = np.clip(size / 50 - 1, 0, 1) * np.exp((positions + 1 - size) / _CLOSING_SENTENCES)
    # A conversation opens and closes with courtesies.
    is_written = np.array([not sentences.sources[index].turns for index in documents])
    return np.asarray(1 + is_written * (weights.opening * opening + weights.closing * closing))
