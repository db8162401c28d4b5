"""Plain text for pipes and files: one sentence a line, under its group's name."""

from collections.abc import Iterable
from typing import TextIO

from centrosum.output.inert import inert
from centrosum.output.wording import Findings, count, percent
from centrosum.summary import Summary, SummarySentence


def write(summaries: Iterable[Summary], stream: TextIO) -> None:
    for index, summary in enumerate(summaries):
        lines = [""] if index else []
        if summary.group is not None:
            lines.append(f"{summary.group}:")
        if summary.comparison is not None:
            lines += [change.text for change in summary.comparison.changes]
        lines += [_line(summary, theme) for theme in summary.sentences]
        lines += [f"New theme: {_line(summary, theme)}" for theme in summary.new_themes]
        stream.write("".join(f"{inert(line)}\n" for line in lines))
        stream.flush()


def _line(summary: Summary, theme: SummarySentence) -> str:
    """Whoever asks for ratings or a comparison wants the figures, in a file too."""
    if summary.rating is None and summary.comparison is None:
        return theme.text
    findings = Findings(summary)
    records = "about " * summary.support_estimated + count(theme.documents, findings.noun)
    figures = [
        f"{records}, {percent(findings.share(theme.documents))}",
        "" if theme.rating is None else f"rated {theme.rating:.1f}",
        ", ".join(f"{part.value}: {percent(part.share)}" for part in theme.comparison),
        f"under {subject.label}" if (subject := summary.subject_of(theme)) else "",
    ]
    return f"{theme.text} ({'; '.join(filter(None, figures))})"
