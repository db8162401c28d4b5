"""A workbook of the themes, their comparison, the coded rows and the totals."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from centrosum.output.inert import inert
from centrosum.output.sheet import Book, Column, new_book, within_limits
from centrosum.output.wording import example, without_folders
from centrosum.summary import (
    Change,
    CodedRows,
    RatingChange,
    Summary,
    SummarySentence,
    SummarySubject,
)

_Row = dict[Column, object]

_GROUP, _ID, _LABEL = Column("Group", 18), Column("ID", 6, "left"), Column("Label", 20, "wrapped")
_THEME, _SENTIMENT = Column("Theme", 52, "wrapped"), Column("Sentiment", 12)
_RECORDS, _SHARE = Column("Records", 11, "count"), Column("Share", 10, "share")
_RATING, _SUBJECT = Column("Mean rating", 13, "mean"), Column("Subject", 20, "wrapped")
_QUESTION, _IMPACT = Column("Question", 18, "wrapped"), Column("Impact", 10, "mean")
_NPS, _RATED = Column("NPS", 9, "score"), Column("Rated", 10, "count")
_EFFECTIVE = Column("Effective base", 16, "count")
_AUDIT = {
    "share": Column("Audited share", 15, "share"),
    "low": Column("Audited low", 14, "share"),
    "high": Column("Audited high", 14, "share"),
    "checked": Column("Checked", 11, "count"),
    "precision": Column("Precision", 12, "share"),
    "recall": Column("Recall", 10, "share"),
}
_SIZED_FROM_ROWS, _NARROWEST, _WIDEST = 200, 10, 70


def write_workbook(
    path: Path, summaries: Iterable[Summary], coded: CodedRows, title: str = ""
) -> None:
    """`title` names the input."""
    groups, title = list(summaries), without_folders(title)
    with new_book(path, inert(title)) as book:
        _add(book, "Themes", [_theme(g, t) for g in groups for t in g.sentences] or [{_THEME: ""}])
        _add(book, "Questions", _side_by_side(groups))
        _add(book, "Subjects", [_subject(g, each) for g in groups for each in g.subjects])
        _add_comparison(book, groups)
        _add(book, "Ratings", [row for group in groups for row in _ratings(group)])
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


def _whose(group: Summary) -> _Row:
    return {_QUESTION: group.question, _GROUP: group.group}


def _named(group: Summary, theme: SummarySentence) -> _Row:
    return _whose(group) | {_ID: theme.id, _LABEL: theme.label, _THEME: theme.text}


def _theme(group: Summary, theme: SummarySentence) -> _Row:
    return _named(group, theme) | {
        _SENTIMENT: theme.sentiment,
        _RECORDS: theme.documents,
        _SHARE: group.share_of(theme),
        _RATING: theme.rating,
        Column("Other side", 12): theme.counterpart,
        Column("Kind", 11): theme.kind,
        Column("Example", 70, "wrapped"): example(theme),
        _SUBJECT: subject.label if (subject := group.subject_of(theme)) else None,
        _IMPACT: theme.impact,
        _NPS: theme.nps,
        Column("Bare verdict", 14): "yes" if theme.verdict else None,
        **{column: theme.audit and getattr(theme.audit, name) for name, column in _AUDIT.items()},
    }


def _side_by_side(groups: Sequence[Summary]) -> list[_Row]:
    """Each question's themes in columns of their own, such as pros beside cons."""
    rows: dict[str | None, list[_Row]] = {}
    for group in (each for each in groups if each.question):
        own = rows.setdefault(group.group, [])
        own += ({_GROUP: group.group} for _ in range(len(group.sentences) - len(own)))
        for row, theme in zip(own, group.sentences, strict=False):
            row[Column(str(group.question), 52, "wrapped")] = theme.text
            row[Column(f"{group.question} records", 12, "count")] = theme.documents
            row[Column(f"{group.question} share", 12, "share")] = group.share_of(theme)
    return [row for some in rows.values() for row in some]


def _subject(group: Summary, subject: SummarySubject) -> _Row:
    themes = (str(theme.id) for theme in group.sentences if theme.subject == subject.id)
    return _whose(group) | {
        _ID: subject.id,
        _SUBJECT: subject.label,
        _RECORDS: subject.documents,
        _SHARE: subject.share,
        _RATING: subject.rating,
        Column("Themes", 20, "wrapped"): ";".join(themes),
        _IMPACT: subject.impact,
        _NPS: subject.nps,
    }


