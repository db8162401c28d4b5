"""`--where`: a condition on a column, which is parsed and never evaluated."""

import operator
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from centrosum.arrays import Flags
from centrosum.errors import InputError
from centrosum.figures.column import Column
from centrosum.figures.dates import CLOCK, Days, read_dates
from centrosum.figures.numbers import read_number
from centrosum.text.record import folded

_CONDITION = re.compile(
    r"""\s*("[^"]+"|'[^']+'|[^<>=]*?[^<>=!\s])\s*(<=|>=|!=|==?|<|>)\s*+(?![<>=])(.*?)\s*""", re.S
)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_BARE_NUMBER = re.compile(r"[+-]?[\d.,]+")
_WHOLE_NUMBER = re.compile(r"[+-]?(?:0|[1-9]\d{0,14})(?:[.,]0+)?")
_PADDED = re.compile(r"0\d")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_JOINED = re.compile(r"(?:\s(?:and|or)\s|[,;&|]).*[<>=]", re.I)


@dataclass(frozen=True, slots=True)
class Condition:
    column: str
    sign: str
    value: str

    @classmethod
    def parse(cls, text: str) -> Self:
        if not isinstance(text, str) or not (found := _CONDITION.fullmatch(text)):
            raise InputError(
                f"cannot read the condition '{text}': write COLUMN OP VALUE, such as 'stars<=2', "
                "with =, !=, <, <=, > or >=, and put it in quotes in a shell"
            )
        if found[3] == _unquoted(found[3]) and _JOINED.search(found[3]):
            raise InputError(
                f"'{text}' reads as several conditions: give each its own --where, "
                "or put the value in quotes"
            )
        return cls(_unquoted(found[1]), found[2].replace("==", "="), _unquoted(found[3]))

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{self.value}"

    def holds(self, column: Column, date_order: str | None) -> Flags:
        """For each document."""
        days, everyone = self._days(column, date_order), np.ones(len(column.rows), bool)
        if days is not None:
            column.require(np.array([cell is not None for cell in column.dates]), "date", everyone)
            passes = np.array([bool(cell and self._in_time(cell, days)) for cell in column.dates])
        elif self.sign in _ORDERS:
            if (number := read_number(self.value, column.decimal)) is None:
                raise InputError(f"{self}: {self.sign} needs a number or a date after it")
            column.require(~np.isnan(column.amounts), "number", everyone)
            passes = _ORDERS[self.sign](column.amounts, number)
        else:
            passes = self._equals(column)
        return np.asarray(passes[column.rows] ^ (self.sign == "!="))

    def _days(self, column: Column, date_order: str | None) -> Days | None:
        """The value as a date or a period, unless it or the column says otherwise."""
        value, is_order = self.value, self.sign in _ORDERS
        if not any(read_dates([value], order)[0] for order in ("dmy", "mdy")):
            return None
        # A cell that is spelled the same needs no reading, but a day takes in all its hours.
        if not (is_order or _DAY.fullmatch(value)) and folded(value) in map(folded, column.texts):
            return None
        # 2026 is a year beside written dates, and a number beside numbers.
        if _is_number(value) and column.is_mostly(map(_is_number, column.texts)):
            return None
        if (_is_number(value) or not is_order) and not column.is_mostly(column.dates):
            return None
        if CLOCK.search(value):
            raise InputError(f"{self}: dates are compared by the day; leave out the time")
        # The value is spelled in the column's order.
        return read_dates([value, *column.texts], date_order)[0]

    def _in_time(self, cell: Days, days: Days) -> bool:
        """A period stands for all its days: `<=2026-03` takes in the whole of March."""
        since, until = cell.first >= days.first, cell.last <= days.last
        sides = {"<": cell.last < days.first, "<=": until, ">": cell.first > days.last, ">=": since}
        return sides.get(self.sign, since and until)

    def _equals(self, column: Column) -> Flags:
        """4 is also "4.0" and "4 stars", but version 1.10 is not 1.1, nor the code 007 a 7."""
        value = folded(self.value)
        same = np.array([folded(text) == value for text in column.texts])
        if not _is_number(value) or (same.any() and not _WHOLE_NUMBER.fullmatch(value)):
            return same
        if _PADDED.match(value) or len(value) > 15:
            return same
        is_code = np.array([same.any() and bool(_PADDED.match(text)) for text in column.texts])
        numbers = column.numbers if same.any() else column.amounts
        return np.asarray(same | (numbers == read_number(value, column.decimal)) & ~is_code)


def _is_number(text: str) -> bool:
    return bool(_BARE_NUMBER.fullmatch(text)) and read_number(text) is not None


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "\"'" else text
