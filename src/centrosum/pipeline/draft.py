"""A summary sentence before it has its place and its evidence."""

from dataclasses import dataclass

from centrosum.arrays import Integers, Vectors
from centrosum.selection.problem import Problem
from centrosum.summary import Kind


@dataclass(frozen=True, eq=False)
class Draft:
    text: str
    kind: Kind
    vector: Vectors
    source: int | None
    """The row that it was taken from or checked against, if there is one."""
    members: Integers | None = None
    """Its cluster's rows, where the selector makes clusters."""


def extracted(problem: Problem, row: int, members: Integers | None = None) -> Draft:
    return Draft(problem.texts[row], "extracted", problem.vectors[row], int(row), members)
