"""Results that are slow to compute, kept on disk by the text they came from."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from centrosum.arrays import Vectors
from centrosum.encoders.base import Encoder, WordPieces
from centrosum.encoders.fingerprint import fingerprint
from centrosum.errors import CentrosumError
from centrosum.files import cache_folder


def cached(name: str, texts: Sequence[str], compute: Callable[[list[str]], Vectors]) -> Vectors:
    """A row of floats per text; `compute` sees only the texts that the cache `name` lacks."""
    path = cache_folder("evaluation") / f"{name}.sqlite"
    keys = {text: hashlib.sha256(text.encode(errors="replace")).digest() for text in texts}
    rows: dict[str, bytes] = {}
    try:
        with closing(sqlite3.connect(path, timeout=600)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS rows (key BLOB PRIMARY KEY, floats BLOB)")
            for text, key in keys.items():
                for (floats,) in store.execute("SELECT floats FROM rows WHERE key = ?", (key,)):
                    rows[text] = floats
            if missing := [text for text in keys if text not in rows]:
                computed = [row.astype("<f4").tobytes() for row in compute(missing)]
                rows.update(zip(missing, computed, strict=True))
                with store:
                    store.executemany(
                        "INSERT OR REPLACE INTO rows VALUES (?, ?)",
                        [(keys[text], rows[text]) for text in missing],
                    )
    except sqlite3.Error as error:
        raise CentrosumError(f"{path}: {error}; it is only a cache, so delete it") from error
    return np.array([np.frombuffer(rows[text], "<f4") for text in texts], dtype=np.float32)


class CachedEncoder(Encoder):
    """Encodes each text once, however many systems and runs ask for it."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.name, self.dimension = encoder.name, encoder.dimension
        self.backend = encoder.backend
        space = f"{fingerprint(encoder).key} {encoder.backend}"
        self.key = hashlib.sha256(space.encode()).hexdigest()[:16]

    @property
    def pooling(self) -> str:
        return self._encoder.pooling

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = cached(f"vectors-{self.key}", texts, self._encoder.encode)
        return vectors.reshape(len(texts), self.dimension)

    def additive(self, texts: Sequence[str]) -> Vectors | None:
        return self._encoder.additive(texts)

    def word_pieces(self) -> WordPieces | None:
        return self._encoder.word_pieces()

    def save_state(self, folder: Path) -> None:
        self._encoder.save_state(folder)
