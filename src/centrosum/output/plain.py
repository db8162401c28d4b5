"""Plain text for pipes and files: one sentence a line, under its group's name."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from centrosum.output.inert import inert
from centrosum.output.wording import Compared, Counted, Findings, count, percent
from centrosum.summary import Audit, Summary, SummarySentence


def write(summaries: Iterable[Summary], stream: TextIO) -> None:
    for index, summary in enumerate(summaries):
        lines = [""] if index else []
        if summary.name is not None:
            lines.append(f"{summary.name}:")
        if summary.comparison is not None:
            lines += [change.text for change in summary.comparison.all_changes]
        lines += _overall(summary)
        lines += [_line(summary, theme) for theme in summary.sentences]
        lines += [f"New theme: {_line(summary, theme)}" for theme in summary.new_themes]
        stream.write("".join(f"{inert(line)}\n" for line in lines))
        stream.flush()


def _overall(summary: Summary) -> Iterator[str]:
    findings, compared = Findings(summary), summary.comparison
    is_nothing_told = summary.nothing_answers and _wants_figures(summary)
    if summary.nps is not None or summary.weight_column is not None or is_nothing_told:
        base = count(summary.input_documents, findings.noun)
        base += f", {findings.unanswered} included" * bool(findings.unanswered)
        yield f"{'; '.join([base, *findings.overall])}."
    if compared is None:
        return
    for measure, title, form in (("rating", "Mean rating", ".1f"), ("nps", "NPS", "z.0f")):
        means = ((each.value, getattr(each, measure)) for each in compared.values)
        if listed := ", ".join(f"{v}: {mean:{form}}" for v, mean in means if mean is not None):
            yield f"{title} by {compared.column}: {listed}."
    if any(each.partial for each in compared.values):
        yield Compared(compared).dates


def _wants_figures(summary: Summary) -> bool:
    """Whoever asks for ratings, weights, a comparison or an audit does, in a file too."""
    audits = (theme.audit for theme in summary.sentences)
    asked = (summary.rating, summary.comparison, summary.weight_column, *audits)
    return any(each is not None for each in asked)


def _line(summary: Summary, theme: SummarySentence) -> str:
    if not _wants_figures(summary):
        return theme.text
    subject = summary.subject_of(theme)
    figures = [
        _size(summary, theme),
        _audited(theme.audit) if theme.audit else "",
        "" if theme.rating is None else f"rated {theme.rating:.1f}",
        "" if theme.impact is None else f"impact {theme.impact:+z.2f}",
        ", ".join(f"{part.value}: {percent(part.share)}" for part in theme.comparison),
        f"under {subject.label}: {_size(summary, subject)}" if subject else "",
    ]
    return f"{theme.text} ({'; '.join(filter(None, figures))})"


def _size(summary: Summary, counted: Counted) -> str:
    records = count(counted.documents, Findings(summary).noun)
    return f"{'about ' * summary.support_estimated}{records}, {percent(summary.share_of(counted))}"


def _audited(audit: Audit) -> str:
    interval = f"95% interval {audit.low:.1%} to {audit.high:.1%}"
    rates = (("precision", audit.precision), ("recall", audit.recall))
    known = "".join(f", {name} {rate:.0%}" for name, rate in rates if rate is not None)
    return f"audited {audit.share:.1%}, {interval}, {audit.checked:,} checked{known}"
