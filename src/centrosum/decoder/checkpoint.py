"""A checkpoint folder: `config.json`, `model.safetensors`, and `encoder/` for fitted state."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from centrosum.arrays import Vectors
from centrosum.decoder.shape import Shape
from centrosum.errors import InputError, first_line
from centrosum.system.files import atomic_path, write_text

FORMAT_VERSION = 2
"""Format 1 is format 2 without a pointer or common words."""
WEIGHTS = "model.safetensors"
CONFIG = "config.json"
ENCODER_STATE = "encoder"


@dataclass(frozen=True)
class Checkpoint:
    shape: Shape
    weights: dict[str, Vectors]
    words: list[str] | None
    """A `WordVocabulary`'s words; None for an open vocabulary."""
    encoder: str
    fingerprint: dict[str, Any]
    training: dict[str, Any] = field(default_factory=dict)
    """What it was trained on, and how."""
    common_words: tuple[str, ...] = ()
    """What its statements often say that their members do not, such as "too" and "people"."""


def save_checkpoint(folder: Path, checkpoint: Checkpoint, half_precision: bool = False) -> None:
    """Write the weights last: a folder that holds them is whole."""
    dtype = np.float16 if half_precision else np.float32
    weights = safetensors.numpy.save(
        {name: np.ascontiguousarray(value, dtype) for name, value in checkpoint.weights.items()}
    )
    config = {
        "format_version": FORMAT_VERSION,
        "shape": asdict(checkpoint.shape),
        "encoder": checkpoint.encoder,
        "training": checkpoint.training,
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "fingerprint": checkpoint.fingerprint,
        "words": checkpoint.words,
        "common_words": checkpoint.common_words,
    }
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in config.items())
    write_text(folder / CONFIG, f"{{\n{lines}\n}}\n")
    with atomic_path(folder / WEIGHTS) as draft:
        draft.write_bytes(weights)


def load_checkpoint(folder: Path) -> Checkpoint:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such checkpoint folder")
    for name in (CONFIG, WEIGHTS):
        if not (folder / name).is_file():
            raise InputError(f"{folder}: not a finished checkpoint, {name} is missing")
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if config["format_version"] <= FORMAT_VERSION:
            return _read(config, (folder / WEIGHTS).read_bytes())
    except KeyError as error:
        raise InputError(f"{folder}: damaged checkpoint, {CONFIG} lacks {error}") from error
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{folder}: damaged checkpoint, {first_line(error)}") from error
    raise InputError(
        f"{folder}: checkpoint format {config['format_version']} needs a newer centrosum"
    )


def _read(config: dict[str, Any], stored: bytes) -> Checkpoint:
    if hashlib.sha256(stored).hexdigest() != config["weights_sha256"]:
        raise ValueError(f"{WEIGHTS} does not match its checksum")
    weights = {
        name: value.astype(np.float32) for name, value in safetensors.numpy.load(stored).items()
    }
    shape, words, fingerprint = Shape(**config["shape"]), config["words"], config["fingerprint"]
    first_state = (2 * shape.layers * shape.hidden_size, shape.vector_size)
    consistent = (
        weights["initial.weight"].shape == first_state
        and weights["project.weight"].shape == (shape.embedding_size, shape.hidden_size)
        and weights[f"layers.{shape.vector_layer - 1}.weight_ih_l0"].shape[1]
        == shape.embedding_size + (shape.hidden_size, shape.embedding_size)[shape.vector_layer == 1]
        and (words is None) == ("tokens.embedding" not in weights)
        and (words is None or len(words) + 3 == len(weights["tokens.embedding"]))
        and (words is None or shape.tied == ("tokens.output" not in weights))
        and bool(shape.pointer_size) == ("pointer.score.weight" in weights)
        and {"model", "pooling"} <= set(fingerprint)
        and np.array(fingerprint["probes"], np.float32).shape[1:] == (shape.vector_size,)
    )
    if not consistent:
        raise ValueError(f"{CONFIG} does not describe these weights")
    common = tuple(map(str, config.get("common_words", ())))
    return Checkpoint(
        shape, weights, words, str(config["encoder"]), fingerprint, config["training"], common
    )
