"""Keeping only what is said about a query."""

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first
from centrosum.encoders.base import Encoder
from centrosum.pipeline.two_stages import LARGE, cheap_encoder
from centrosum.selection.problem import Problem
from centrosum.text.tokens import content_stems

_MATCH = 0.35
_SHARE_OF_BEST = 0.55
_CHEAP_MATCH = 0.3
_ENCODED_AT_ONCE = 8_192


def _mention(texts: list[str], query: str) -> np.ndarray:
    """Whether each text holds every content word of the query."""
    stems = set(content_stems(query))
    # A stem may end in a letter that the word does not, as "battery" does for "batteries".
    hint = max(stems, key=lambda stem: (len(stem), stem), default="\0\0")[:-1]
    return np.array([hint in text.lower() and stems <= set(content_stems(text)) for text in texts])


def rough_matches(texts: list[str], query: str, encoder: Encoder) -> Integers:
    """The rows of a large group that are worth testing properly."""
    cheap = cheap_encoder(encoder, texts)
    target = cheap.encode([query])[0]
    starts = range(0, len(texts), _ENCODED_AT_ONCE)
    cosines = np.concatenate(
        [cheap.encode(texts[at : at + _ENCODED_AT_ONCE]) @ target for at in starts]
    )
    likely = np.flatnonzero((cosines > _CHEAP_MATCH) | _mention(texts, query))
    return np.union1d(likely, best_first(cosines)[: LARGE // 2])


def matches(problem: Problem, query: str, vector: Vectors) -> Integers:
    closeness = problem.closeness(problem.vectors, vector)
    near = closeness >= max(_MATCH, _SHARE_OF_BEST * closeness.max())
    return np.flatnonzero(near | _mention(list(problem.texts), query))
