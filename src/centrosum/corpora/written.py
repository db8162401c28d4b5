"""Themes that come with their statement: the format of data/statements, or JSON Lines."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from centrosum.errors import InputError
from centrosum.text.tokens import words

COMMENTS = 3


class WrittenTheme(NamedTuple):
    domain: str
    statement: str
    comments: tuple[str, ...]
    side: str | None = None
    label: str | None = None

    def is_held_out(self, share: float) -> bool:
        """Whole domains are held out, so that validation measures what carries over to new ones."""
        return zlib.crc32(self.domain.encode()) / 2**32 < share


def sentence_identity(text: str) -> int:
    """Names a sentence without copying it."""
    return int(hashlib.sha256(" ".join(words(text)).encode()).hexdigest()[:10], 16)


def read_clusters(file: Path, named: Mapping[int, str]) -> list[WrittenTheme]:
    """Lines of `statement | another | identities`, as in data/clusters.txt."""
    themes = []
    try:
        for domain, _, (*statements, keys) in _lines(file):
            members = tuple(
                named[number] for key in keys.split() if (number := int(key, 16)) in named
            )
            themes += [
                WrittenTheme(domain, each, members) for each in statements if len(members) > 1
            ]
    except (OSError, ValueError) as error:
        raise InputError(f"{file}: cannot be read as clusters ({error})") from error
    if not themes:
        raise InputError(f"{file}: its clusters' members are in none of the other corpora")
    return themes


def read_themes(path: Path, most_comments: int = 12) -> list[WrittenTheme]:
    files = sorted(path.glob("*.txt")) if path.is_dir() else [path]
    try:
        themes = [
            theme
            for file in files
            for theme in (
                _from_lines(file) if file.suffix == ".txt" else _from_json(file, most_comments)
            )
        ]
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read as written themes ({error})") from error
    if not themes:
        raise InputError(f"{path}: holds no theme with a statement and {COMMENTS} comments")
    return themes


def _lines(file: Path) -> Iterator[tuple[str, int, list[str]]]:
    """Each line's domain, number and fields."""
    domain = file.stem
    for number, line in enumerate(file.read_text("utf-8-sig").splitlines(), 1):
        if line.startswith("#"):
            domain = line.lstrip("# ").strip()
        elif line.strip():
            yield domain, number, [field.strip() for field in line.split("|")]


def _from_lines(file: Path) -> Iterator[WrittenTheme]:
    for domain, number, fields in _lines(file):
        if len(fields) == 1:
            yield WrittenTheme(domain, fields[0], ())
            continue
        if len(fields) not in (1 + COMMENTS, 3 + COMMENTS) or not all(fields):
            raise ValueError(f"line {number} of {file.name} has {len(fields)} fields")
        *tags, statement = fields[:-COMMENTS]
        yield WrittenTheme(domain, statement, tuple(fields[-COMMENTS:]), *tags)


def _from_json(file: Path, most: int) -> Iterator[WrittenTheme]:
    """Objects with `topic`, `statement` and `comments`; many comments make several themes."""
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            match json.loads(line):
                case {"topic": str(topic), "statement": str(statement), "comments": [*comments]}:
                    for end in range(COMMENTS, min(len(comments), most) + 1, COMMENTS):
                        some = tuple(map(str, comments[end - COMMENTS : end]))
                        yield WrittenTheme(topic, statement.rstrip(". ") + ".", some)
                case _:
                    raise ValueError(f"line {number}: expected 'topic', 'statement', 'comments'")
