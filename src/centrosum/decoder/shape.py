"""The sizes that define a decoder."""

from dataclasses import dataclass

from centrosum.errors import InputError


@dataclass(frozen=True, slots=True)
class Shape:
    vector_size: int
    vocabulary_size: int
    embedding_size: int = 256
    hidden_size: int = 384
    layers: int = 1
    vector_layer: int = 1
    """The layer, from 1, that is given the sentence vector at every step."""
    table_size: int = 0
    """The width of the frozen word-piece table of an open vocabulary; 0 for a word list."""
    tied: bool = True
    """Whether a word list's output layer shares the input embeddings."""
    pointer_size: int = 0
    """The width of the layer that points at the members' tokens; 0 for a decoder without one."""

    def __post_init__(self) -> None:
        for name in ("vector_size", "vocabulary_size", "embedding_size", "hidden_size", "layers"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1")
        if not 1 <= self.vector_layer <= self.layers:
            raise InputError(f"vector_layer must be between 1 and layers ({self.layers})")
