"""What a Summarizer is, apart from its models: all that it takes along to another process."""

import logging
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from centrosum.encoders import load_encoder
from centrosum.encoders.base import Encoder
from centrosum.encoders.names import is_missing
from centrosum.files import stamps
from centrosum.model.folder import Models, open_models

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
        return open_models(
            self.encoder, self.checkpoint, *wanted, _built_if_missing, self.for_selector
        )

    def open_once(self) -> Models:
        """A worker gets a copy of the settings with each task, and all of them share the models."""
        if isinstance(self.encoder, Encoder):
            return self.open()
        with _opening:
            return _opened(self, stamps(self.encoder) + stamps(self.checkpoint))


@lru_cache(maxsize=4)
def _opened(settings: ModelSettings, files: object) -> Models:
    return settings.open()


def _built_if_missing(name: str, state: Path | None) -> Encoder:
    if is_missing(name, state):
        from centrosum.training.encoders import ensure_built

        # The command shows what training says of its wait. A program seldom listens at that level.
        if not (logger := logging.getLogger("centrosum")).isEnabledFor(logging.INFO):
            logger.warning("building the encoder '%s', once; this can take minutes", name)
        ensure_built(name, state)
    return load_encoder(name, state)
