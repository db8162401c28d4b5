"""The month that a date names, in whichever language its column is written."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_LANGUAGES = 50
"""The most used. Among all of dateparser's, nearly any short word is some language's month."""
_TOKEN = re.compile(r"\d+|[^\W\d_]+")


class Named(NamedTuple):
    """A month, and the figures before and after its name."""

    month: int
    before: tuple[str, ...]
    after: tuple[str, ...]


class _Language(NamedTuple):
    months: dict[tuple[str, ...], int]
    weekdays: frozenset[tuple[str, ...]]


def named_months(texts: Sequence[str]) -> dict[str, Named]:
    """For those texts that name one month. The language that knows most of their words wins."""
    split = {text: _tokens(text) for text in texts}
    words = {(word,) for tokens in split.values() for word in tokens if word.isalpha()}
    if not words:
        return {}
    languages = sorted(
        _languages(),
        key=lambda each: (-len(words & each.months.keys()), -len(words & each.weekdays)),
    )
    # "thg 3" is a month's name too.
    languages = [each for each in languages if words & {name[:1] for name in each.months}]
    found = {
        text: next(filter(None, (_named(tokens, each) for each in languages)), None)
        for text, tokens in split.items()
    }
    return {text: named for text, named in found.items() if named}


def _named(tokens: tuple[str, ...], language: _Language) -> Named | None:
    def name_at(at: int) -> tuple[str, ...]:
        pair = tokens[at : at + 2]
        return pair if pair in language.months or pair in language.weekdays else pair[:1]

    places = [at for at in range(len(tokens)) if name_at(at) in language.months]
    # The Spanish "mar" is Tuesday and March, and a weekday comes first.
    if len(places) > 1 and name_at(places[0]) in language.weekdays:
        del places[0]
    if len(places) != 1:
        return None
    name = name_at(at := places[0])
    start = len(name_at(0)) if at and name_at(0) in language.weekdays else 0
    before, after = (
        tuple(filter(str.isdecimal, part)) for part in (tokens[start:at], tokens[at + len(name) :])
    )
    return Named(language.months[name], before, after)


def _tokens(text: str) -> tuple[str, ...]:
    """Without accents, which exports often lose."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return tuple(_TOKEN.findall("".join(c for c in letters if unicodedata.category(c)[0] != "M")))


@cache
def _languages() -> list[_Language]:
    """Only dateparser's tables are used: its parser decides cell by cell, and takes "mar" amiss."""
    from dateparser.data.languages_info import language_order

    languages = []
    for code in language_order[:_LANGUAGES]:
        names = import_module(f"dateparser.data.date_translation_data.{code}").info
        months = {
            tokens: number
            for number, month in enumerate(_MONTHS.split(), 1)
            for tokens in map(_tokens, names[month])
            # Roman numerals and other names of a letter or two are too like ordinary words.
            if not (word := "".join(tokens)).isascii() or len(word) > 2
            if word[:1].isalpha()
        }
        weekdays = frozenset(_tokens(name) for day in _WEEKDAYS.split() for name in names[day])
        languages.append(_Language(months, weekdays))
    return languages
