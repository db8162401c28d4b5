"""Any sentence-transformers model or folder, on a GPU where there is one."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from centrosum.arrays import Vectors, unit
from centrosum.encoders.base import Encoder, WordPieces
from centrosum.errors import InputError, first_line, import_extra

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# A model that centrosum chooses is pinned. One that the user names follows its main branch.
_REVISIONS = {MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"}


class SentenceTransformerEncoder(Encoder):
    pooling = "transformer"

    def __init__(self, name: str) -> None:
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self._model = _load(self.name)
        self.backend = f"torch-{self._model.device.type}"
        self.dimension = int(self._model.encode(["a"], show_progress_bar=False).shape[1])

    def encode(self, texts: Sequence[str]) -> Vectors:
        batch_size = 32 if self._model.device.type == "cpu" else 512
        vectors = self._model.encode(list(texts), batch_size=batch_size, show_progress_bar=False)
        return unit(vectors).reshape(len(texts), self.dimension)

    def word_pieces(self) -> WordPieces | None:
        from tokenizers import Tokenizer

        fast = getattr(self._model.tokenizer, "backend_tokenizer", None)
        transformer = getattr(self._model[0], "auto_model", None)
        if fast is None or transformer is None:
            return None
        tokenizer = Tokenizer.from_str(fast.to_str())
        tokenizer.no_padding()
        tokenizer.no_truncation()
        table = transformer.get_input_embeddings().weight
        return WordPieces(tokenizer, table.detach().float().cpu().numpy())


def _load(name: str) -> Any:
    library = import_extra("sentence_transformers", "transformers", f"the encoder '{name}'")
    import torch
    import transformers

    transformers.utils.logging.disable_progress_bar()
    for chatty in ("huggingface_hub", "sentence_transformers", "transformers"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    # A rank that has chosen its GPU keeps to it.
    device = f"cuda:{torch.cuda.current_device()}" if torch.cuda.is_available() else None
    failure: Exception
    for cached_only in (True, False):
        try:
            model = library.SentenceTransformer(
                name, device=device, revision=_REVISIONS.get(name), local_files_only=cached_only
            )
            return model.float()
        except Exception as error:  # the hub, its HTTP library and the loaders each have their own
            failure = error
    raise InputError(
        f"encoder '{name}' is neither a built-in name nor a sentence-transformers model "
        f"that can be loaded here ({first_line(failure)[:100]})"
    ) from failure
