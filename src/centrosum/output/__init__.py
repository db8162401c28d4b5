"""Summaries as text, JSON Lines or a web page, written as they arrive."""

import sys
from collections.abc import Iterable
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

from centrosum.summary import Summary

FORMATS = {"text": "plain", "jsonl": "jsonl", "html": "html"}
_SUFFIXES = {".html": "html", ".htm": "html", ".jsonl": "jsonl", ".ndjson": "jsonl"}


def format_for(target: Path | None) -> str:
    """The format that an output file's name implies."""
    return _SUFFIXES.get(target.suffix.lower(), "text") if target else "text"


def write(summaries: Iterable[Summary], form: str, stream: TextIO) -> None:
    module = "terminal" if form == "text" and stream.isatty() else FORMATS[form]
    import_module(f"centrosum.output.{module}").write(summaries, stream)


def standard_output() -> TextIO:
    """Standard output, in UTF-8 whatever the locale, unless a terminal has to show it."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    return sys.stdout
