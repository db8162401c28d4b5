"""Subjects and themes. With the model, a codebook alone decides a unit's code."""

import base64
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from centrosum.arrays import Vectors
from centrosum.summary import Kind, ThemeId
from centrosum.text.sentences import sentence_key

OVERALL = "overall"
"""The label of a theme of bare verdicts."""
_RULE_FORMAT = "r1"


@dataclass(frozen=True, slots=True)
class Rule:
    """A unit passes if its features, multiplied by `weights`, sum to more than 0.

    It holds for the model called `space`, and for as long as its theme keeps the examples whose
    marks are `sources`. So whoever edits a codebook's examples is heard.
    """

    space: str
    sources: tuple[str, ...]
    packed: bytes

    @classmethod
    def of(cls, weights: Vectors, space: str, examples: Iterable[str] = ()) -> Self:
        return cls(space, tuple(sorted({*map(mark, examples)})), weights.astype("<f2").tobytes())

    @property
    def weights(self) -> Vectors:
        return np.frombuffer(self.packed, "<f2").astype(np.float32)

    def __str__(self) -> str:
        sources, weights = ".".join(self.sources), base64.b64encode(self.packed).decode()
        body = f"{_RULE_FORMAT}:{self.space}:{sources}:{weights}"
        return f"{body}:{zlib.crc32(body.encode()):08x}"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError."""
        _, space, sources, weights, _ = text.split(":")
        rule = cls(space, tuple(filter(None, sources.split("."))), base64.b64decode(weights))
        if str(rule) != text:
            raise ValueError(text)
        return rule


def mark(example: str) -> str:
    return f"{zlib.crc32(sentence_key(example).encode('utf-8', 'replace')) & 0xFFFFFF:06x}"


@dataclass(frozen=True, slots=True)
class Subject:
    """A heading over themes. It also holds the units that pass its rules and are in no theme."""

    id: ThemeId
    label: str
    rules: tuple[Rule, ...] = ()


@dataclass(frozen=True, slots=True)
class Theme:
    """Its units are its statement, its examples, and those that pass one of its rules."""

    id: ThemeId
    text: str
    examples: tuple[str, ...] = ()
    kind: Kind = "composed"
    label: str | None = None
    subject: ThemeId | None = None
    rules: tuple[Rule, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()
    """The user's own columns in a codebook's file, by name."""


@dataclass(frozen=True, slots=True)
class Codebook:
    themes: tuple[Theme, ...] = ()
    subjects: tuple[Subject, ...] = ()

    @property
    def next_id(self) -> int:
        return 1 + max((theme.id for theme in self.themes if isinstance(theme.id, int)), default=0)
