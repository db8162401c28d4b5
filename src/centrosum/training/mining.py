"""Self-encoding for statements: raw text's plainest sentences, each with those that lie near it."""

import math
import re
from collections.abc import Sequence

import numpy as np

from centrosum.arrays import Floats, Integers, Vectors, best_first, unit
from centrosum.encoders.heads import POINT
from centrosum.model.reader import Reader
from centrosum.text.english import FIRST_PLURAL, FIRST_SINGULAR, SECOND_PERSON, is_dangling
from centrosum.text.tokens import content_stems, words

NONE = -1
NEIGHBOURS = 32
_STATEMENT_WORDS = range(3, 11)
_PLAIN = re.compile(r"(?:[^\W\d]|[ '’-])+\.")
_PERSONAL = FIRST_SINGULAR | FIRST_PLURAL | SECOND_PERSON
_FAULT_COST = 10
_NEAR, _NEAR_POINT = 0.45, 0.62
_OTHER_SIDE = 0.7


def mine(
    sentences: Sequence[str],
    vectors: Vectors,
    are_points: bool,
    unspelled: Sequence[bool],
    share: float,
    reader: Reader,
    sided: bool,
) -> tuple[Integers, Integers]:
    """The rows that serve as statements, and each one's neighbours."""
    faults = np.array([_faults(text) for text in sentences]) + unspelled
    wanted = math.ceil(share * len(sentences))
    candidates = best_first(-faults)[: max(wanted, np.count_nonzero(faults == 0))]
    # Sides matter in feedback, and are not worth reading a whole generic corpus for.
    read = np.arange(len(sentences)) if sided else candidates
    found = reader.meanings(reader.read([sentences[row] for row in read.tolist()], whole=True))
    scores: Floats = -_FAULT_COST * (faults + 1.0)
    scores[read] += _FAULT_COST + np.log(found.clarity**0.5 * found.kinds[:, POINT] + 1e-4)
    leanings = found.leanings if sided else np.zeros(len(sentences), np.float32)

    targets = best_first(scores)[: 3 * wanted]
    least = _NEAR_POINT if are_points else _NEAR
    near = nearest(
        unit(vectors - vectors.mean(axis=0) / 2),
        targets,
        np.arange(len(sentences)),
        least,
        leanings,
    )
    stems = [frozenset(content_stems(sentence)) for sentence in sentences]
    shared = [
        _shared(stems[t], [stems[r] for r in row if r >= 0])
        for t, row in zip(targets, near, strict=True)
    ]
    kept = best_first(scores[targets] + np.log(np.array(shared) + 0.02))[:wanted]
    kept = kept[np.argsort(targets[kept])]
    return targets[kept], near[kept]


def _faults(text: str) -> int:
    said = words(text)
    is_personal = not _PERSONAL.isdisjoint(said) or is_dangling(said, about_one_thing=True)
    return (len(said) not in _STATEMENT_WORDS) + is_personal + (not _PLAIN.fullmatch(text))


def _shared(said: frozenset[str], others: Sequence[frozenset[str]]) -> float:
    """From 0 to 1: how well its neighbours back the word of it that they use least."""
    return min((sum(root in each for each in others) for root in said), default=0) / NEIGHBOURS


def nearest(
    vectors: Vectors, targets: Integers, pool: Integers, least: float, leanings: Vectors
) -> Integers:
    """For each target, rows of the pool that are on its side, nearest first, padded with NONE."""
    found = np.full((len(targets), NEIGHBOURS), NONE)
    most, others = min(NEIGHBOURS, len(pool) - 1), vectors[pool]
    for start in range(0, len(targets) if most > 0 else 0, 256):
        some = targets[start : start + 256]
        cosines = vectors[some] @ others.T
        cosines[
            (abs(leanings[some, None] - leanings[pool]) > _OTHER_SIDE) | (some[:, None] == pool)
        ] = -1
        best = np.argpartition(-cosines, most - 1)[:, :most]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(cosines, best, 1)), 1)
        close = np.take_along_axis(cosines, best, 1) >= least
        found[start : start + 256, :most] = np.where(close, pool[best], NONE)
    return found
