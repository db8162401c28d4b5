"""Training a point encoder: where it starts from, and the folder that it leaves."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import safetensors.torch
import torch
from numpy.typing import NDArray

from centrosum.encoders import find_point_folder, load_encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.encoders.hub import model_file
from centrosum.encoders.minilm import MiniLm
from centrosum.encoders.point_folder import GRAPH, HEADINGS, TOKENIZER, WEIGHTS, PointFolder
from centrosum.errors import InputError
from centrosum.training.config import TrainingConfig
from centrosum.training.points import export
from centrosum.training.points.data import PointData
from centrosum.training.points.examples import gather_examples
from centrosum.training.points.module import PointModule
from centrosum.training.points.network import WIDTH, PointNetwork, Transformer, from_bert

_MINILM = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "model.safetensors",
    "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
)
_CALIBRATION_STEPS = 12


class PointTask:
    """`encoder` is MiniLM or a point encoder to tune, or another one to fit heads for."""

    def __init__(self, config: TrainingConfig) -> None:
        self._start = find_point_folder(config.encoder)
        if self._start and self._start.path.resolve() == config.folder.resolve():
            raise InputError(f"{config.encoder}: --output must be another folder than --encoder")
        self._config, self._examples = config, gather_examples(config)
        self.corpora = [
            {
                "name": each.name,
                "sentences": len(each.training),
                "digest": hashlib.sha256(repr(each.training).encode()).hexdigest()[:16],
            }
            for each in self._examples
        ]

    def start(self) -> tuple[PointModule, Fingerprint]:
        config, teacher = self._config, MiniLm()
        torch.manual_seed(config.seed)
        encoder, folder = load_encoder(config.encoder), self._start
        self._base = None
        if config.encoder == "minilm":
            weights = safetensors.torch.load_file(model_file(*_MINILM))
            network = PointNetwork(from_bert(weights, config.dropout))
        elif folder and folder.base is None:
            network = stored_network(folder, config.dropout)
        elif encoder.dimension == WIDTH:
            network, self._base = PointNetwork(None), encoder.name
            if folder:
                network.load_state_dict(_tensors(folder))
        else:
            raise InputError(f"heads need vectors of {WIDTH} numbers, which {encoder.name} lacks")
        self._tokenizer = teacher.word_pieces().tokenizer
        frozen = CachedEncoder(encoder) if self._base else None
        data = PointData(config, self._examples, CachedEncoder(teacher), self._tokenizer, frozen)
        self._module = PointModule(network, data)
        return self._module, fingerprint(encoder)

    def export(self, folder: Path, training: dict[str, Any]) -> None:
        network = self._module.network.cpu()
        network.load_state_dict(self._module.best_weights)
        weights = {
            name.removeprefix("transformer."): value.half().numpy()
            for name, value in network.state_dict().items()
            if name.startswith(("heads.", "transformer.marks."))
        }
        files = {}
        if (transformer := network.transformer) is not None:
            data = self._module.data
            batches = (data.unshaken(data.order.rows(step)) for step in range(_CALIBRATION_STEPS))
            ranges = export.calibrate(transformer, ((each.ids, each.mask) for each in batches))
            files[GRAPH] = export.to_onnx(transformer, ranges)
            files[TOKENIZER] = self._tokenizer.to_str().encode()
            weights["table"], weights["table_scales"] = export.in_steps(
                transformer.table.numpy(), 127
            )
            files[HEADINGS], weights["headings"] = self._headings()
            weights["positions"] = transformer.positions.half().numpy()
        files[WEIGHTS] = safetensors.numpy.save(weights)
        PointFolder.write(folder, files, self._base, training)

    def _headings(self) -> tuple[bytes, NDArray[np.int8]]:
        """A tuned encoder keeps those that it had. They are MiniLM's vectors, and never move."""
        found = {}
        if start := self._start:
            names = start.read(HEADINGS).decode().splitlines()
            found = dict(zip(names, start.weights["headings"], strict=True))
        names, vectors = self._module.data.headings()
        found |= zip(names, export.in_steps(vectors, 127)[0], strict=True)
        return "\n".join(found).encode(), np.array([*found.values()], np.int8).reshape(-1, WIDTH)


def _tensors(folder: PointFolder) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(w.astype(np.float32)) for name, w in folder.weights.items()}


def stored_network(folder: PointFolder, dropout: float) -> PointNetwork:
    weights = _tensors(folder)
    table = weights["table"] * weights["table_scales"][:, None]
    transformer = Transformer(table, weights["positions"], dropout)
    transformer.load_state_dict(weights | export.from_onnx(folder.read(GRAPH)), strict=False)
    network = PointNetwork(transformer)
    network.load_state_dict(weights, strict=False)
    return network
