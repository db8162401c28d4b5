"""Rules that recognise a theme's or a subject's units: fitted to members, or made from words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from centrosum.arrays import Flags, Floats, Integers, Vectors, best_first, unit
from centrosum.encoders.heads import COMPLAINT, PRAISE, REQUEST
from centrosum.themes.cluster import TAKES_A_SIDE
from centrosum.themes.units import Placed

EXTRAS = 5
"""A unit's features are its vector, then: praise, complaint, is a verdict, is no point, and 1."""
_PRAISE, _COMPLAINT, _VERDICT, _NO_POINT, _ONE = range(-EXTRAS, 0)
_NEVER = -10.0
_AT_ONCE = 512
_PLAIN_SPAN = 0.25
"""How far above its threshold a usual member of a plain theme lies. A usual member scores 1."""


def features(placed: Placed, vectors: Vectors, rows: Integers | slice = slice(None)) -> Floats:
    """In double precision, so that a score does not depend on which rows are scored with it."""
    sides = placed.meanings.sides[rows]
    complaint = sides[:, COMPLAINT] + sides[:, REQUEST] / 2
    extras: list[ArrayLike] = [
        sides[:, PRAISE],
        complaint,
        placed.is_verdict[rows],
        ~placed.is_point[rows],
        np.ones(len(sides)),
    ]
    return np.hstack([vectors[rows], np.stack(extras, axis=1)], dtype=np.float64)


def scored(placed: Placed, vectors: Vectors, weights: Vectors) -> Floats:
    """For each unit and rule. A few units at a time, whose features stay in the cache."""
    blocks = (slice(start, start + _AT_ONCE) for start in range(0, len(placed) or 1, _AT_ONCE))
    precise = weights.T.astype(np.float64)
    return np.vstack([features(placed, vectors, rows) @ precise for rows in blocks])


def fitted(
    placed: Placed, vectors: Vectors, groups: Sequence[Integers], strays: float
) -> list[Vectors]:
    """For each group of rows, weights that tell it from all the other units.

    Each is fitted against everything else, and not only against the other groups. So a theme
    takes the same units whichever other themes there are.
    """
    if not groups:
        return []
    every = features(placed, vectors)
    wanted = np.zeros((len(placed), len(groups)))
    for column, rows in enumerate(groups):
        wanted[rows, column] = 1
    known = every[:, :_VERDICT] * _scales(every.shape[1] + _VERDICT, placed.weights.side_scale)
    slopes = (
        ridge_regression(known, wanted, placed.weights.ridge)
        * _scales(known.shape[1], placed.weights.side_scale)[:, None]
    )
    found = []
    for column, rows in enumerate(groups):
        weights = np.append(slopes[:, column], [0, 0, 0])
        is_member = wanted[:, column] > 0
        # A group of stories, as a document's are, may take in stories.
        weights[_NO_POINT] = _NEVER * placed.is_point[rows].all()
        scores = every @ weights
        least = threshold(scores, is_member, strays)
        weights[_ONE] = -least
        weights /= max(scores[rows].mean() - least, 1e-3)
        weights[_NO_POINT] = max(weights[_NO_POINT], 10 * _NEVER)
        found.append(weights.astype(np.float32))
    return found


def _scales(size: int, sides: float) -> Floats:
    return np.append(np.ones(size - 2), [sides, sides])


def ridge_regression(known: Floats, wanted: Floats, ridge: float) -> Floats:
    """Without an intercept, so that a text unlike any that was seen scores near 0."""
    if len(known) < known.shape[1]:
        return np.asarray(
            known.T @ np.linalg.solve(known @ known.T + ridge * np.eye(len(known)), wanted)
        )
    return np.asarray(
        np.linalg.solve(known.T @ known + ridge * np.eye(known.shape[1]), known.T @ wanted)
    )


def threshold(scores: Floats, is_member: Flags, beta: float = 1.0) -> float:
    """The score that best parts members from others. A `beta` over 1 prefers to leave some out."""
    order = best_first(scores)
    taken = np.arange(1, len(order) + 1)
    last = int((np.cumsum(is_member[order]) / (beta * taken + is_member.sum())).argmax())
    lowest = scores[order[last]]
    following = scores[order[last + 1]] if last + 1 < len(order) else 0
    return float((lowest + max(following, lowest / 2)) / 2)


def opened(weights: Vectors, most: float) -> Vectors:
    """These rules, one a row, with a unit's kind counting for `most` at most."""
    found = weights.copy()
    found[:, [_VERDICT, _NO_POINT]] = weights[:, [_VERDICT, _NO_POINT]].clip(-most, most)
    found[:, _ONE] += (weights[:, _VERDICT] - most).clip(min=0)
    return found


def for_verdicts(size: int, leaning: float) -> Vectors:
    """Every bare verdict on one side."""
    weights = np.zeros(size + EXTRAS, np.float32)
    weights[[_PRAISE, _COMPLAINT]] = np.sign(leaning) * np.array([1, -1])
    weights[[_VERDICT, _ONE]] = -_NEVER, _NEVER - TAKES_A_SIDE
    return weights


def from_words(said: Placed, rows: Integers, vectors: Vectors, least: float) -> Vectors:
    """For a theme that is known only by the texts `rows`: what lies near them, on their side."""
    leaning, weights = float(said.leanings[rows].mean()), said.weights
    if said.is_verdict[rows].mean() > 0.5 and abs(leaning) > TAKES_A_SIDE:
        return for_verdicts(vectors.shape[1], leaning)
    unrelated = 0.0 if said.reader.has_point_vectors else said.reader.space.unrelated
    least = unrelated + (1 - unrelated) * least * said.tightness
    found = np.append(unit(vectors[rows].sum(axis=0)), np.zeros(EXTRAS, np.float32))
    found[_COMPLAINT if leaning > 0 else _PRAISE] = -weights.plain_opposition * abs(leaning)
    found[[_VERDICT, _NO_POINT, _ONE]] = -1, -weights.plain_story, -least
    return found / _PLAIN_SPAN
