"""all-MiniLM-L6-v2 through onnxruntime: the default encoder."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from centrosum.arrays import Integers, Vectors, unit
from centrosum.encoders.base import Encoder, WordPieces
from centrosum.encoders.hub import model_file
from centrosum.encoders.onnx_session import open_session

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
_PIECES_PER_BATCH = 384


def _file(name: str) -> Path:
    return model_file(_REPOSITORY, _REVISION, name, _CHECKSUMS[name])


class MiniLm(Encoder):
    dimension = 384
    pooling = "transformer"

    def __init__(self, int8: bool = False) -> None:
        self.name = "minilm-int8" if int8 else "minilm"
        self.backend = "onnx-int8" if int8 else "onnx"
        self._tokenizer_file = _file("tokenizer.json")
        self._model_file = _file(f"onnx/model{'_quantized' * int8}.onnx")

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self._tokenizer_file))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        return open_session(self._model_file)

    def encode(self, texts: Sequence[str]) -> Vectors:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        pieces = [
            ids if len(ids := encoding.ids) <= _MAX_PIECES else ids[: _MAX_PIECES - 1] + ids[-1:]
            for encoding in self._tokenizer.encode_batch_fast(list(rows))
        ]
        vectors = np.empty((len(rows), self.dimension), np.float32)
        for batch in self._batches(pieces):
            vectors[batch] = self._pool(np.array([pieces[row] for row in batch], np.int64))
        return vectors[[rows[text] for text in texts]]

    def _batches(self, pieces: Sequence[Sequence[int]]) -> Iterator[list[int]]:
        """Padding would change a vector's last bits, and in int8 any neighbour changes it."""
        by_length: dict[int, list[int]] = {}
        for row, ids in enumerate(pieces):
            by_length.setdefault(len(ids), []).append(row)
        for length, rows in by_length.items():
            size = _PIECES_PER_BATCH // length if self.name == "minilm" else 1
            yield from (rows[start : start + size] for start in range(0, len(rows), size))

    def _pool(self, ids: Integers) -> Vectors:
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return unit(self._session.run(None, feed)[0].sum(axis=1))

    def word_pieces(self) -> WordPieces:
        model = self._model_file if self.name == "minilm" else _file("onnx/model.onnx")
        table = np.memmap(model, "<f4", "r", _TABLE_OFFSET, _TABLE_SHAPE)
        return WordPieces(self._tokenizer, np.asarray(table))
