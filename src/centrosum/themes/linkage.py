"""Average linkage, down to a fixed likeness."""

import numpy as np

from centrosum.arrays import Integers, Vectors


def average_linkage(alike: Vectors, least: float) -> Integers:
    """Merge while two clusters' mean likeness reaches `least`. `alike` is used up.

    It follows chains of nearest neighbours. SciPy's takes longer to import than this to run.
    """
    np.fill_diagonal(alike, -np.inf)
    labels, sizes = np.arange(len(alike)), np.ones(len(alike), np.float32)
    closed = np.zeros(len(alike), np.float32)
    chain: list[int] = []
    while chain or not closed.all():
        chain = chain or [int(closed.argmax())]
        last = chain[-1]
        row = alike[last] + closed
        nearest = int(row.argmax())
        if row[nearest] < least:
            closed[chain.pop()] = -np.inf
        elif len(chain) > 1 and row[chain[-2]] >= row[nearest] - 1e-6:
            chain.pop()
            kept = chain.pop()
            total = sizes[kept] + sizes[last]
            merged = (sizes[kept] * alike[kept] + sizes[last] * alike[last]) / total
            alike[kept] = alike[:, kept] = merged
            sizes[kept], closed[last], labels[labels == last] = total, -np.inf, kept
        else:
            chain.append(nearest)
    return labels
