"""Whether a group is running prose or reviews, and how much each sentence of it matters."""

import numpy as np

from centrosum.arrays import Floats, Vectors, unit
from centrosum.text import english
from centrosum.text.tokens import words
from centrosum.themes.space import Space
from centrosum.themes.traits import COMPLAINT, FILLER, MIXED, PRAISE

_PROSE_SENTENCES = 6
_FLOW = 0.03
_DOUBT = 0.2
_CHATTER_AGAINST_FLOW = 0.15
_LOOKED_AT = 3000
_OPENING_SENTENCES, _CLOSING_SENTENCES = 10.0, 12.0


def is_prose(space: Space) -> bool:
    """Long documents whose sentences follow on from each other, and seldom pass judgement."""
    sentences = space.sentences
    documents, first = sentences.documents, sentences.first
    if any(sentences.sources[index].turns for index in np.unique(documents)[:_LOOKED_AT]):
        return True
    if np.median(np.bincount(documents[first])[documents[first]]) < _PROSE_SENTENCES:
        return False
    follows = np.flatnonzero((np.diff(documents) == 0) & (np.diff(sentences.positions) == 1))
    before, after = sentences.rows[follows], sentences.rows[follows + 1]
    before, after = before[before != after], after[before != after]
    centred = unit(space.all.vectors - space.all.vectors.mean(axis=0))
    # Centring alone leaves any two of n vectors at a cosine of -1 / (n - 1).
    flow = (centred[before] * centred[after]).sum() / max(len(before), 1) + 1 / (len(space) - 1)
    said = [words(text) for text in space.all.texts[:_LOOKED_AT]]
    personal = np.array([not english.FIRST_SINGULAR.isdisjoint(row) for row in said])
    reported = np.array([not {"said", "says", "according"}.isdisjoint(row) for row in said])
    # Bad news reads as a complaint, so a side says less than the first person does.
    chatter = np.mean(2 * personal + _judges(space)[:_LOOKED_AT] / 2 - 2 * (reported & ~personal))
    # Few sentences measure flow roughly, and a short text is more often an article than a list.
    return bool(flow + _DOUBT / np.sqrt(len(space)) - _CHATTER_AGAINST_FLOW * chatter > _FLOW)


def importance(space: Space, prose: bool) -> tuple[Floats, Vectors]:
    """Each sentence's weight in a short summary, and the centre of the group by such weights."""
    weights, found = space.weights, space.all
    said = [words(text) for text in found.texts]
    if prose:
        # What a document repeats word for word is more often boilerplate than its point.
        prior = _position_prior(space) * space.sentences.counts.clip(max=2)
        prior *= [weights.announcing if english.speaks_of_itself(row) else 1 for row in said]
    else:
        prior = (
            space.writers * np.array([max(len(row), 6) for row in said], float) ** -weights.brevity
        )
        prior *= [1 if english.FIRST_SINGULAR.isdisjoint(row) else weights.personal for row in said]
        prior *= 1 + weights.opinion * _judges(space)
    prior *= 1.01 - found.traits.kind[:, FILLER] * space.is_filler
    centre = unit(prior @ found.vectors)
    return prior * space.cosines(found.vectors, centre).clip(0.05) ** weights.centrality, centre


def _judges(space: Space) -> Floats:
    return np.asarray(space.all.traits.side[:, [PRAISE, COMPLAINT, MIXED]].sum(axis=1), float)


def _position_prior(space: Space) -> Floats:
    """A document says what it is about as it opens, and a long one again as it closes."""
    sentences, weights = space.sentences, space.weights
    documents, positions = (
        sentences.documents[sentences.first],
        sentences.positions[sentences.first],
    )
    last = np.zeros(documents.max() + 1)
    np.maximum.at(last, documents, positions)
    size = last[documents] + 1
    opening = np.exp(-positions / np.minimum(_OPENING_SENTENCES, size / 6))
    closing = np.clip(size / 50 - 1, 0, 1) * np.exp((positions + 1 - size) / _CLOSING_SENTENCES)
    # A conversation opens and closes with courtesies.
    is_written = np.array([not sentences.sources[index].turns for index in documents])
    return np.asarray(1 + is_written * (weights.opening * opening + weights.closing * closing))
