"""Summaries for a person at a terminal: each sentence beside its support."""

from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from centrosum.output.inert import inert
from centrosum.summary import Summary

_BAR_CELLS = 10
_WIDEST = 110


def write(summaries: Iterable[Summary], stream: TextIO) -> None:
    console = Console(file=stream, highlight=False)
    for index, summary in enumerate(summaries):
        if index:
            console.print()
        console.print(_heading(summary))
        console.print(_table(summary, console.encoding), width=min(console.width, _WIDEST))


def _heading(summary: Summary) -> Text:
    count = summary.input_sentences
    size = f"{count:,} sentence{'s' * (count != 1)} read; support on the left"
    name = "" if summary.group is None else f"{inert(summary.group)}  "
    return Text.assemble((name, "bold"), (size, "dim"))


def _table(summary: Summary, encoding: str) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", no_wrap=True, min_width=4)
    table.add_column(no_wrap=True, min_width=_BAR_CELLS)
    table.add_column(overflow="fold")
    full, empty = "━·" if encoding.startswith("utf") else "#."
    for sentence in summary.sentences:
        share = sentence.support / max(1, summary.input_sentences)
        cells = min(_BAR_CELLS, max(round(share * _BAR_CELLS), sentence.support > 0))
        table.add_row(
            Text(f"{'~' * summary.support_estimated}{sentence.support:,}"),
            Text.assemble((full * cells, "cyan"), (empty * (_BAR_CELLS - cells), "dim")),
            Text(inert(sentence.text)),
        )
    return table
