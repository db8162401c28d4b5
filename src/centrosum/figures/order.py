"""The natural order of a column's values."""

import numpy as np

from centrosum.figures.column import Column


def natural_order(column: Column, values: list[str]) -> list[str] | None:
    numbers = dict(zip(column.texts, column.numbers, strict=True))
    if np.isnan([numbers[value] for value in values]).any():
        return None
    return sorted(values, key=lambda value: (numbers[value], value))
