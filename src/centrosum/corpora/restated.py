"""Sentences restated as points: the format of data/points.

    Tasty but slow<TAB>+|food|The food is good. ;; [but slow] -|service|Service is slow.

In place of a sentence may stand `@` and its `sentence_identity`, and in place of a unit's first
words, `@` and the number of words before them. So labels can be shared without their text.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from centrosum.errors import InputError
from centrosum.text.tokens import word_starts, words

_LABEL = re.compile(
    r"(?:\[(?P<cue>.+?)\]\s*)?(?P<side>[-+>=])(?P<clear>\*)?\|"
    r"(?:(?P<subject>[^|]+)\|(?P<statement>[^|]+)|(?P<kind>point|verdict|story|filler|nothing))"
)
_IDENTITY = re.compile(r"@[0-9a-f]{1,10}")


class Restatement(NamedTuple):
    """The labels of one unit, which runs from `start` to the next one. None is unknown."""

    start: int
    side: str | None = None
    kind: str | None = "point"
    subject: str | None = None
    statement: str | None = None
    is_clear: bool | None = None


class Restated(NamedTuple):
    source: str
    text: str
    units: tuple[Restatement, ...]

    @property
    def unit_texts(self) -> list[str]:
        starts = [each.start for each in self.units]
        return [self.text[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]


def read_restated(path: Path, named: Mapping[int, str]) -> Iterator[Restated | None]:
    """`named` has sentences by their identity. None stands for one that is not among them."""
    for file in sorted(path.glob("*.tsv")) if path.is_dir() else [path]:
        try:
            lines = file.read_text("utf-8-sig").split("\n")
        except (OSError, UnicodeError) as error:
            raise InputError(f"{file}: cannot be read as restated sentences ({error})") from error
        source, marks_clear = file.stem, _marks_clear(lines, 0)
        for number, line in enumerate(lines, 1):
            if _is_heading(line):
                source, marks_clear = line.strip("# \t"), _marks_clear(lines, number)
            elif line.strip():
                text, _, labels = (part.strip() for part in line.strip().rpartition("\t"))
                if not text:
                    raise InputError(f"{file}, line {number}: expected a sentence, a tab, labels")
                found = named.get(int(text[1:], 16)) if _IDENTITY.fullmatch(text) else text
                try:
                    yield (
                        Restated(source, found, parse(found, labels, marks_clear))
                        if found
                        else None
                    )
                except ValueError as error:
                    raise InputError(f"{file}, line {number}: {error}") from error


def _is_heading(line: str) -> bool:
    return line.startswith("#") and "\t" not in line.strip()


def _marks_clear(lines: list[str], start: int) -> bool:
    """Where nothing up to the next heading is marked as clear, nobody has judged it."""
    for line in lines[start:]:
        if "*|" in line or _is_heading(line):
            return "*|" in line
    return False


def parse(text: str, labels: str, marks_clear: bool = True) -> tuple[Restatement, ...]:
    said, starts = words(text), word_starts(text)
    units: list[Restatement] = []
    word = 0
    for label in labels.split(";;"):
        if not (match := _LABEL.fullmatch(label.strip())):
            raise ValueError(f"'{label.strip()}' is not SIDE|subject|Statement. or SIDE|kind")
        if units:
            word = _first_word(match["cue"] or "", said, word)
        kind, start = match["kind"] or "point", starts[word] if units else 0
        subject, statement = (
            match[name] and " ".join(match[name].split()) for name in ("subject", "statement")
        )
        is_clear = bool(match["clear"]) if marks_clear or kind != "point" else None
        units.append(Restatement(start, match["side"], kind, subject, statement, is_clear))
    return tuple(units)


def _first_word(cue: str, said: list[str], previous: int) -> int:
    for at in range(previous + 1, len(said)):
        if cue == f"@{at}" or ((first := words(cue)) and said[at : at + len(first)] == first):
            return at
    raise ValueError(f"a later point needs its first words in brackets, and [{cue}] is not found")
