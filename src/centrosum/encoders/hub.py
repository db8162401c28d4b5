"""Model files from the Hugging Face hub. A cached file costs no network call."""

import logging
import os
from pathlib import Path

from centrosum.errors import CentrosumError, first_line


def model_file(repository: str, name: str) -> Path:
    return _cached(repository, name) or _download(repository, name)


def _cached(repository: str, name: str) -> Path | None:
    """Look in the hub's documented cache layout; importing its client would double start-up."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or Path(user_cache, "huggingface")
    cache = Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    folder = cache / f"models--{repository.replace('/', '--')}"
    try:
        path = folder / "snapshots" / (folder / "refs" / "main").read_text().strip() / name
    except OSError:
        return None
    return path if path.is_file() else None


def _download(repository: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    # The client logs every retry, and the failure below says it all.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the client lets its HTTP library's errors through
        raise CentrosumError(
            f"cannot download {repository} from huggingface.co ({first_line(error, 80)}): run "
            "'centrosum prepare minilm' on a connected machine and copy its Hugging Face cache"
        ) from error
