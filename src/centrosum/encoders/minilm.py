"""all-MiniLM-L6-v2 through onnxruntime, untuned."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from centrosum.arrays import Vectors, unit
from centrosum.encoders.base import Encoder, WordPieces
from centrosum.encoders.batching import equal_lengths
from centrosum.encoders.hub import model_file
from centrosum.encoders.onnx_session import CUDA, open_session
from centrosum.system.cores import core_count, on_cores

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_CHECKSUMS = {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
# The checksum also fixes where model.onnx holds its word-piece table, so it is read in place.
_TABLE_OFFSET, _TABLE_SHAPE = 121_196, (30_522, 384)
_MAX_PIECES = 256
# In int8 a whole batch shares one scale, so any neighbour would change a vector.
_PIECES_PER_BATCH = {"onnx": 768, "onnx-int8": 1, "onnx-cuda": 32_768}


def _file(name: str) -> Path:
    return model_file(_REPOSITORY, _REVISION, name, _CHECKSUMS[name])


@cache
def _tokenizer(file: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class MiniLm(Encoder):
    dimension = 384
    pooling = "transformer"

    def __init__(self, int8: bool = False) -> None:
        self.name = "minilm-int8" if int8 else "minilm"
        self._tokenizer = _tokenizer(_file("tokenizer.json"))
        self._model_file = _file(f"onnx/model{'_quantized' * int8}.onnx")
        self._session = open_session(self._model_file, may_use_gpu=not int8)
        self.is_repeatable = CUDA not in self._session.get_providers()
        self.backend = "onnx-int8" if int8 else "onnx" if self.is_repeatable else "onnx-cuda"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (True,) if self.name == "minilm-int8" else ()

    def encode(self, texts: Sequence[str]) -> Vectors:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        # The tokenizer's own threads would gain little here, and complain after a fork.
        pieces = [
            ids if len(ids) <= _MAX_PIECES else ids[: _MAX_PIECES - 1] + ids[-1:]
            for ids in (self._tokenizer.encode(text).ids for text in rows)
        ]
        vectors = np.empty((len(rows), self.dimension), np.float32)

        def run(batch: list[int]) -> None:
            ids = np.array([pieces[row] for row in batch], np.int64)
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vectors[batch] = self._session.run(None, feed)[0].sum(axis=1)

        batches = equal_lengths(pieces, _PIECES_PER_BATCH[self.backend])
        on_cores(run, batches, core_count() if self.is_repeatable else 1)
        return unit(vectors)[[rows[text] for text in texts]]

    def word_pieces(self) -> WordPieces:
        model = self._model_file if self.name == "minilm" else _file("onnx/model.onnx")
        table = np.memmap(model, "<f4", "r", _TABLE_OFFSET, _TABLE_SHAPE)
        return WordPieces(self._tokenizer, np.asarray(table))
