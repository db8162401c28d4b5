"""What an encoder is built from."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from centrosum.encoders.names import EncoderName
from centrosum.errors import InputError

if TYPE_CHECKING:
    from centrosum.encoders.store import Stored


@dataclass(frozen=True, slots=True)
class Recipe:
    """With nothing but a bare name, the recipe of that name's stand-in."""

    name: EncoderName
    corpus: Path | None = None
    pairs: Path | None = None
    epochs: int | None = None
    allow_pickle: bool = False

    @property
    def trains_its_own(self) -> bool:
        return (self.corpus, self.pairs, self.epochs) != (None, None, None)

    @property
    def only_converts(self) -> bool:
        return self.name.path is not None and not self.trains_its_own

    def passages(self, *default_corpora: str) -> list[list[str]]:
        """Runs of consecutive sentences, from the user's corpus or else from the named ones."""
        from centrosum.training.encoders.passages import corpus_passages, file_passages

        return file_passages(self.corpus) if self.corpus else corpus_passages(default_corpora)

    def word_vectors(self) -> "Stored":
        """The vectors in the name's path, or else the word2vec sample."""
        from centrosum.corpora import word2vec_sample
        from centrosum.training.encoders.vector_files import read_word_vectors

        return read_word_vectors(self.name.path or word2vec_sample(), self)

    def require_pickle(self, path: Path) -> None:
        if not self.allow_pickle:
            raise InputError(
                f"{path} is a pickle, which can run code when it is opened: if you trust it, "
                f"convert it once with {self.name.prepare_command('--allow-pickle')}"
            )
