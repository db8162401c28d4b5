"""A workbook of the themes, their comparison, the coded rows and the totals."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

from centrosum.output.inert import inert
from centrosum.output.sheet import Book, Column, new_book, within_limits
from centrosum.output.wording import example, without_folders
from centrosum.summary import CodedRows, Summary, SummarySentence, SummarySubject

_Row = dict[Column, object]

_GROUP, _ID, _LABEL = Column("Group", 18), Column("ID", 6, "left"), Column("Label", 20, "wrapped")
_THEME, _SENTIMENT = Column("Theme", 52, "wrapped"), Column("Sentiment", 12)
_RECORDS, _SHARE = Column("Records", 11, "count"), Column("Share", 10, "share")
_RATING, _SUBJECT = Column("Mean rating", 13, "mean"), Column("Subject", 20, "wrapped")
_SIZED_FROM_ROWS, _NARROWEST, _WIDEST = 200, 10, 70


def write_workbook(
    path: Path, summaries: Iterable[Summary], coded: CodedRows, title: str = ""
) -> None:
    """`title` names the input."""
    groups, title = list(summaries), without_folders(title)
    with new_book(path, inert(title)) as book:
        _add(book, "Themes", [_theme(g, t) for g in groups for t in g.sentences] or [{_THEME: ""}])
        _add(book, "Subjects", [_subject(g, each) for g in groups for each in g.subjects])
        _add_comparison(book, groups)
        _add(book, "Changes", [row for group in groups for row in _changes(group)])
        _add(book, "New themes", [_theme(g, t) for g in groups for t in g.new_themes])
        _add_coded(book, coded)
        _add(book, "Totals", [_totals(group, title) for group in groups])


def write_coded(path: Path, coded: CodedRows) -> None:
    with new_book(path) as book:
        _add_coded(book, coded)


def check_limits(path: Path, coded: CodedRows) -> None:
    """Refuse, before the work, what Excel cannot hold. The rows need no theme cells yet."""
    for _ in within_limits(path, *coded):
        pass


def _add(book: Book, name: str, rows: Sequence[_Row]) -> None:
    """A sheet of the columns in which some row has a value, if there are any."""
    columns = dict.fromkeys(column for row in rows for column in row)
    used = [column for column in columns if any(row.get(column) is not None for row in rows)]
    if used:
        book.add(name, used, ([row.get(c) for c in used] for row in rows))


def _named(group: Summary, theme: SummarySentence) -> _Row:
    return {_GROUP: group.group, _ID: theme.id, _LABEL: theme.label, _THEME: theme.text}


def _theme(group: Summary, theme: SummarySentence) -> _Row:
    return _named(group, theme) | {
        _SENTIMENT: theme.sentiment,
        _RECORDS: theme.documents,
        _SHARE: theme.documents / max(group.input_documents, 1),
        _RATING: theme.rating,
        Column("Other side", 12): theme.counterpart,
        Column("Kind", 11): theme.kind,
        Column("Example", 70, "wrapped"): example(theme),
        _SUBJECT: subject.label if (subject := group.subject_of(theme)) else None,
    }


def _subject(group: Summary, subject: SummarySubject) -> _Row:
    themes = (str(theme.id) for theme in group.sentences if theme.subject == subject.id)
    return {
        _GROUP: group.group,
        _ID: subject.id,
        _SUBJECT: subject.label,
        _RECORDS: subject.documents,
        _SHARE: subject.share,
        _RATING: subject.rating,
        Column("Themes", 20, "wrapped"): ";".join(themes),
    }


def _add_comparison(book: Book, groups: Sequence[Summary]) -> None:
    """Shares side by side, then the counts behind them. A group opens with all its records."""
    comparisons = [group.comparison for group in groups if group.comparison]
    values = list(dict.fromkeys(each.value for c in comparisons for each in c.values))
    if any(comparison.periods for comparison in comparisons):
        values.sort()
    shares = {value: Column(f"{value} share", 12, "share") for value in values}
    counts = {value: Column(f"{value} records", 12, "count") for value in values}
    order: _Row = dict.fromkeys([_GROUP, _ID, _LABEL, _THEME, *shares.values(), *counts.values()])
    rows: list[_Row] = []
    for group in groups:
        if group.comparison is None:
            continue
        whole: _Row = {counts[v.value]: v.input_documents for v in group.comparison.values}
        rows.append(order | {_GROUP: group.group, _THEME: "All records"} | whole)
        for theme in group.sentences:
            rows.append(_named(group, theme))
            for part in theme.comparison:
                rows[-1] |= {shares[part.value]: part.share, counts[part.value]: part.documents}
    _add(book, "Comparison", rows)


def _changes(group: Summary) -> list[_Row]:
    return [
        {
            _GROUP: group.group,
            _ID: change.id,
            Column("Change", 70, "wrapped"): change.text,
            Column("Value", 16): f"from {change.value}" if change.pooled else change.value,
            _SHARE: change.share,
            Column("Against", 16): "all others" if change.against is None else change.against,
            Column("Share there", 13, "share"): change.baseline,
            Column("Corrected p", 13, "chance"): change.p_value,
        }
        for change in (group.comparison.changes if group.comparison else ())
    ]


def _totals(group: Summary, title: str) -> _Row:
    comparison, uncoded = group.comparison, group.uncoded_documents
    return {
        Column("Input", 28, "wrapped"): title or None,
        _GROUP: group.group,
        _RECORDS: group.input_documents,
        Column("In no theme", 14, "count"): uncoded,
        Column("Share in no theme", 18, "share"): uncoded / max(group.input_documents, 1),
        Column("Non-answers", 14, "count"): group.non_answers,
        Column("Saying “Nothing”", 18, "count"): group.nothing_answers or None,
        _RATING: group.rating,
        Column("Compared by", 15): comparison and comparison.column,
        Column("Not compared", 15, "count"): comparison and comparison.missing,
        Column("Counts", 11): "estimated" if group.support_estimated else None,
        Column("Notes", 70, "wrapped"): "\n".join(group.notes) or None,
    }


def _add_coded(book: Book, coded: CodedRows) -> None:
    rows = iter(coded.rows)
    first = list(islice(rows, _SIZED_FROM_ROWS))
    longest = (
        max(len(str(cell)) for cell in cells) for cells in zip(coded.header, *first, strict=True)
    )
    columns = [
        Column(name, min(max(length + 4, _NARROWEST), _WIDEST))
        for name, length in zip(coded.header, longest, strict=True)
    ]
    book.add("Coded rows", columns, chain(first, rows))