def _add_comparison(book: Book, groups: Sequence[Summary]) -> None:
    """Shares side by side, then the counts behind them. A group opens with all its records."""
    comparisons = [group.comparison for group in groups if group.comparison]
    values = list(dict.fromkeys(each.value for c in comparisons for each in c.values))
    if any(comparison.periods for comparison in comparisons):
        values.sort()
    shares = {value: Column(f"{value} share", 12, "share") for value in values}
    counts = {value: Column(f"{value} records", 12, "count") for value in values}
    names = [_QUESTION, _GROUP, _ID, _LABEL, _THEME, _SUBJECT]
    order: _Row = dict.fromkeys([*names, *shares.values(), *counts.values()])

    def parts(counted: SummarySentence | SummarySubject) -> _Row:
        found: _Row = {shares[part.value]: part.share for part in counted.comparison}
        return found | {counts[part.value]: part.documents for part in counted.comparison}

    rows: list[_Row] = []
    subjects: list[_Row] = []
    for group in groups:
        if group.comparison is None:
            continue
        whole: _Row = {counts[v.value]: v.input_documents for v in group.comparison.values}
        rows.append(order | _whose(group) | {_THEME: "All records"} | whole)
        rows += (_named(group, theme) | parts(theme) for theme in group.sentences)
        for each in group.subjects:
            named: _Row = {_ID: each.id, _SUBJECT: each.label}
            subjects.append(order | _whose(group) | named | parts(each))
    _add(book, "Comparison", rows)
    _add(book, "Subjects compared", subjects)


def _ratings(group: Summary) -> Iterator[_Row]:
    """Of each value, with the base that they rest on."""
    if group.comparison is None or (group.rating is None and group.weight_column is None):
        return
    for each in group.comparison.values:
        yield _whose(group) | {
            Column("Value", 16): each.value,
            _RECORDS: each.input_documents,
            _EFFECTIVE: each.effective_documents,
            _RATED: each.rated_documents,
            _RATING: each.rating,
            _NPS: each.nps,
            Column("Period", 10): "partial" if each.partial else None,
        }


def _changes(group: Summary) -> Iterator[_Row]:
    if (compared := group.comparison) is not None:
        yield from (_change(group, each, "theme") for each in compared.changes)
        yield from (_change(group, each, "subject") for each in compared.subject_changes)
        yield from (_change(group, each, each.measure) for each in compared.rating_changes)


def _change(group: Summary, change: Change | RatingChange, about: str) -> _Row:
    """A subject's id has a column of its own, so that no lookup takes it for a theme's."""
    share = change if isinstance(change, Change) else None
    mean = change if isinstance(change, RatingChange) else None
    return _whose(group) | {
        _ID: share.id if share and about == "theme" else None,
        Column("Change", 70, "wrapped"): change.text,
        Column("Value", 16): f"from {change.value}" if change.pooled else change.value,
        _SHARE: share and share.share,
        Column("Against", 16): "all others" if change.against is None else change.against,
        Column("Share there", 13, "share"): share and share.baseline,
        Column("Corrected p", 13, "chance"): change.p_value,
        Column("Of", 10): about,
        Column("News", 9): change.news,
        Column("Subject ID", 12, "left"): share.id if share and about == "subject" else None,
        Column("Mean", 10, "mean"): mean and mean.mean,
        Column("Mean there", 13, "mean"): mean and mean.baseline,
    }


def _totals(group: Summary, title: str) -> _Row:
    comparison, uncoded = group.comparison, group.uncoded_documents
    values = comparison.values if comparison else ()
    return {
        Column("Input", 28, "wrapped"): title or None,
        _QUESTION: group.question,
        _GROUP: group.group,
        _RECORDS: group.input_documents,
        Column("In no theme", 14, "count"): uncoded,
        Column("Share in no theme", 18, "share"): group.share_in_no_theme,
        Column("Non-answers", 14, "count"): group.non_answers,
        Column("Saying “Nothing”", 18, "count"): group.nothing_answers or None,
        _RATING: group.rating,
        Column("Compared by", 15): comparison and comparison.column,
        Column("Not compared", 15, "count"): comparison and comparison.missing,
        Column("Counts", 11): "estimated" if group.support_estimated else None,
        Column("Notes", 70, "wrapped"): "\n".join(group.notes) or None,
        _NPS: group.nps,
        _RATED: group.rated_documents,
        Column("Weighted by", 15): group.weight_column,
        _EFFECTIVE: group.effective_documents,
        Column("First date", 12): comparison and comparison.first_date,
        Column("Last date", 12): comparison and comparison.last_date,
        Column("Partial periods", 18): ", ".join(v.value for v in values if v.partial) or None,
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
