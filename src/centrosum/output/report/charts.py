"""Figures by period or segment. Places run from 0 to 100, rightwards and downwards."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from centrosum.errors import InputError
from centrosum.figures.dates import read_dates
from centrosum.output.report.part import Part
from centrosum.output.report.sheet import Story
from centrosum.output.wording import Counted, percent
from centrosum.summary import Change, ComparedValue, Comparison, Measure, RatingChange

TRENDS = 6
_LABEL_GAP, _WIDE_LABEL_GAP, _TICK_GAP = 16, 12, 22
_Changes = Sequence[Change] | Sequence[RatingChange]


class Point(NamedTuple):
    x: float
    y: float
    value: ComparedValue
    text: str
    change: Change | RatingChange | None
    is_labelled: bool = False


class Level(NamedTuple):
    """A figure that is pooled over several periods."""

    left: float
    right: float
    y: float


class Chart(NamedTuple):
    points: list[Point]
    levels: list[Level]
    pooled: str
    """What the levels show."""
    low: str
    high: str
    zero: float
    """The height at which a bar starts."""

    @property
    def ticks(self) -> list[Point]:
        """The periods that there is room to name between the first and the last."""
        named = self.points[:1]
        for point in self.points:
            if named[-1].x + _TICK_GAP <= point.x <= 100 - _TICK_GAP:
                named.append(point)
        return named[1:]


def figure(measure: Measure, number: float) -> str:
    return (f"{number:+z.0f}" if measure == "nps" else f"{number:z.1f}").replace("-", "−")


def mark(changes: _Changes, value: str) -> Change | RatingChange | None:
    return next((change for change in changes if change.value == value), None)


def changes_of(stories: Sequence[Story], counted: Counted) -> list[Change]:
    found = (story.change for story in stories if story.about is counted)
    return [change for change in found if isinstance(change, Change)]


def ratings(compared: Comparison, measure: Measure) -> Chart | None:
    numbers: list[float | None] = [getattr(value, measure) for value in compared.values]
    known = [number for number in numbers if number is not None]
    if len(known) < 2:
        return None
    step = 10 if measure == "nps" else 1
    # A segment's bar starts at zero, while a line may show only the range that it moves in.
    known += [] if compared.periods else [0]
    low = step * math.floor(min(known) / step)
    high = max(step * math.ceil(max(known) / step), low + step)
    changes = [change for change in compared.rating_changes if change.measure == measure]
    scale = low, high, _WIDE_LABEL_GAP
    return _chart(compared, numbers, changes, scale, lambda number: figure(measure, number))


def trends(part: Part, stories: Sequence[Story]) -> list[tuple[Counted, Chart]]:
    """What changed, then the largest themes, all on one scale."""
    compared = part.summary.comparison
    if compared is None or not compared.periods or len(compared.values) < 2:
        return []
    changed = {id(each.about): each.about for each in stories if each.part is part and each.about}
    others = [theme for theme in part.specific if id(theme) not in changed]
    shown = [*changed.values(), *others][: max(TRENDS, len(changed))]
    shares = [[share.share for share in each.comparison] for each in shown]
    top = max(math.ceil(10 * max(map(max, shares), default=0)), 1) / 10
    return [
        (each, _chart(compared, own, changes_of(stories, each), (0, top, _LABEL_GAP), percent))
        for each, own in zip(shown, shares, strict=True)
    ]


def _chart(
    compared: Comparison,
    numbers: Sequence[float | None],
    changes: _Changes,
    scale: tuple[float, float, float],
    shown: Callable[[float], str],
) -> Chart:
    (low, high, gap), xs = scale, _places(compared)

    def height(number: float) -> float:
        return round(100 * (high - number) / (high - low), 1)

    points = [
        Point(x, height(number), value, shown(number), mark(changes, value.value))
        for x, value, number in zip(xs, compared.values, numbers, strict=True)
        if number is not None
    ]
    levels, told = [], []
    for change in (change for change in changes if change.pooled):
        at = [value.value for value in compared.values].index(change.value)
        since = change.share if isinstance(change, Change) else change.mean
        levels += [Level(0, xs[at - 1], height(change.baseline)), Level(xs[at], 100, height(since))]
        told.append(f"{shown(change.baseline)} before {change.value}, {shown(since)} from then on")
    ends = shown(low), shown(high)
    return Chart(_labelled(points, gap), levels, "; ".join(told), *ends, height(0))


def _places(compared: Comparison) -> list[float]:
    """By the calendar, so that periods without records leave a gap."""
    steps = list(range(len(compared.values)))
    with suppress(InputError):
        spans = read_dates([each.value for each in compared.values], None)
        days = [span.first.toordinal() for span in spans if span]
        if compared.periods and len(days) == len(steps) and days == sorted(set(days)):
            steps = days
    return [round(100 * (step - steps[0]) / (steps[-1] - steps[0]), 1) for step in steps]


def _labelled(points: Sequence[Point], gap: float) -> list[Point]:
    """The last point, the marked ones, the first and then any other, wherever a label has room."""
    taken: list[float] = []
    marked = [point for point in reversed(points) if point.change]
    for point in (points[-1], *marked, points[0], *(points if len(points) <= 12 else ())):
        if all(abs(point.x - x) >= gap for x in taken):
            taken.append(point.x)
    return [point._replace(is_labelled=point.x in taken) for point in points]
