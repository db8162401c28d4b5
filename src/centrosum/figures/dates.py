"""Dates as people export them, and the periods that they fall in."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from centrosum.errors import InputError
from centrosum.figures.months import Named, named_months

PERIODS = ("day", "week", "month", "quarter", "year")
DATE_ORDERS = ("dmy", "mdy", "ymd")

_HALF_DAY = r" ?[ap]\.? ?m\b\.?"
CLOCK = re.compile(
    r"(?:T|,? (?:at )?|^|(?<=[^\x00-\x7f])|(?<=\d{4}):)"
    r"(?:\d{1,2}(?::\d\d(?::\d\d(?:[.,]\d+)?)?|h\d\d\b|[時时]\d\d?分)"
    rf"|\d\d?(?:\.\d\d)?(?={_HALF_DAY}| Uhr)|(?<=\d{{4}} )\d\d?\.\d\d(?:\.\d\d)?$)(?:{_HALF_DAY})?"
    r"(?: ?(?:GMT|UTC|(?-i:[A-Z]{1,5}))\b| ?[+-]\d\d?(?::?\d\d)?){0,3}(?: m=\S+| ?\[\S+\]$)?"
    r"|(?<=\d{8})T\d{4}\S*",
    re.IGNORECASE,
)
# Words may stand around the figures, as a weekday does.
_IN_FIGURES = re.compile(r"(?:\D*\W)?(\d\d?) ?([-/. ]) ?(\d\d?) ?\2 ?(\d\d|\d{4})(?:\W\D*)?")
_YEAR_FIRST = re.compile(r"(?:\D*\W)?(\d{4})\D{1,3}(\d\d?)\D{1,3}(\d\d?)\D*")
_MONTH = re.compile(r"(\d{4}) ?[-/.M年년] ?(\d\d?)[月월]?|(\d\d?)[-/.](\d{4})", re.I)
_WEEK = re.compile(r"(\d{4})\W?W(\d\d?)", re.I)
_QUARTERS = [
    re.compile(form, re.I)
    for form in (
        r"(?P<year>(?:\d\d){1,2})\W?Q(?P<number>[1-4])",
        r"Q(?P<number>[1-4])(?:\W{1,2}|(?=\d{4}))(?P<year>(?:\d\d){1,2})",
        r"(?P<number>[1-4])Q\W?(?P<year>(?:\d\d){1,2})",
    )
]
_SPAN = re.compile(r"(\d{4}-\d\d-\d\d) ?/ ?(\d{4}-\d\d-\d\d)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?")
_SHORT_MONTH = re.compile(r"[^\W\d]+\.?(?:[-/]| ?['’]|(?<!\w{4}) )(\d\d)")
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
    worded = [text for text in distinct if re.search(r"\d\d", text) and not found[text]]
    has_short_years = _are_years(worded)
    for text, named in named_months(worded).items():
        is_month = has_short_years and bool(_SHORT_MONTH.fullmatch(text))
        found[text] = _checked(partial(_in_words, named, order, is_month))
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


def _are_years(texts: Sequence[str]) -> bool:
    """In Excel's "Apr-26" the figures are a year, and a column's years follow one another."""
    figures = {int(found[1]) for text in texts if (found := _SHORT_MONTH.fullmatch(text))}
    return all(later - year < 3 for year, later in pairwise(sorted(map(_year, figures))))


def _read(text: str, order: str) -> Days | None:
    return _checked(partial(_in_figures, text, order))


def _checked(parse: Callable[[], Days | None]) -> Days | None:
    try:
        days = parse()
    except (ValueError, ArithmeticError):
        return None
    return days if days and days.first.year in _YEARS else None


def _in_figures(text: str, order: str) -> Days | None:
    if (found := _MONTH.fullmatch(text)) and int(found[1] or found[4]) in _YEARS:
        return _months(int(found[1] or found[4]), int(found[2] or found[3]), 1)
    if _NUMBER.fullmatch(text):
        return _counted(int(float(text.replace(",", "."))))
    if found := _YEAR_FIRST.fullmatch(text):
        return _days(*map(int, found.groups()))
    if found := _IN_FIGURES.fullmatch(text):
        parts = dict(zip(order, map(int, found.group(1, 3, 4)), strict=True))
        return _days(_year(parts["y"]), parts["m"], parts["d"])
    if found := _WEEK.fullmatch(text):
        return Days(*(date.fromisocalendar(int(found[1]), int(found[2]), day) for day in (1, 7)))
    if found := _SPAN.fullmatch(text):  # pandas writes a week so.
        return Days(*map(date.fromisoformat, found.groups()))
    if found := next(filter(None, (form.fullmatch(text) for form in _QUARTERS)), None):
        return _months(_year(int(found["year"])), 3 * int(found["number"]) - 2, 3)
    return None


def _in_words(named: Named, order: str, is_month: bool) -> Days | None:
    figures = [*named.before, *named.after]
    if len(figures) == 2:
        is_year_first = len(figures[0]) == 4 or (order == "ymd" and len(figures[1]) < 4)
        year, day = figures if is_year_first else figures[::-1]
        return _days(_year(int(year)), named.month, int(day)) if len(year) > 1 else None
    # "26 April" has no year, and neither has "on April 26".
    if len(figures) == 1 and (len(figures[0]) == 4 or is_month):
        return _months(_year(int(figures[0])), named.month, 1)
    return None


def _year(number: int) -> int:
    return number if number > 99 else number + (2000 if number < 69 else 1900)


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
