"""`--where`: a condition on a column, which is parsed and never evaluated."""

import operator
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from centrosum.arrays import Flags
from centrosum.errors import InputError
from centrosum.tables.column import Column, folded
from centrosum.tables.dates import CLOCK, Days, read_dates
from centrosum.tables.numbers import read_number

_CONDITION = re.compile(
    r"""\s*("[^"]+"|'[^']+'|[^<>=]*?[^<>=!\s])\s*(<=|>=|!=|==?|<|>)\s*+(?![<>=])(.*?)\s*""", re.S
)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_BARE_NUMBER = re.compile(r"[+-]?[\d.,]+")
_WHOLE_NUMBER = re.compile(r"[+-]?(?:0|[1-9]\d{0,14})(?:[.,]0+)?")
_PADDED = re.compile(r"0\d")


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
                raise InputError(
                    f"{self}: {self.sign} needs one number or date, not '{self.value}'; "
                    "give each condition its own --where"
                )
            column.require(~np.isnan(column.numbers), "number", everyone)
            passes = _ORDERS[self.sign](column.numbers, number)
        else:
            passes = self._equals(column)
        return np.asarray(passes[column.rows] ^ (self.sign == "!="))

    def _days(self, column: Column, date_order: str | None) -> Days | None:
        """The value as a date or a period, unless it or the column says otherwise."""
        is_order = self.sign in _ORDERS
        if not is_order and folded(self.value) in map(folded, column.texts):
            if not re.fullmatch(r"\d{4}-\d\d-\d\d", self.value):
                return None
        elif _BARE_NUMBER.fullmatch(self.value) and read_number(self.value) is not None:
            # 2026 is a year beside written dates, and a number beside numbers.
            if column.is_mostly(map(_BARE_NUMBER.fullmatch, column.texts)) and column.is_mostly(
                ~np.isnan(column.numbers)
            ):
                return None
            if not (read_dates([self.value], "dmy")[0] and column.is_mostly(column.dates)):
                return None
        if not read_dates([self.value], "dmy")[0] and not read_dates([self.value], "mdy")[0]:
            return None
        if not is_order and not column.is_mostly(column.dates):
            return None
        if CLOCK.search(self.value):
            raise InputError(f"{self}: dates are compared by the day; leave out the time")
        # The value is spelled in the column's order.
        return read_dates([self.value, *column.texts], date_order)[0]

    def _in_time(self, cell: Days, days: Days) -> bool:
        """A period stands for all its days: `<=2026-03` takes in the whole of March."""
        since, until = cell.first >= days.first, cell.last <= days.last
        sides = {"<": cell.last < days.first, "<=": until, ">": cell.first > days.last, ">=": since}
        return sides.get(self.sign, since and until)

    def _equals(self, column: Column) -> Flags:
        """4 is also "4.0" and "4 stars", but version 1.10 is not 1.1, nor the code 007 a 7."""
        value = folded(self.value)
        same = np.array([folded(text) == value for text in column.texts])
        if not _BARE_NUMBER.fullmatch(value) or (same.any() and not _WHOLE_NUMBER.fullmatch(value)):
            return same
        if _PADDED.match(value) or len(value) > 15:
            return same
        is_code = np.array([same.any() and bool(_PADDED.match(text)) for text in column.texts])
        return np.asarray(same | (column.numbers == read_number(value, column.decimal)) & ~is_code)


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "\"'" else text
