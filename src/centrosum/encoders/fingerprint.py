"""Naming a vector space, so that vectors and decoders from different spaces are never mixed."""

import hashlib
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from centrosum.arrays import Vectors, same_space, unit
from centrosum.encoders.base import Encoder

# Checkpoints store these sentences' vectors, so the list can never change.
_PROBES = (
    "The room was clean and the staff were friendly.",
    "I would not buy this camera again, because the battery died.",
    "We describe a method that learns from a large body of text.",
    "Prices rose by three percent in the first half of the year.",
)


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """Probe vectors show the model and its fitted state, whatever they are called."""

    model: str
    pooling: str
    probes: Vectors

    @property
    def key(self) -> str:
        """A short name for caches."""
        rounded = np.rint(self.probes[:, :32] * 100).astype(np.int16)
        label = f"{self.model}\0{self.pooling}\0{self.probes.shape}".encode()
        return hashlib.sha256(label + rounded.tobytes()).hexdigest()[:16]

    @property
    def unrelated(self) -> float:
        """The mean cosine between the probes, which have nothing in common."""
        cosines = unit(self.probes) @ unit(self.probes).T
        return float(np.clip(cosines[np.triu_indices(len(cosines), 1)].mean(), 0, 0.99))

    def matches(self, other: "Fingerprint") -> bool:
        return self.pooling == other.pooling and same_space(self.probes, other.probes)

    def to_json(self) -> dict[str, Any]:
        probes = self.probes.astype(np.float64).round(4).tolist()
        return {"model": self.model, "pooling": self.pooling, "probes": probes}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(stored["model"], stored["pooling"], np.array(stored["probes"], np.float32))


def fingerprint(encoder: Encoder) -> Fingerprint:
    return Fingerprint(encoder.name, encoder.pooling, encoder.encode(_PROBES))
