"""A benchmark as JSON Lines: `id`, `documents`, `references`, and optionally `split`, `lines`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from centrosum.corpora.topic import Topic
from centrosum.errors import InputError


def records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's object, after its place in the file for use in messages."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 (byte {error.start})") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(f"{place}: not JSON ({error.msg})") from error
        if not isinstance(record, dict):
            raise InputError(f"{place}: expected a JSON object")
        yield place, record


def identified(
    path: Path, keys: tuple[str, ...] = ("id",)
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """As `records`, with each record's id: the first of `keys` that it has. None may recur."""
    seen: set[str] = set()
    for place, record in records(path):
        value = next((record[key] for key in keys if key in record), None)
        if not isinstance(value, str | int):
            raise InputError(f"{place}: 'id' must be a string or an integer")
        identifier = str(value)
        if identifier in seen:
            raise InputError(f"{place}: the id {identifier!r} is used twice")
        seen.add(identifier)
        yield place, identifier, record


def read(path: Path, lines: bool = False) -> list[Topic]:
    topics = []
    for place, identifier, record in identified(path):
        split = record.get("split", "test")
        if split not in ("validation", "test"):
            raise InputError(f'{place}: \'split\' must be "validation" or "test", not {split!r}')
        presplit = record.get("lines", lines)
        if not isinstance(presplit, bool):
            raise InputError(f"{place}: 'lines' must be true or false")
        documents = _texts(record, "documents", place)
        references = _texts(record, "references", place)
        topics.append(Topic(identifier, split, documents, references, presplit))
    return topics


def _texts(record: dict[str, Any], key: str, place: str) -> tuple[str, ...]:
    value = record.get(key)
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"{place}: '{key}' must be a list of strings")
    # A blank reference would lower pooled precision without a word of warning.
    kept = tuple(text for text in texts if text.strip())
    if not kept:
        raise InputError(f"{place}: '{key}' holds no text")
    return kept
