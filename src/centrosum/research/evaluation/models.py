"""Load the models that judge our summaries or compete with them."""

from functools import cache, lru_cache
from typing import Any

from centrosum.encoders import load_encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.errors import CentrosumError, first_line, import_extra

REVISIONS = {
    "facebook/bart-large-cnn": "37f520fa929c961707657b28798b30c003dd100b",
    "facebook/bart-large-mnli": "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}


@cache
def minilm() -> CachedEncoder:
    return CachedEncoder(load_encoder("minilm"))


@lru_cache(maxsize=2)
def load_model(name: str, auto_class: str, halve: bool = False) -> tuple[Any, Any]:
    """A tokenizer and a frozen model. `halve` takes bfloat16 where the hardware has it."""
    transformers = import_extra("transformers", "judges", name)
    import torch

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    on_gpu = torch.cuda.is_available()
    native = (
        torch.cuda.is_bf16_supported()
        if on_gpu
        else getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    )
    dtype = torch.bfloat16 if halve and native else torch.float32
    failure: Exception
    for cached_only in (True, False):
        where = {"revision": REVISIONS[name], "local_files_only": cached_only}
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, **where)
            model = getattr(transformers, auto_class).from_pretrained(
                name, use_safetensors=True, **where
            )
            return tokenizer, model.to("cuda" if on_gpu else "cpu", dtype).requires_grad_(False)
        except (OSError, ValueError) as error:
            failure = error
    raise CentrosumError(f"cannot fetch the model {name}: {first_line(failure)}") from failure
