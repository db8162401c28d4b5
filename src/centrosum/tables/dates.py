"""Dates as people export them, and the periods that they fall in."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from centrosum.errors import InputError

PERIODS = ("day", "week", "month", "quarter", "year")
DATE_ORDERS = ("dmy", "mdy", "ymd")

CLOCK = re.compile(
    r"(?:T|,? (?:at )?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?"
    r"(?: ?(?:GMT|UTC|(?-i:[A-Z]{1,5}))\b)?(?: ?[+-]\d\d?(?::?\d\d)?)?|(?<=\d{8})T\d{4}\S*",
    re.IGNORECASE,
)
_IN_FIGURES = re.compile(r"(?:[a-z]+\W+)?(\d\d?) ?([-/. ]) ?(\d\d?) ?\2 ?(\d\d|\d{4})\.?", re.I)
_YEAR_FIRST = re.compile(r"(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)\D?")
_WEEK = re.compile(r"(\d{4})\W?W(\d\d?)", re.I)
_QUARTER = re.compile(r"(?=.*(\d{4}))(?:\d{4}\W?Q([1-4])|Q([1-4])\W?\d{4})", re.I)
_YEARS = range(1900, 2101)
_EXCEL_EPOCH, _EXCEL_DAYS = date(1899, 12, 30), range(10_000, 73_000)
_UNIX_EPOCH, _UNIX_SECONDS = date(1970, 1, 1), range(10**8, 4 * 10**9)


class Days(NamedTuple):
    """One day, or all those of "March 2026"."""

    first: date
    last: date


def read_dates(texts: Sequence[str], order: str | None) -> list[Days | None]:
    """A column's days, as they are written, whatever their time zone."""
    bare = [CLOCK.sub("", " ".join(text[:200].split())) for text in texts]
    distinct = list(dict.fromkeys(bare))
    order = order or _order(distinct)
    found = {text: _read(text, order) for text in distinct}
    return [found[text] for text in bare]


def period_of(days: Days | None, period: str) -> str | None:
    """Its name, which sorts in time. "2026" is in no one month."""
    names = {_name(day, period) for day in days or ()}
    return names.pop() if len(names) == 1 else None


def _name(day: date, period: str) -> str:
    if period == "week":
        return "{}-W{:02}".format(*day.isocalendar())
    if period == "quarter":
        return f"{day.year}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[period]]


def _order(texts: Sequence[str]) -> str:
    """The order that a column shows, by a number too large for a month."""
    shown: dict[str, str] = {}
    doubtful = None
    for text in filter(_IN_FIGURES.fullmatch, texts):
        day_first, month_first = _read(text, "dmy"), _read(text, "mdy")
        if bool(day_first) != bool(month_first):
            shown.setdefault("dmy" if day_first else "mdy", text)
        elif day_first != month_first:
            doubtful = doubtful or text
    if len(shown) > 1:
        cause = f"'{shown['dmy']}' has the day first, but '{shown['mdy']}' the month"
    elif doubtful and not shown:
        cause = f"the date '{doubtful}' may have the day or the month first"
    else:
        return next(iter(shown), "dmy")
    raise InputError(f"{cause}; say which with --date-order dmy or --date-order mdy")


def _read(text: str, order: str) -> Days | None:
    try:
        days = _parsed(text, order)
    except (ValueError, ArithmeticError):
        return None
    return days if days and days.first.year in _YEARS else None


def _parsed(text: str, order: str) -> Days | None:
    if re.fullmatch(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?", text):
        return _counted(int(float(text.replace(",", "."))))
    if found := _YEAR_FIRST.fullmatch(text):
        return _days(*map(int, found.groups()))
    # dateutil would swap a day and a month that do not fit, row by row and silently.
    if found := _IN_FIGURES.fullmatch(text):
        parts = dict(zip(order, map(int, found.group(1, 3, 4)), strict=True))
        century = 0 if parts["y"] > 99 else 2000 if parts["y"] < 69 else 1900
        return _days(century + parts["y"], parts["m"], parts["d"])
    if found := _WEEK.fullmatch(text):
        return Days(*(date.fromisocalendar(int(found[1]), int(found[2]), day) for day in (1, 7)))
    if found := _QUARTER.fullmatch(text):
        return _months(int(found[1]), 3 * int(found[2] or found[3]) - 2, 3)
    return _in_words(text, order) if re.search(r"\d\d", text) else None


def _in_words(text: str, order: str) -> Days | None:
    from dateutil.parser import parse

    # What the text leaves out shows as a difference between two defaults.
    one, other = (
        parse(text, default=default, fuzzy=True, ignoretz=True, yearfirst=order == "ymd").date()
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if one == other:
        # Among words that it does not know, its guess at the order of figures is not to be trusted.
        return Days(one, one) if f"{one:%b}".lower() in text.lower() else None
    is_month = re.fullmatch(r"\w+\W+\w+", text) and (one.year, one.month) == other.timetuple()[:2]
    return _months(one.year, one.month, 1) if is_month else None


def _counted(number: int) -> Days | None:
    """A year, 202603, 20260303, Excel's days, or Unix time down to nanoseconds."""
    if number in _YEARS:
        return _months(number, 1, 12)
    if number // 100 in _YEARS:
        return _months(*divmod(number, 100), 1)
    if number // 10_000 in _YEARS:
        return _days(number // 10_000, *divmod(number % 10_000, 100))
    if number in _EXCEL_DAYS:
        return Days(*[_EXCEL_EPOCH + timedelta(number)] * 2)
    for seconds in (number // 1000**power for power in range(4)):
        if seconds in _UNIX_SECONDS:
            return Days(*[_UNIX_EPOCH + timedelta(seconds=seconds)] * 2)
    return None


def _days(year: int, month: int, day: int) -> Days:
    return Days(date(year, month, day), date(year, month, day))


def _months(year: int, month: int, count: int) -> Days:
    years, after = divmod(month - 1 + count, 12)
    return Days(date(year, month, 1), date(year + years, after + 1, 1) - timedelta(1))
