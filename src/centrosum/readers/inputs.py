"""Files, folders and standard input as documents."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from centrosum.errors import InputError
from centrosum.readers.formats import read_data
from centrosum.readers.loading import STANDARD_INPUT, load
from centrosum.readers.request import Request
from centrosum.text.document import Document

# What operating systems, editors and our own unfinished jobs leave in a folder.
_CLUTTER_STARTS = (".", "~$", "__macosx", "__pycache__", "thumbs.db", "desktop.ini")
_CLUTTER_ENDS = (".partial", ".resume", "~")
_JOB_MARKS = re.compile(r"_(?:success|(?:common_)?metadata|temporary|(?:started|committed)_\w+)")


def read_documents(
    paths: Sequence[str | Path],
    *,
    text_column: str | None = None,
    group_by: str | None = None,
    per_file: bool = False,
    on_unreadable: Callable[[InputError], None] | None = None,
    encoding: str | None = None,
    keep_records: bool = False,
    as_written: bool = False,
) -> Iterator[Document]:
    """Read files, folders and "-" (standard input), in order, and each file once.

    An unreadable file raises InputError. Inside a folder, it is passed to `on_unreadable`
    instead, if that is given, and none of its text is used. With `keep_records`, a table's
    documents carry their rows, and rows with no text are yielded too. With `as_written`, rows that
    repeat an id are kept, and nothing is said of them or of empty ones.
    """
    seen: set[int] = set()
    for path, in_folder in _inputs(paths):
        partition = _partition(path) if in_folder or path.suffix == ".parquet" else ()
        seen = set() if per_file else seen
        request = Request(
            _shown(path), text_column, group_by, encoding, keep_records, as_written, partition, seen
        )
        try:
            documents = _read(path, in_folder, request)
            if in_folder:
                documents = iter(list(documents))
        except InputError as error:
            if not in_folder or on_unreadable is None:
                raise
            on_unreadable(error)
            continue
        if per_file:
            documents = (replace(document, group=request.source) for document in documents)
        has_text = False
        for document in documents:
            has_text = has_text or bool(document.text)
            yield document
        # Of a single input, the summarizer's own refusal says so.
        if not has_text and (in_folder or len(paths) > 1):
            request.warn("holds no text")


def list_files(paths: Sequence[str | Path]) -> Iterator[Path]:
    """Every file that `read_documents` would open."""
    return (path for path, _ in _inputs(paths))


def _read(path: Path, in_folder: bool, request: Request) -> Iterator[Document]:
    if in_folder and not os.path.isfile(path):  # noqa: PTH113 (Path.is_file may raise)
        raise request.refusal("not a readable file or folder")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return read_data(load(path, request), suffix, in_folder, request)


def _partition(path: Path) -> tuple[tuple[str, str], ...]:
    """Hive, Spark and Arrow move a column out of the files, into the names of their folders."""
    folders = (re.fullmatch("([^=]+)=(.*)", _shown(Path(name))) for name in path.parent.parts[::-1])
    pairs = [(unquote(each[1]), unquote(each[2])) for each in takewhile(bool, folders) if each]
    return tuple(
        (name, "" if value == "__HIVE_DEFAULT_PARTITION__" else value)
        for name, value in pairs[::-1]
    )


def _inputs(paths: Sequence[str | Path]) -> Iterator[tuple[Path, bool]]:
    seen: set[str] = set()
    for given in paths:
        if given == "":
            raise InputError("an input's name is empty")
        is_folder = given != "-" and os.path.isdir(given)  # noqa: PTH112
        for path in _walk(Path(given), seen) if is_folder else [Path(given)]:
            if _first_visit(path, seen):
                yield path, is_folder


def _walk(folder: Path, seen: set[str]) -> Iterator[Path]:
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        if not (os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK)):  # noqa: PTH112
            yield path
        elif _first_visit(path, seen):
            inside = (each for each in path.iterdir() if not _is_clutter(each.name.lower()))
            waiting += sorted(inside, reverse=True)


def _first_visit(path: Path, seen: set[str]) -> bool:
    """A link must neither loop nor make a file count twice."""
    real = os.path.realpath(path)
    first = real not in seen
    seen.add(real)
    return first


def _is_clutter(name: str) -> bool:
    return (
        name.startswith(_CLUTTER_STARTS)
        or name.endswith(_CLUTTER_ENDS)
        or bool(_JOB_MARKS.fullmatch(name))
    )


def _shown(path: Path) -> str:
    if path == STANDARD_INPUT:
        return "standard input"
    return os.fsencode(path).decode("utf-8", "replace")
