"""One self-contained page: summaries, their evidence, a map of each group, and an index."""

import base64
import hashlib
import math
from collections.abc import Iterable, Sequence
from importlib.resources import files
from statistics import median
from typing import NamedTuple, TextIO

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from centrosum.output.inert import inert
from centrosum.summary import Evidence, MapPoint, Summary

_COLOURS = 10
_WIDTH, _HEIGHT, _MARGIN = 400, 320, 18
# The maps share one allowance of dots, so that a page of 500 groups still opens at once.
_DOTS_IN_PAGE, _FEWEST_DOTS, _MOST_DOTS = 15_000, 30, 600
_LABEL_GAP = 22
_KINDS = {"decoded": "Written", "extracted": "Quoted", "composed": "Composed"}


class _Map(NamedTuple):
    dots: list[MapPoint]
    labels: list[MapPoint]


def write(summaries: Iterable[Summary], stream: TextIO, title: str = "") -> None:
    groups = list(summaries)
    dots = max(_FEWEST_DOTS, min(_MOST_DOTS, _DOTS_IN_PAGE // max(1, len(groups))))
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"inert": inert, "place": _place, "count": _count, "colour": _colour}
    style, script = _asset("page.css"), _asset("page.js")
    page = environment.from_string(_asset("page.html")).generate(
        groups=groups,
        maps=[_map(group.points, dots) for group in groups],
        kinds=_KINDS,
        used_kinds={sentence.kind for group in groups for sentence in group.sentences},
        view=f"0 0 {_WIDTH} {_HEIGHT}",
        style=Markup(style),
        script=Markup(script),
        # Even if some text escaped its escaping, the page could run and load nothing else.
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
    )
    stream.writelines(page)
    stream.write("\n")


def _asset(name: str) -> str:
    return (files("centrosum.output") / "page" / name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _colour(theme: int | None) -> str:
    return "none" if theme is None else f"c{theme % _COLOURS}"


def _place(evidence: Evidence) -> str:
    within = f"row {evidence.row}" if evidence.row else f"character {evidence.start:,}"
    return f"{inert(evidence.source)}, {within}" if evidence.source else within


def _map(points: Sequence[MapPoint], most: int) -> _Map:
    xs = _scaled([point.x for point in points], _WIDTH)
    ys = _scaled([point.y for point in points], _HEIGHT)
    placed = [MapPoint(x, y, p.theme, p.text) for x, y, p in zip(xs, ys, points, strict=True)]
    # Sorted by theme, an even sample keeps each theme's share, and grey dots lie underneath.
    placed.sort(key=lambda point: -1 if point.theme is None else point.theme)
    step = max(1, len(placed) / most)
    dots = [placed[int(index * step)] for index in range(min(most, len(placed)))]
    return _Map(dots, _labels(placed))


def _scaled(values: Sequence[float], extent: int) -> list[float]:
    low, high = min(values, default=0), max(values, default=0)
    if high - low < 1e-6:
        return [extent / 2] * len(values)
    return [round(_MARGIN + (v - low) / (high - low) * (extent - 2 * _MARGIN)) for v in values]


def _labels(points: Sequence[MapPoint]) -> list[MapPoint]:
    """Each theme's number, on its most central dot that is clear of the other numbers."""
    labels: list[MapPoint] = []
    for theme in sorted({p.theme for p in points if p.theme is not None})[: 2 * _COLOURS]:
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
