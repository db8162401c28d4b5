"""The natural order of a column's values: codes, numbers, bands, scales, weekdays or months."""

import math
import re
from collections.abc import Mapping, Sequence

from centrosum.figures.column import Column
from centrosum.figures.scales import NO_ANSWER, worded_scale
from centrosum.text.record import folded

_Places = Mapping[str, tuple[float, ...]]

_OTHER = re.compile(r"\W*others?\b", re.IGNORECASE)
_AMOUNT = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+(?:\.\d+)?|\ban? (?=\w))\s?([km]\b)?")
_BAND = re.compile(r"\d\D{0,9}(?:[-–—]|\bto\b)\W*\d|\d\s?[km]?\s?\+|[<>≤≥]")
_BELOW = re.compile(r"[<≤]|\b(?:under|below|less|fewer|younger|up to)\b")
_NONE = ("none", "never")
_VERSION = re.compile(r"v?\d+(?:\.\d+)+")
_DAYS_IN = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}
_LADDERS = [
    ladder.split("|")
    for ladder in (
        "monday|tuesday|wednesday|thursday|friday|saturday|sunday",
        "mon|tue|wed|thu|fri|sat|sun",
        "january|february|march|april|may|june|july|august|september|october|november|december",
        "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec",
        "none|very low|low|medium|moderate|high|very high|critical",
        "small|medium|large",
        "never|rarely|yearly|quarterly|monthly|weekly|daily",
        "none|beginner|intermediate|advanced|expert",
        "detractor|passive|promoter",
    )
]


def natural_order(column: Column, values: Sequence[str]) -> list[str] | None:
    """None where they have none. "Other" and "Don't know" come last."""
    if set(values) <= set(column.categories):
        return sorted(values, key=column.categories.index)
    rest = sorted(value for value in values if NO_ANSWER.search(value) or _OTHER.match(value))
    ranked = sorted(set(values) - set(rest))
    numbers = dict(zip(column.texts, column.ranks.tolist(), strict=True))
    known = {v: (numbers[v],) for v in ranked if not math.isnan(numbers[v])}
    given = known if column.is_coded else {}
    for places in (given, _versions(ranked), _bands(ranked), known, _words(ranked)):
        if ranked and len(places) == len(ranked):
            return [*sorted(ranked, key=places.__getitem__), *rest]
    return None


def _versions(values: Sequence[str]) -> _Places:
    """4.10.1 comes after 4.9, but 4.10 alone may be a number."""
    if not any(value.count(".") > 1 for value in values):
        return {}
    found = filter(_VERSION.fullmatch, values)
    return {value: tuple(map(int, re.findall(r"\d+", value))) for value in found}


def _bands(values: Sequence[str]) -> _Places:
    """Such as "Under 18", "18-24" and "65+", or "6-12 months" and "1-2 years"."""
    if not any(map(_BAND.search, map(folded, values))):
        return {}
    places: dict[str, tuple[float, ...]] = {}
    for value in values:
        if (text := folded(value)) in _NONE:
            places[value] = (-math.inf,)
        elif found := _AMOUNT.search(text):
            digits = re.sub(r"[,. ](?=\d{3})", "", found[1])
            thousands = re.search(r"\d\s?([km])\b", text)
            unit = re.search("|".join(_DAYS_IN), text[found.end() :])
            amount = float(digits) if digits[0].isdecimal() else 1
            amount *= {"k": 1e3, "m": 1e6}[thousands[1]] if thousands else 1
            # "Under 18" comes before "18", and that before "18-24".
            side = -1 if _BELOW.search(text) and len(_AMOUNT.findall(text)) == 1 else len(text)
            places[value] = (amount * (_DAYS_IN[unit[0]] if unit else 1), side)
    return places


def _words(values: Sequence[str]) -> _Places:
    for ladder in _LADDERS:
        if set(map(folded, values)) <= set(ladder):
            return {value: (ladder.index(folded(value)),) for value in values}
    return {value: (step,) for value, step in worded_scale(values).items()}
