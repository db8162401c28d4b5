"""SPSS files. A code reads as its label, and a column answers to its name or its label."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from centrosum.errors import import_extra
from centrosum.readers import columns, limits
from centrosum.readers.request import Request
from centrosum.text.document import Document
from centrosum.text.labelled import Labelled, Variable


def read(data: bytes, request: Request) -> Iterator[Document]:
    read_sav = import_extra("pyreadstat", "spss", f"{request.source}: reading SPSS").read_sav
    _, facts = read_sav(io.BytesIO(data), metadataonly=True, output_format="dict")
    if (facts.number_rows or 0) * facts.number_columns > limits.MAX_CELLS:
        raise request.refusal(f"larger than the limit of {limits.MAX_CELLS:,} cells")
    values, facts = read_sav(io.BytesIO(data), user_missing=True, output_format="dict")
    names = tuple(facts.column_names)
    asked = tuple(label or name for name, label in zip(names, facts.column_labels, strict=True))
    rows = list(zip(*(_cells(values[name], _variable(facts, name)) for name in names), strict=True))
    if not rows:
        return
    table = columns.ChosenColumns(
        names, asked, [*map(_texts, rows[: columns.SAMPLE_ROWS])], request
    )
    for number, row in enumerate(rows, 1):
        yield from table.documents(number, _texts(row), row)
    table.report()


def _variable(facts: Any, name: str) -> Variable:
    missing = tuple((each["lo"], each["hi"]) for each in facts.missing_ranges.get(name, ()))
    return Variable(facts.variable_value_labels.get(name, {}), missing)


def _cells(values: Sequence[Any], variable: Variable) -> list[object]:
    uses = Counter(variable.labels.values())
    cells: dict[object, object] = {}
    for value in set(values):
        if not (text := columns.cell_text(value)):
            continue
        label = variable.labels.get(value)
        is_missing = any(low <= value <= high for low, high in variable.missing)
        if label or is_missing:
            text = f"{label} ({text})" if label and uses[label] > 1 else label or text
            cells[value] = Labelled.of(text, value, variable, is_missing)
        else:
            cells[value] = int(value) if isinstance(value, float) and value.is_integer() else value
    return [cells.get(value) for value in values]


def _texts(row: Sequence[object]) -> list[str]:
    return [
        "" if isinstance(cell, Labelled) and cell.is_missing else str(columns.cell_text(cell))
        for cell in row
    ]
