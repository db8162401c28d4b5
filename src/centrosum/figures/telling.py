"""Marked differences as sentences, and whether each is good or bad news."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Self

from centrosum.summary import (
    Change,
    Comparison,
    Measure,
    News,
    RatingChange,
    SummarySentence,
    SummarySubject,
)

_SIDES = {"positive": "Praise for", "negative": "Complaints about"}
_VERDICTS = {"positive": "General praise", "negative": "General complaints"}
_MEASURES = {"rating": "The mean rating", "nps": "The Net Promoter Score"}


class Contrast(NamedTuple):
    """Places among the values. Against None is against all others, or all earlier if `pooled`."""

    value: int
    against: int | None
    pooled: bool = False


class Difference(NamedTuple):
    measured: int
    """Which theme, subject or rating."""
    contrast: Contrast
    figure: float
    baseline: float
    chance: float

    @property
    def is_higher(self) -> bool:
        return self.figure > self.baseline

    @property
    def higher_first(self) -> Self:
        value, against, _ = self.contrast
        if against is None or self.is_higher:
            return self
        turned = Contrast(against, value)
        return self._replace(contrast=turned, figure=self.baseline, baseline=self.figure)


def changes(
    compared: Comparison,
    counted: Sequence[SummarySentence | SummarySubject],
    differences: Sequence[Sequence[Difference]],
) -> tuple[Change, ...]:
    """Largest first."""
    found = []
    for one, name, marked in zip(counted, _names(counted), differences, strict=False):
        for each in marked:
            gap = abs(each.figure - each.baseline)
            shown = f"{{:.{0 if gap >= 0.02 else 1 if gap >= 0.002 else 2}%}}".format
            is_plural = isinstance(one, SummarySubject) or one.sentiment == "negative"
            text = f"{name} {_told(each, compared, shown, one.comparison[-1].share, is_plural)}."
            figures = each.figure, each.baseline, each.chance, each.contrast.pooled
            news = _news(each, one.sentiment == "positive") if one.sentiment in _SIDES else None
            value, against = _place(each, compared)
            found.append(
                Change(text, one.id, value, against, *figures, news, _is_latest(each, compared))
            )
    return tuple(sorted(found, key=lambda change: -abs(change.share - change.baseline)))


def rating_changes(
    compared: Comparison, differences: Mapping[Measure, Sequence[Difference]]
) -> tuple[RatingChange, ...]:
    """Each measure's largest first."""
    found = []
    for measure, marked in differences.items():
        for each in sorted(marked, key=lambda each: -abs(each.figure - each.baseline)):
            gap = abs(each.figure - each.baseline)
            shown = (
                f"{{:z.{0 if gap >= 5 or (measure == 'nps' and gap >= 2) else 1 + (gap < 0.2)}f}}"
            )
            told = _told(each, compared, shown.format, getattr(compared.values[-1], measure))
            figures = each.figure, each.baseline, each.chance, each.contrast.pooled
            marks = _news(each, True), _is_latest(each, compared)
            text = f"{_MEASURES[measure]} {told}."
            value, against = _place(each, compared)
            found.append(RatingChange(text, measure, value, against, *figures, *marks))
    return tuple(found)


def _news(difference: Difference, more_is_better: bool) -> News:
    return "good" if difference.is_higher == more_is_better else "bad"


def _is_latest(difference: Difference, compared: Comparison) -> bool:
    value, _, pooled = difference.contrast
    return compared.periods and (pooled or value == len(compared.values) - 1)


def _place(difference: Difference, compared: Comparison) -> tuple[str, str | None]:
    at, against, pooled = difference.contrast
    value = compared.values[at].value
    if pooled:
        return value, f"before {value}"
    return value, None if against is None else compared.values[against].value


def _names(counted: Sequence[SummarySentence | SummarySubject]) -> list[str]:
    """Told apart by id where two are the same."""
    names = [*map(_name, counted)]
    uses = Counter(names)
    return [n + f" (#{each.id})" * (uses[n] > 1) for n, each in zip(names, counted, strict=True)]


def _name(counted: SummarySentence | SummarySubject) -> str:
    """With its side, since "Speed rose" would read as good news."""
    if isinstance(counted, SummarySubject):
        return f"Mentions of {counted.label}"
    if counted.sentiment not in _SIDES:
        return counted.label[:1].upper() + counted.label[1:]
    side = counted.sentiment
    return _VERDICTS[side] if counted.verdict else f"{_SIDES[side]} {counted.label}"


def _told(
    difference: Difference,
    compared: Comparison,
    shown: Callable[[float], str],
    last: float | None,
    is_plural: bool = False,
) -> str:
    """`last` is the figure of the last value, so that an old change is not taken for today's."""

    def named(at: int) -> str:
        value = compared.values[at].value
        is_bare = not (compared.periods or any(map(str.isalpha, value)))
        return f"{compared.column} {value}" if is_bare else value

    at, other, pooled = difference.contrast
    now, then, value = shown(difference.figure), shown(difference.baseline), named(at)
    against, be = "the rest" if other is None else named(other), "are" if is_plural else "is"
    if not compared.periods:
        side = "higher" if difference.is_higher else "lower"
        return f"{be} {side} for {value}, at {now} against {then} for {against}"
    verb, latest = "rose" if difference.is_higher else "fell", compared.values[-1]
    if len(compared.values) == 2:
        return f"{verb} from {then} to {now}"
    if pooled:
        since = f"in {value}" if value == latest.value else "from then on"
        told = f"{verb} from {then} before {value} to {now} {since}"
    else:
        told = f"{verb} from {then} in {against} to {now} in {value}"
    if value == latest.value or last is None:
        return told + " (a partial period)" * (latest.partial and value == latest.value)
    return f"{told}, and {be} {shown(last)} in {latest.value}{' so far' * latest.partial}"
