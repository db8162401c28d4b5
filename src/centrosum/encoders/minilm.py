"""all-MiniLM-L6-v2 through onnxruntime: the default encoder."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from centrosum.arrays import Vectors, unit
from centrosum.encoders.base import Encoder, WordPieces
from centrosum.encoders.hub import model_file
from centrosum.errors import CentrosumError, first_line
from centrosum.files import atomic_path, cache_folder

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_MAX_PIECES = 256
_PIECES_PER_BATCH = 384


class MiniLm(Encoder):
    dimension = 384
    pooling = "transformer"

    def __init__(self, int8: bool = False) -> None:
        self.name = "minilm-int8" if int8 else "minilm"
        self.backend = "onnx-int8" if int8 else "onnx"
        self._tokenizer_file = model_file(_REPOSITORY, "tokenizer.json")
        self._model_file = model_file(_REPOSITORY, f"onnx/model{'_quantized' * int8}.onnx")

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        try:
            tokenizer = Tokenizer.from_file(str(self._tokenizer_file))
        except Exception as error:  # tokenizers raises plain Exception
            raise _damaged(self._tokenizer_file, error) from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.log_severity_level = 3
        # Idle threads would otherwise keep a core from NumPy and the tokenizer.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            return onnxruntime.InferenceSession(
                str(self._model_file), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise _damaged(self._model_file, error) from error

    def encode(self, texts: Sequence[str]) -> Vectors:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        pieces = [
            ids if len(ids := encoding.ids) <= _MAX_PIECES else ids[: _MAX_PIECES - 1] + ids[-1:]
            for encoding in self._tokenizer.encode_batch_fast(list(rows))
        ]
        vectors = np.empty((len(rows), self.dimension), np.float32)
        waiting = sorted(range(len(rows)), key=lambda row: -len(pieces[row]))
        start = 0
        while start < len(waiting):
            size = max(1, _PIECES_PER_BATCH // len(pieces[waiting[start]]))
            batch = waiting[start : start + size]
            vectors[batch] = self._pool([pieces[row] for row in batch])
            start += size
        return vectors[[rows[text] for text in texts]]

    def _pool(self, pieces: list[list[int]]) -> Vectors:
        ids = np.zeros((len(pieces), len(pieces[0])), np.int64)
        mask = np.zeros_like(ids)
        for row, sentence in enumerate(pieces):
            ids[row, : len(sentence)] = sentence
            mask[row, : len(sentence)] = 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, feed)[0]
        return unit((mask[:, None, :].astype(np.float32) @ states)[:, 0])

    def word_pieces(self) -> WordPieces:
        model = model_file(_REPOSITORY, "onnx/model.onnx")
        stored = cache_folder("tables") / f"minilm-{model.parents[1].name[:12]}.npy"
        try:
            return WordPieces(self._tokenizer, np.asarray(np.load(stored, mmap_mode="r")))
        except (OSError, ValueError, EOFError):
            import onnx

            weights = {tensor.name: tensor for tensor in onnx.load(model).graph.initializer}
            table = onnx.numpy_helper.to_array(weights["embeddings.word_embeddings.weight"])
            with atomic_path(stored) as draft:
                np.save(draft, table)
            return WordPieces(self._tokenizer, table)


def _threads() -> int:
    """The cores that this process may use; onnxruntime would count the whole machine's."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdigit():
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0


def _damaged(path: os.PathLike[str], error: Exception) -> CentrosumError:
    return CentrosumError(f"{path}: damaged model file, delete it ({first_line(error, 80)})")
