"""A large group: a sample's assignment is carried to all the other sentences by cheaper vectors."""

from collections.abc import Callable, Sequence

import numpy as np

from centrosum.arrays import Floats, Integers, Vectors, softmax
from centrosum.themes.assign import Assignment

EXACT_UP_TO = 20_000
SAMPLE = 10_000
_AT_ONCE = 4_096
_CHECKED_EVERY = 5
_STEPS, _RATE, _MOMENTUM, _DECAY = 60, 30.0, 0.9, 2e-5
_BIAS_STEPS = 150
_UNREAD = -2.0


def extend(
    known: Assignment,
    texts: Sequence[str],
    encode: Callable[[Sequence[str]], Vectors],
    report: Callable[[int, int], None],
) -> tuple[Assignment, str]:
    """`known` is of the first of `texts`. Also says how well the cheaper vectors did."""
    size = len(known.themes)
    classes, labels = np.unique(known.themes, return_inverse=True)
    vectors = encode(texts[:size])
    checked = np.arange(size) % _CHECKED_EVERY == 0
    weights, bias = _fit(vectors[~checked], labels[~checked], len(classes))
    guessed = (vectors[checked] @ weights + bias).argmax(axis=1)

    weights, bias = _fit(vectors, labels, len(classes))
    parts = [known.themes]
    for start in range(size, len(texts), _AT_ONCE):
        report(start, len(texts))
        parts.append(
            classes[(encode(texts[start : start + _AT_ONCE]) @ weights + bias).argmax(axis=1)]
        )
    report(len(texts), len(texts))
    fits = np.pad(known.fits, (0, len(texts) - size), constant_values=_UNREAD)
    note = _error(classes[labels[checked]], classes[guessed])
    return Assignment(np.concatenate(parts), fits), note


def _fit(vectors: Vectors, labels: Integers, count: int) -> tuple[Vectors, Floats]:
    """Softmax regression, with biases that give each class its true number of sentences."""
    wanted = np.eye(count, dtype=np.float32)[labels]
    sizes = wanted.sum(axis=0)
    weights = np.zeros((vectors.shape[1], count), np.float32)
    bias, speed = np.log((sizes + 1) / len(labels)), np.zeros_like(weights)
    for _ in range(_STEPS):
        errors = (softmax(vectors @ weights + bias) - wanted) / len(labels)
        speed = _MOMENTUM * speed - _RATE * (vectors.T @ errors + _DECAY * weights)
        weights, bias = weights + speed, bias - errors.sum(axis=0)
    logits = vectors @ weights
    for _ in range(_BIAS_STEPS):
        found = np.bincount((logits + bias).argmax(axis=1), minlength=count)
        bias = bias + 0.1 * np.log((sizes + 1) / (found + 1))
    return weights, bias


def _error(exact: Integers, guessed: Integers) -> str:
    themes = max(exact.max(), guessed.max(), 0) + 1
    true, found = (np.bincount(each[each >= 0], minlength=themes) for each in (exact, guessed))
    same = np.count_nonzero((exact == guessed) & (exact >= 0)) / max(found.sum(), 1)
    return (
        f"counts are estimates: on {len(exact):,} sentences counted both ways, they were off by "
        f"{abs(true - found).sum() / max(true.sum(), 1):.0%} on average, and {same:.0%} of the "
        "members were in the right theme; --exact counts every sentence"
    )
