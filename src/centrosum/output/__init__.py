"""Summaries as text, JSON Lines, a web page or a workbook."""

import sys
from collections.abc import Iterable
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

from centrosum.summary import Summary

FORMATS = {"text": "plain", "jsonl": "jsonl", "html": "html"}
"""What `write` can put on a stream. A file named .xlsx goes to `workbook.write_workbook`."""
_SUFFIXES = {
    ".html": "html",
    ".htm": "html",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xlsx": "xlsx",
}


def format_for(target: Path | None) -> str:
    """The format that an output file's name implies."""
    return _SUFFIXES.get(target.suffix.lower(), "text") if target else "text"


def write(summaries: Iterable[Summary], form: str, stream: TextIO, title: str = "") -> None:
    """`title` names the input, at the head of a page."""
    module = "terminal" if form == "text" and stream.isatty() else FORMATS[form]
    named = {"title": title} if form == "html" else {}
    import_module(f"centrosum.output.{module}").write(summaries, stream, **named)


def standard_output() -> TextIO:
    """Standard output, in UTF-8 whatever the locale, unless a terminal has to show it."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    return sys.stdout
