"""What an encoder is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from centrosum.arrays import Vectors

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class WordPieces(NamedTuple):
    """A transformer's tokenizer (no padding, no truncation) and its input embedding table."""

    tokenizer: "Tokenizer"
    table: Vectors


class Encoder(ABC):
    """Turns texts into unit vectors. Only `encode` must be written."""

    name: str
    """What `load_encoder` takes to build this encoder again."""

    dimension: int

    backend: str = "numpy"
    """What computes the vectors. Back ends of one space differ by rounding, so caches key on it."""

    is_repeatable: bool = False
    """Whether a vector depends on its text alone, to the last bit, whatever is in its batch.

    Only then can a summary reuse vectors, or share batches with other groups, and stay the same.
    """

    @property
    def pooling(self) -> str:
        """How words become one vector. Encoders that pool differently never share a decoder."""
        return type(self).__name__

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Vectors:
        """One unit vector per text."""

    def additive(self, texts: Sequence[str]) -> Vectors | None:
        """For averaging encoders: rows whose sum points where the joined texts' vector does."""
        return None

    def word_pieces(self) -> WordPieces | None:
        """For transformers: the frozen table that an open vocabulary is built on."""
        return None

    def save_state(self, folder: Path) -> None:  # noqa: B027 - most encoders fit nothing
        """Write fitted state into a checkpoint's `folder`, for `load_encoder(name, folder)`."""
