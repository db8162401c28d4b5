"""What is read from a unit's pooled state: three vectors, its side, its kind and its clarity."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from centrosum.arrays import Integers, Vectors, softmax, unit
from centrosum.system.cores import core_count, on_cores

SIDES = "+->="
PRAISE, COMPLAINT, REQUEST, NEUTRAL = range(len(SIDES))
KINDS = ("point", "verdict", "story", "filler", "nothing")
POINT, VERDICT, STORY, FILLER, NOTHING = range(len(KINDS))
VECTORS = ("points", "subjects", "wordings")
CLASSES = len(SIDES) + len(KINDS) + 1
FROZEN_SCALE = 6.0
"""Brings another encoder's unit vectors to the length of the point encoder's states."""
_AT_ONCE = 256

States = NDArray[np.float16]


@dataclass(frozen=True)
class Meanings:
    """A row for each unit."""

    points: Vectors
    """Where its plain restatement would lie."""
    subjects: Vectors
    """Where its heading in a codeframe would lie."""
    wordings: Vectors
    """Where its own words lie, names and details included."""
    sides: Vectors
    kinds: Vectors
    clarity: Vectors
    """The probability that its own words could name a theme on a slide."""

    def __len__(self) -> int:
        return len(self.points)

    @property
    def leanings(self) -> Vectors:
        """From -1 for a complaint to 1 for praise. A request says that something is lacking."""
        sides = self.sides
        return np.asarray(sides[:, PRAISE] - sides[:, COMPLAINT] - sides[:, REQUEST] / 2)

    def take(self, rows: Integers | slice) -> "Meanings":
        return Meanings(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, other: "Meanings") -> "Meanings":
        names = (field.name for field in fields(self))
        return Meanings(*(np.concatenate([getattr(self, n), getattr(other, n)]) for n in names))

    @classmethod
    def unknown(cls, vectors: Vectors) -> Self:
        """For an encoder without heads: every unit makes a point, and takes no side."""
        sides, kinds = (np.zeros((len(vectors), len(each)), np.float32) for each in (SIDES, KINDS))
        sides[:, NEUTRAL] = kinds[:, POINT] = 1
        return cls(vectors, vectors, vectors, sides, kinds, np.full(len(vectors), 0.5, np.float32))


class Heads:
    """`training.points.network.Heads`, in NumPy."""

    def __init__(self, weights: Mapping[str, NDArray[np.floating]]) -> None:
        # In double precision, so that no result depends on how many rows are multiplied together.
        self._weights = {
            name.removeprefix("heads."): value.astype(np.float64).T
            for name, value in weights.items()
            if name.startswith("heads.")
        }

    def read(self, states: States) -> Meanings:
        vectors = [np.empty(states.shape, np.float32) for _ in VECTORS]
        logits = np.empty((len(states), CLASSES), np.float32)

        def read_from(start: int) -> None:
            rows = slice(start, start + _AT_ONCE)
            mixed = states[rows].astype(np.float64)
            mixed += self._linear("narrow", np.maximum(self._linear("widen", mixed), 0))
            logits[rows] = self._linear("classes", mixed)
            for name, found in zip(VECTORS, vectors, strict=True):
                found[rows] = unit(self._linear(name, mixed))

        on_cores(read_from, range(0, len(states), _AT_ONCE), core_count())
        sides, kinds, clarity = np.split(logits, np.cumsum([len(SIDES), len(KINDS)]), axis=1)
        points, subjects, wordings = vectors
        clarity = np.asarray(0.5 + 0.5 * np.tanh(clarity[:, 0] / 2))
        return Meanings(points, subjects, wordings, softmax(sides), softmax(kinds), clarity)

    def _linear(self, name: str, values: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(values @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"])
