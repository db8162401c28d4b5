"""Training a decoder: its text, its module, and the checkpoint that it leaves."""

from pathlib import Path
from typing import Any

from centrosum.decoder.checkpoint import ENCODER_STATE, Checkpoint, save_checkpoint
from centrosum.encoders.base import Encoder
from centrosum.encoders.fingerprint import Fingerprint
from centrosum.training.config import TrainingConfig
from centrosum.training.data import SelfEncodedData
from centrosum.training.module import DecoderModule
from centrosum.training.shards import gather_text, within_reach
from centrosum.training.space import build_decoder
from centrosum.training.state import Progress


class DecoderTask:
    def __init__(self, config: TrainingConfig, encoder: Encoder | None) -> None:
        self._config, self._encoder, self._texts = config, encoder, gather_text(config)
        self.corpora = [text.record() for text in self._texts]

    def start(self) -> tuple[DecoderModule, Fingerprint]:
        config = self._config
        space, decoder = build_decoder(config, self._texts, self._encoder)
        reached = within_reach(self._texts, config.sentences_needed)
        self._module = DecoderModule(decoder, SelfEncodedData(config, reached, space, Progress()))
        return self._module, space.fingerprint

    def export(self, folder: Path, training: dict[str, Any]) -> None:
        module, data = self._module, self._module.data
        checkpoint = Checkpoint(
            module.decoder.shape,
            {name: value.numpy() for name, value in module.best_weights.items()},
            data.space.words,
            data.space.encoder.name,
            data.space.fingerprint.to_json(),
            training | {"sentences_read": {text.name: text.rows for text in data.texts}},
            () if data.pairs is None else data.pairs.common_words,
        )
        data.space.encoder.save_state(folder / ENCODER_STATE)
        save_checkpoint(folder, checkpoint, self._config.half_precision_weights)
