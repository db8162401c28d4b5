"""Sentence encoders, by name. The registry imports none of them until one is asked for."""

import logging
import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from centrosum.system.files import shipped

if TYPE_CHECKING:
    from centrosum.encoders.base import Encoder
    from centrosum.encoders.point_folder import PointFolder

# onnxruntime reports to Microsoft unless this is set before it loads, whichever library loads it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

POINTS = "points"
DEFAULT_ENCODER = "minilm"
"""For analyses, and for the decoders that a grid trains. Summaries use `POINTS`."""

_MINILM = ("minilm", "minilm-int8", "all-MiniLM-L6-v2")
_NAMES, _STAND_INS = "centrosum.research.encoders.names", "centrosum.research.stand_ins"
STORED_ENCODERS: dict[str, str] = {
    "paragram": "centrosum.research.encoders.paragram.Paragram",
    "sif": "centrosum.research.encoders.sif.Sif",
    "arora": "centrosum.research.encoders.arora.Arora",
    "paragraph-vectors": "centrosum.research.encoders.paragraph_vectors.ParagraphVectors",
    "skip-thought": "centrosum.research.encoders.skip_thought.SkipThought",
}
"""Classes that take `(name, state)`. Each name also has the form NAME:PATH."""

ENCODERS: dict[str, str] = {
    POINTS: "centrosum.encoders.points.PointEncoder",
    "minilm": "centrosum.encoders.minilm.MiniLm",
    "minilm-int8": "centrosum.encoders.minilm.MiniLm",
    **STORED_ENCODERS,
}
"""The built-in names; a class added here takes no arguments. Any other name is taken for a
sentence-transformers model or folder."""


def load_encoder(name: str, state: Path | None = None) -> "Encoder":
    """Build the encoder called `name`; `state` is a checkpoint's folder of fitted state."""
    if folder := find_point_folder(name, state):
        from centrosum.encoders.points import PointEncoder

        if folder.base is None:
            return PointEncoder(folder, name if name == POINTS else str(Path(name).resolve()))
        name = folder.base
    if name in _MINILM:
        from centrosum.encoders.minilm import MiniLm

        return MiniLm(int8=name == "minilm-int8")
    if target := STORED_ENCODERS.get(name.partition(":")[0]):
        return _construct(target, name, state)
    if name in ENCODERS:
        return _construct(ENCODERS[name])
    from centrosum.encoders.transformer import SentenceTransformerEncoder

    return SentenceTransformerEncoder(name)


def load_or_build(name: str, state: Path | None = None) -> "Encoder":
    """A paper's encoder whose released weights are not at hand gets a stand-in, trained once."""
    is_stored = name.partition(":")[0] in STORED_ENCODERS
    if is_stored and import_module(_NAMES).is_missing(name, state):
        # The command shows what training says of its wait. A program seldom listens at that level.
        if not (logger := logging.getLogger("centrosum")).isEnabledFor(logging.INFO):
            logger.warning("building the encoder '%s', once; this can take minutes", name)
        import_module(_STAND_INS).ensure_built(name, state)
    return load_encoder(name, state)


def is_minilm(name: str) -> bool:
    """Whichever library computes its vectors."""
    return name.removeprefix("sentence-transformers/") in _MINILM


def find_point_folder(name: str, state: Path | None = None) -> "PointFolder | None":
    """Where this point encoder, or these heads, are kept. None for any other encoder."""
    from centrosum.encoders.point_folder import PointFolder, is_point_folder

    if state and is_point_folder(state):
        return PointFolder.open(state)
    if name == POINTS:
        return PointFolder.open(shipped("checkpoints", "default", "encoder"))
    is_own = name not in ENCODERS and is_point_folder(Path(name))
    return PointFolder.open(Path(name)) if is_own else None


def _construct(target: str, *arguments: object) -> "Encoder":
    module, _, class_name = target.rpartition(".")
    encoder: Encoder = getattr(import_module(module), class_name)(*arguments)
    return encoder
