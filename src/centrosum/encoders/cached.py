"""An encoder behind the cache."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from centrosum.arrays import Vectors
from centrosum.encoders.base import Encoder, WordPieces
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.system.cache import cached_vectors


class CachedEncoder(Encoder):
    """Encodes each text once, however many runs ask for it."""

    def __init__(self, encoder: Encoder, space: Fingerprint | None = None) -> None:
        space = space or fingerprint(encoder)
        self._encoder = encoder
        self.name, self.dimension, self.backend = encoder.name, encoder.dimension, encoder.backend
        self.is_repeatable = encoder.is_repeatable
        self.key = hashlib.sha256(f"{space.key} {encoder.backend}".encode()).hexdigest()[:16]
        # Another processor or library version may round differently, and then shares no vectors.
        self._exact_key = hashlib.sha256(self.key.encode() + space.probes.tobytes()).hexdigest()

    @property
    def pooling(self) -> str:
        return self._encoder.pooling

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = cached_vectors(self._exact_key, texts, self._encoder.encode)
        return vectors.reshape(len(texts), self.dimension)

    def additive(self, texts: Sequence[str]) -> Vectors | None:
        return self._encoder.additive(texts)

    def word_pieces(self) -> WordPieces | None:
        return self._encoder.word_pieces()

    def save_state(self, folder: Path) -> None:
        self._encoder.save_state(folder)
