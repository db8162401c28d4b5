"""What a Summarizer is, apart from its models: all that it takes along to another process."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from centrosum.encoders import load_or_build
from centrosum.encoders.base import Encoder
from centrosum.model.folder import Models, open_models
from centrosum.system.files import stamps

_opening = threading.Lock()


@dataclass(frozen=True)
class ModelSettings:
    encoder: str | Encoder | None
    checkpoint: Path | None
    writes: bool
    english: bool
    beam: int | None
    cache: bool
    for_selector: bool = False
    """A paper's selector works on a checkpoint's own vectors, whichever they are."""

    def open(self) -> Models:
        wanted = (self.writes, self.english, self.beam, self.cache)
        return open_models(self.encoder, self.checkpoint, *wanted, load_or_build, self.for_selector)

    def open_once(self) -> Models:
        """A worker gets a copy of the settings with each task, and all of them share the models."""
        if isinstance(self.encoder, Encoder):
            return self.open()
        with _opening:
            return _opened(self, stamps(self.encoder) + stamps(self.checkpoint))


@lru_cache(maxsize=4)
def _opened(settings: ModelSettings, files: object) -> Models:
    return settings.open()
