"""Plain text for pipes and files: one sentence a line, under its group's name."""

from collections.abc import Iterable
from typing import TextIO

from centrosum.output.inert import inert
from centrosum.summary import Summary


def write(summaries: Iterable[Summary], stream: TextIO) -> None:
    for index, summary in enumerate(summaries):
        lines = [""] if index else []
        if summary.group is not None:
            lines.append(f"{summary.group}:")
        if summary.comparison is not None:
            lines += [change.text for change in summary.comparison.changes]
        lines += [sentence.text for sentence in summary.sentences]
        lines += [f"New theme: {theme.text}" for theme in summary.new_themes]
        stream.write("".join(f"{inert(line)}\n" for line in lines))
        stream.flush()
