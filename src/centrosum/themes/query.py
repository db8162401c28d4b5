"""What is said about one thing."""

from collections.abc import Sequence

import numpy as np

from centrosum.arrays import Flags, unit
from centrosum.model.reader import Progress
from centrosum.text.tokens import content_stems
from centrosum.themes.codebook import Codebook, Theme
from centrosum.themes.coding import NONE, Coding
from centrosum.themes.estimate import extend, sample_size
from centrosum.themes.units import Units


def about(units: Units, query: str, report: Progress) -> Units:
    """The units on the query's subject. In a large group, their sentences are guessed first."""
    if units.is_sample:
        themes, sentences = np.where(is_about(units, query), 0, NONE), units.sentences
        fits = np.zeros(len(units), np.float32)
        sample = Coding(
            units, Codebook((Theme(1, query),)), units.owners, themes, themes * 0 + NONE, fits
        )
        guessed, likely = extend(sample, report)[0], mentions(sentences.texts, query)
        likely[guessed.owners[guessed.themes == 0]] = True
        sentences = sentences.take(np.flatnonzero(likely))
        units = Units.read(sentences, sample_size(sentences), units.reader, units.weights)
    return units.take(np.flatnonzero(is_about(units, query)))


def is_about(units: Units, query: str) -> Flags:
    asked, weights = units.place([query]), units.weights
    ours, theirs = (
        asked.theme_vectors + asked.subject_vectors,
        units.theme_vectors + units.subject_vectors,
    )
    is_near = (
        units.cosines(unit(theirs), unit(ours[0])) >= units.tightness * weights.query_membership
    )
    return np.asarray(
        (is_near & ~units.is_non_answer & ~units.is_verdict) | mentions(units.texts, query)
    )


def mentions(texts: Sequence[str], query: str) -> Flags:
    """Whether each text holds every content word of the query."""
    stems = set(content_stems(query))
    # A stem may end in a letter that the word does not, as "battery" does for "batteries".
    hint = max(stems, key=lambda stem: (len(stem), stem), default="\0\0")[:-1]
    return np.array(
        [hint in text.lower() and stems <= set(content_stems(text)) for text in texts], bool
    )
