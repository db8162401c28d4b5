"""What an encoder is built from."""

from dataclasses import dataclass
from pathlib import Path

from centrosum.errors import InputError
from centrosum.research.encoders.names import EncoderName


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

    def require_pickle(self, path: Path) -> None:
        if not self.allow_pickle:
            raise InputError(
                f"{path} is a pickle, which can run code when it is opened: if you trust it, "
                f"convert it once with {self.name.prepare_command('--allow-pickle')}"
            )
