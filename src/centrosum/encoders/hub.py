"""Model files from the Hugging Face hub, each pinned to a revision and a checksum."""

import hashlib
import logging
from pathlib import Path

from centrosum.errors import CentrosumError, first_line
from centrosum.system.files import NO_ROOM


def model_file(repository: str, revision: str, name: str, sha256: str) -> Path:
    """The file, fetched if it is missing or damaged. A whole copy costs no network call."""
    from huggingface_hub.constants import HF_HUB_CACHE

    # The client's own look-up imports its HTTP library, which takes a fifth of a short run.
    snapshots = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots")
    # Some mirrors serve the main branch only, which will do while its file has this checksum.
    for cached in (snapshots / revision / name, *snapshots.glob(f"*/{name}")):
        if cached.is_file() and _checksum(cached) == sha256:
            return cached
    try:
        path = _download(repository, revision, name, sha256)
    except Exception as error:  # the client lets its HTTP library's errors through
        raise _not_fetched(repository, revision, name, error) from error
    if _checksum(path) != sha256:
        raise CentrosumError(
            f"{repository}: the {name} that was downloaded does not have the SHA-256 {sha256}; "
            "check any mirror (HF_ENDPOINT) or proxy"
        )
    return path


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(repository: str, revision: str, name: str, sha256: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError

    # The client logs every retry, and the failure says it all.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        path = hf_hub_download(repository, name, revision=revision)
    except Exception as error:
        if not any(isinstance(each, HfHubHTTPError) for each in (error, error.__cause__)):
            raise  # No server answered, so none would for another revision.
        path = hf_hub_download(repository, name, revision=(revision := "main"))
    if _checksum(Path(path)) != sha256:  # The client trusts whatever its cache holds.
        path = hf_hub_download(repository, name, revision=revision, force_download=True)
    return Path(path)


def _not_fetched(repository: str, revision: str, name: str, error: Exception) -> CentrosumError:
    from huggingface_hub import constants, try_to_load_from_cache

    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return CentrosumError(
            f"cannot keep {repository} in {constants.HF_HUB_CACHE} ({first_line(error, 80)}): "
            "make room there, or set HF_HUB_CACHE to another folder"
        )
    cached = try_to_load_from_cache(repository, name, revision=revision)
    damaged = f"{Path(cached).resolve()} is damaged; " if isinstance(cached, str) else ""
    cause = first_line(error.__cause__ or error, 80)
    return CentrosumError(
        f"{damaged}cannot download {repository} ({cause}): run "
        "'centrosum prepare minilm' on a connected machine and copy its Hugging Face cache"
    )
