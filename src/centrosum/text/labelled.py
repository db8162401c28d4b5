"""A cell of an SPSS file that is a code, and reads as its label."""

from collections.abc import Mapping
from typing import NamedTuple, Self

Code = float | str


class Variable(NamedTuple):
    """A column's value labels, and the ranges of the codes that stand for no answer."""

    labels: Mapping[Code, str]
    missing: tuple[tuple[Code, Code], ...]


class Labelled(str):
    code: Code
    variable: Variable
    is_missing: bool

    @classmethod
    def of(cls, text: str, code: Code, variable: Variable, is_missing: bool) -> Self:
        cell = cls(text)
        cell.code, cell.variable, cell.is_missing = code, variable, is_missing
        return cell
