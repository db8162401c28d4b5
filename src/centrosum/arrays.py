"""Array types, and the vector operations that every part needs."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vectors = NDArray[np.float32]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# Wide enough for int8 and half precision; another model's vectors are near cosine 0.
_SAME_SPACE_COSINE = 0.97


def unit(vectors: ArrayLike) -> Vectors:
    """Scale the last axis to length one. A zero vector stays zero."""
    values = np.asarray(vectors, dtype=np.float32)
    norms = np.linalg.norm(values, axis=-1, keepdims=True)
    return np.asarray(values / np.maximum(norms, 1e-12), dtype=np.float32)


def best_first(scores: ArrayLike) -> Integers:
    """Indices by falling score; ties keep their order, so results repeat."""
    return np.argsort(-np.asarray(scores), kind="stable").astype(np.int64)


def distinct(values: Integers) -> Integers:
    """As `np.unique`, which hashes, and on a million values is many times slower than a sort."""
    values = np.sort(values)
    return np.asarray(values[np.diff(values, prepend=values[:1] - 1) != 0])


def softmax(logits: Vectors) -> Vectors:
    """Along the last axis."""
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def same_space(left: Vectors, right: Vectors) -> bool:
    """Whether two encodings of the same texts come from one model."""
    if left.shape != right.shape:
        return False
    return bool((unit(left) * unit(right)).sum(axis=1).min() >= _SAME_SPACE_COSINE)


def matches(left: Integers, right: Integers) -> tuple[Integers, Integers]:
    """Every pair of an index into `left` and one into `right` whose values are equal."""
    order = np.argsort(right, kind="stable")
    starts, ends = (np.searchsorted(right[order], left, side) for side in ("left", "right"))
    sizes = ends - starts
    within = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.repeat(np.arange(len(left)), sizes), order[np.repeat(starts, sizes) + within]
