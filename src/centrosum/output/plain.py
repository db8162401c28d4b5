"""Plain text for pipes and files: one sentence a line, under its group's name."""

from collections.abc import Iterable
from typing import TextIO

from centrosum.output.inert import inert
from centrosum.summary import Summary


def write(summaries: Iterable[Summary], stream: TextIO) -> None:
    for index, summary in enumerate(summaries):
        lines = [""] if index else []
        if summary.group is not None:
            lines.append(f"{inert(summary.group)}:")
        lines += [inert(sentence.text) for sentence in summary.sentences]
        stream.write("".join(f"{line}\n" for line in lines))
        stream.flush()
