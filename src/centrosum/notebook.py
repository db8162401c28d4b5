"""A summary in a notebook: a table of its themes, as HTML or as a pandas frame."""

from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from centrosum.summary import Summary

_COLUMNS = ("id", "label", "text", "sentiment", "documents", "share")
_AUDIT = ("share", "low", "high", "checked", "precision", "recall")


def theme_frame(summary: "Summary", new: bool) -> Any:
    import pandas as pd

    columns, rows = _table(summary, new)
    frame = pd.DataFrame(rows, columns=columns)
    if summary.group is not None:
        frame.insert(0, "group", summary.group, allow_duplicates=True)
    if summary.question is not None:
        frame.insert(0, "question", summary.question, allow_duplicates=True)
    return frame


def as_html(summary: "Summary") -> str:
    total = f"{summary.input_documents:,} records, {summary.uncoded_documents:,} in no theme"
    changes = summary.comparison.all_changes if summary.comparison else ()
    if summary.nps is not None:
        total += f"; NPS {summary.nps:z.0f}"
    if summary.weight_column is not None:
        total += f"; shares and means weighted by {summary.weight_column}"
    lines = [total if summary.name is None else f"{summary.name}: {total}"]
    parts = [_tag("p", line) for line in (*lines, *(change.text for change in changes))]
    if subjects := ", ".join(f"{each.label} ({each.documents:,})" for each in summary.subjects):
        parts.append(_tag("p", f"Subjects: {subjects}"))
    parts.append(_html_table(summary, False))
    if summary.new_themes:
        parts += [_tag("p", "New themes, among what was left over"), _html_table(summary, True)]
    parts += [_tag("p", f"Note: {note}") for note in summary.notes]
    # Jupyter would otherwise set whatever stands between two prices as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(summary: "Summary", new: bool) -> tuple[list[str], list[list[object]]]:
    is_rated = summary.rating is not None
    means = ["impact"] * is_rated + ["nps"] * (summary.nps is not None)
    has_subjects = bool(summary.subjects)
    audited = _AUDIT * any(theme.audit for theme in summary.sentences)
    values = [each.value for each in summary.comparison.values] if summary.comparison else []
    rows: list[list[Any]] = [
        [theme.id, theme.label, theme.text, theme.sentiment, theme.documents]
        + [summary.share_of(theme)]
        + [theme.rating] * is_rated
        + [part.share for part in theme.comparison]
        + [subject.label if (subject := summary.subject_of(theme)) else None] * has_subjects
        + [getattr(theme, name) for name in means]
        + [theme.audit and getattr(theme.audit, name) for name in audited]
        for theme in (summary.new_themes if new else summary.sentences)
    ]
    shares = (f"share {value}" for value in values)
    columns = [*_COLUMNS, *["rating"] * is_rated, *shares, *["subject"] * has_subjects, *means]
    return [*columns, *(f"audit_{name}" for name in audited)], rows


def _html_table(summary: "Summary", new: bool) -> str:
    columns, rows = _table(summary, new)

    def cell(column: str, value: object) -> str:
        if isinstance(value, float):
            return _tag(
                "td", f"{value:.2f}" if column in ("rating", "impact", "nps") else f"{value:.1%}"
            )
        return _tag("td", "" if value is None else str(value), is_left=isinstance(value, str))

    head = "".join(_tag("th", name, is_left=name in _COLUMNS[1:4]) for name in columns)
    body = "".join(f"<tr>{''.join(map(cell, columns, row))}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _tag(name: str, text: str, is_left: bool = False) -> str:
    style = ' style="text-align: left"' * is_left
    return f"<{name}{style}>{escape(text)}</{name}>"
