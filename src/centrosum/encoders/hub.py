"""Model files from the Hugging Face hub, each pinned to a revision and a checksum."""

import hashlib
import logging
from pathlib import Path

from centrosum.errors import CentrosumError, first_line
from centrosum.system.files import NO_ROOM


def model_file(repository: str, revision: str, name: str, sha256: str) -> Path:
    """The file, fetched if it is missing or damaged. A whole copy costs no network call."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # The download itself may call the hub even for a file that it has.
    cached = try_to_load_from_cache(repository, name, revision=revision)
    if isinstance(cached, str) and _checksum(cached) == sha256:
        return Path(cached)
    # The client logs every retry, and the failure says it all.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    for again in (False, True):  # Unless forced, the client trusts whatever its cache holds.
        try:
            path = hf_hub_download(repository, name, revision=revision, force_download=again)
        except Exception as error:  # the client lets its HTTP library's errors through
            raise _not_fetched(repository, cached, error) from error
        if _checksum(path) == sha256:
            return Path(path)
    Path(path).unlink()  # The client would never point this name at another file.
    raise CentrosumError(
        f"{repository}: the {name} that was downloaded does not have the SHA-256 {sha256}; "
        "check any mirror (HF_ENDPOINT) or proxy"
    )


def _checksum(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _not_fetched(repository: str, cached: object, error: Exception) -> CentrosumError:
    from huggingface_hub.constants import HF_HUB_CACHE

    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return CentrosumError(
            f"cannot keep {repository} in {HF_HUB_CACHE} ({first_line(error, 80)}): "
            "make room there, or set HF_HUB_CACHE to another folder"
        )
    damaged = f"{Path(cached).resolve()} is damaged; " if isinstance(cached, str) else ""
    cause = first_line(error.__cause__ or error, 80)
    return CentrosumError(
        f"{damaged}cannot download {repository} ({cause}): run this or "
        "'centrosum prepare minilm' on a connected machine and copy its Hugging Face cache"
    )
