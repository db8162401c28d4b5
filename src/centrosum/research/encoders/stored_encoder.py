"""What the papers' encoders share: a stored vocabulary, and state that a checkpoint carries."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from centrosum.arrays import Vectors, unit
from centrosum.encoders.base import Encoder
from centrosum.errors import InputError
from centrosum.research.encoders.names import EncoderName, is_self_contained
from centrosum.research.encoders.store import Stored, is_stored, read_stored, write_stored

MAX_CARRIED_TABLE_BYTES = 256 * 2**20


class StoredEncoder(Encoder):
    def __init__(self, name: str, state: Path | Stored | None = None) -> None:
        """`state` is a checkpoint's folder, or a model still in memory."""
        parsed = EncoderName.parse(name)
        self.name = str(parsed)
        self.stored = state if isinstance(state, Stored) else _open(parsed, state)
        self.dimension = self.stored.table.shape[1]

    @property
    def pooling(self) -> str:
        return self.name.partition(":")[0]

    def save_state(self, folder: Path) -> None:
        """A released table of gigabytes stays where it is; the fingerprint guards it."""
        write_stored(folder, self.stored, self.stored.table.nbytes <= MAX_CARRIED_TABLE_BYTES)


def _open(name: EncoderName, state: Path | None) -> Stored:
    if state is not None and is_self_contained(state):
        return read_stored(state, name.kind)
    folder = name.folder()
    if not is_stored(folder):
        raise InputError(f"encoder {name.method} is not built yet: run {name.prepare_command()}")
    if state is not None and is_stored(state):
        return read_stored(state, name.kind, table_folder=folder)
    return read_stored(folder, name.kind)


def lower_case_rows(words: Sequence[str]) -> dict[str, int]:
    """Each lower-cased word's row: its own if it has one, else its first cased spelling's."""
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        rows.setdefault(word, row)
    for row, word in enumerate(words):
        rows.setdefault(word.lower(), row)
    return rows


def unit_or_hashed(vectors: Vectors, texts: Sequence[str]) -> Vectors:
    """Unit vectors. A text with no known word gets a direction of its own, far from all others."""
    result = unit(vectors)
    for row in np.flatnonzero(np.linalg.norm(vectors, axis=1) < 1e-8).tolist():
        result[row] = unit(hashed_noise(texts[row], vectors.shape[1]))
    return result


def hashed_noise(text: str, size: int) -> Vectors:
    """Values between -0.5 and 0.5 that depend on the text alone, on any machine."""
    digest = hashlib.shake_128(text.lower().encode(errors="replace")).digest(2 * size)
    return np.asarray(np.frombuffer(digest, "<u2") / 2**16 - 0.5, dtype=np.float32)
