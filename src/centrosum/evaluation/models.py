"""Load the transformers that judge our summaries or compete with them."""

from functools import lru_cache
from typing import Any

from centrosum.errors import CentrosumError, first_line, import_extra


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

    def load(**options: bool) -> tuple[Any, Any]:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        model = getattr(transformers, auto_class).from_pretrained(
            name, use_safetensors=True, **options
        )
        return tokenizer, model.to("cuda" if on_gpu else "cpu", dtype).eval().requires_grad_(False)

    try:
        return load(local_files_only=True)
    except (OSError, ValueError):
        pass
    try:
        return load()
    except OSError as error:
        raise CentrosumError(f"cannot fetch the model {name}: {first_line(error)}") from error
