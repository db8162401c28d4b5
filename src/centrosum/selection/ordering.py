"""The order in which a summary's sentences read best."""

import numpy as np
from numpy.typing import NDArray

from centrosum.arrays import Floats, Integers, Vectors, best_first

_SAME_TOPIC = 0.5


def by_support(
    supports: Floats | Integers, closeness: Vectors, opposed: NDArray[np.bool_]
) -> list[int]:
    """The best supported first, each followed at once by the other side of its question."""
    rivalry = np.where(opposed, closeness, 0)
    order: list[int] = []
    for index in best_first(supports).tolist():
        if index in order:
            continue
        order.append(index)
        rivalry[:, index] = 0
        rival = int(rivalry[index].argmax())
        if rivalry[index, rival] > _SAME_TOPIC:
            order.append(rival)
            rivalry[:, rival] = 0
    return order
