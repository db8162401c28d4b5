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

_SIDES = {"positive": "praise", "negative": "complaints"}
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
    counted: Sequence[SummarySentence] | Sequence[SummarySubject],
    differences: Sequence[Sequence[Difference]],
) -> tuple[Change, ...]:
    """Largest first."""
    found = []
    for one, name, marked in zip(counted, _names(counted), differences, strict=False):
        for each in marked:
            gap = abs(each.figure - each.baseline)
            shown = f"{{:.{0 if gap >= 0.02 else 1 if gap >= 0.002 else 2}%}}".format
            text = f"{name} {_told(each, compared, shown, one.comparison[-1].share)}."
            figures = each.figure, each.baseline, each.chance, each.contrast.pooled
            news = _news(each, one.sentiment == "positive") if one.sentiment in _SIDES else None
            place = _place(each, compared)
            found.append(Change(text, one.id, *place, *figures, news, _is_latest(each, compared)))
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
            found.append(RatingChange(text, measure, *_place(each, compared), *figures, *marks))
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


def _names(counted: Sequence[SummarySentence] | Sequence[SummarySubject]) -> list[str]:
    """Their labels, told apart by side or else by id where two are the same."""
    labels = Counter(each.label for each in counted)
    sided = Counter((each.label, each.sentiment) for each in counted)
    names = []
    for each in counted:
        name = each.label[:1].upper() + each.label[1:]
        if isinstance(each, SummarySubject):
            name += " (all mentions)"
        elif labels[each.label] > 1 or each.label == "overall":
            side = sided[each.label, each.sentiment] == 1 and _SIDES.get(each.sentiment)
            name += f" ({side or f'theme {each.id}'})"
        names.append(name)
    return names


def _told(
    difference: Difference, compared: Comparison, shown: Callable[[float], str], last: float | None
) -> str:
    """`last` is the figure of the last value, so that an old change is not taken for today's."""

    def named(at: int) -> str:
        value = compared.values[at].value
        is_bare = not (compared.periods or any(map(str.isalpha, value)))
        return f"{compared.column} {value}" if is_bare else value

    at, other, pooled = difference.contrast
    now, then, value = shown(difference.figure), shown(difference.baseline), named(at)
    against = "the rest" if other is None else named(other)
    if not compared.periods:
        side = "higher" if difference.is_higher else "lower"
        return f"is {side} for {value}, at {now} against {then} for {against}"
    verb, latest = "rose" if difference.is_higher else "fell", compared.values[-1]
    if len(compared.values) == 2:
        return f"{verb} from {then} to {now}"
    if pooled:
        told = f"{verb} from {then} before {value} to {now} from then on"
    else:
        told = f"{verb} from {then} in {against} to {now} in {value}"
    if value == latest.value or last is None:
        return told + " (a partial period)" * (latest.partial and value == latest.value)
    return f"{told}, and is {shown(last)} in {latest.value}{' so far' * latest.partial}"
