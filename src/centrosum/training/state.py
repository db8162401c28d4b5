"""What a run resumes from: one checksummed safetensors file, with nothing pickled."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from centrosum.errors import InputError
from centrosum.system.files import atomic_path

FORMAT_VERSION = 1


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    best_perplexity: float | None = None
    best_step: int = 0
    stale_validations: int = 0


@dataclass
class State:
    """Data order, noise, dropout and the learning rate all follow from `progress`."""

    progress: Progress = field(default_factory=Progress)
    tensors: dict[str, Tensor] = field(default_factory=dict)

    def group(self, prefix: str) -> dict[str, Tensor]:
        start = f"{prefix}/"
        return {k.removeprefix(start): v for k, v in self.tensors.items() if k.startswith(start)}


class DamagedState(Exception):
    pass


def save_state(path: Path, state: State) -> None:
    tensors = {name: value.detach().cpu().contiguous() for name, value in state.tensors.items()}
    progress = json.dumps(asdict(state.progress))
    metadata = {
        "format_version": str(FORMAT_VERSION),
        "progress": progress,
        "sha256": _checksum(progress, tensors),
    }
    with atomic_path(path) as draft:
        draft.write_bytes(safetensors.torch.save(tensors, metadata))


def load_state(path: Path) -> State:
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            tensors = {name: file.get_tensor(name).clone() for name in list(file.keys())}
        newer = int(metadata["format_version"]) > FORMAT_VERSION
        if not newer and metadata["sha256"] == _checksum(metadata["progress"], tensors):
            return State(Progress(**json.loads(metadata["progress"])), tensors)
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise DamagedState from error
    if newer:
        raise InputError(f"{path}: this training state needs a newer centrosum")
    raise DamagedState


def _checksum(progress: str, tensors: dict[str, Tensor]) -> str:
    digest = hashlib.sha256(progress.encode())
    for name in sorted(tensors):
        digest.update(f"{name}{tuple(tensors[name].shape)}{tensors[name].dtype}".encode())
        digest.update(tensors[name].reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()
