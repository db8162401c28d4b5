"""Paragraphs and tables as a notebook shows them: as HTML, or as a pandas frame."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

Columns = Mapping[str, Sequence[object]]
"""A table: each column's name, and its cells."""

_MEANS = ("rating", "impact", "nps")
"""Any other column of floats holds shares."""


def as_frame(columns: Columns) -> Any:
    import pandas as pd

    return pd.DataFrame(list(zip(*columns.values(), strict=True)), columns=list(columns))


def as_html(parts: Iterable[str | Columns]) -> str:
    shown = (_tag("p", part) if isinstance(part, str) else _table(part) for part in parts)
    # Jupyter would otherwise set whatever stands between two prices as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(shown)}</div>'


def _table(columns: Columns) -> str:
    head = "".join(
        _tag("th", name, is_left=any(isinstance(cell, str) for cell in cells))
        for name, cells in columns.items()
    )
    rows = zip(*columns.values(), strict=True)
    body = "".join(f"<tr>{''.join(map(_cell, columns, row))}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _cell(column: str, value: object) -> str:
    if isinstance(value, float):
        return _tag("td", f"{value:.2f}" if column in _MEANS else f"{value:.1%}")
    return _tag("td", "" if value is None else str(value), is_left=isinstance(value, str))


def _tag(name: str, text: str, is_left: bool = False) -> str:
    style = ' style="text-align: left"' * is_left
    return f"<{name}{style}>{escape(text)}</{name}>"
