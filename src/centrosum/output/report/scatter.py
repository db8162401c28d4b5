"""Where the dots and the labels of a group's map go."""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from centrosum.summary import MapPoint

WIDTH, HEIGHT = 400, 320
_MARGIN, _LABEL_GAP, _MOST_LABELS = 18, 22, 20


class Scatter(NamedTuple):
    dots: list[MapPoint]
    labels: list[MapPoint]


def scatter(points: Sequence[MapPoint], most: int) -> Scatter:
    xs = _scaled([point.x for point in points], WIDTH)
    ys = _scaled([point.y for point in points], HEIGHT)
    placed = [MapPoint(x, y, p.theme, p.text) for x, y, p in zip(xs, ys, points, strict=True)]
    # Sorted by theme, an even sample keeps each theme's share, and grey dots lie underneath.
    placed.sort(key=lambda point: -1 if point.theme is None else point.theme)
    step = max(1, len(placed) / most)
    dots = [placed[int(index * step)] for index in range(min(most, len(placed)))]
    return Scatter(dots, _labels(placed))


def _scaled(values: Sequence[float], extent: int) -> list[float]:
    low, high = min(values, default=0), max(values, default=0)
    if high - low < 1e-6:
        return [extent / 2] * len(values)
    return [round(_MARGIN + (v - low) / (high - low) * (extent - 2 * _MARGIN)) for v in values]


def _labels(points: Sequence[MapPoint]) -> list[MapPoint]:
    """Each theme's number, on its most central dot that is clear of the other numbers."""
    labels: list[MapPoint] = []
    for theme in sorted({p.theme for p in points if p.theme is not None})[:_MOST_LABELS]:
        members = [point for point in points if point.theme == theme]
        centre = median(point.x for point in members), median(point.y for point in members)
        members.sort(key=lambda point: math.dist((point.x, point.y), centre))
        clear = (
            point
            for point in members
            if all(math.dist((point.x, point.y), (o.x, o.y)) > _LABEL_GAP for o in labels)
        )
        labels.append(next(clear, members[0]))
    return labels
