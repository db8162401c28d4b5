"""Sentence encoders, by name."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from centrosum.encoders.base import Encoder

DEFAULT_ENCODER = "minilm"


def load_encoder(name: str, state: Path | None = None) -> "Encoder":
    """Build the encoder called `name`; `state` is a checkpoint's folder of fitted state."""
    if name in ("minilm", "minilm-int8", "all-MiniLM-L6-v2"):
        from centrosum.encoders.minilm import MiniLm

        return MiniLm(int8=name == "minilm-int8")
    from centrosum.encoders.transformer import SentenceTransformerEncoder

    return SentenceTransformerEncoder(name)
