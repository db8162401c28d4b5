"""Find a corpus on this machine, or fetch it from its publisher."""

import hashlib
import logging
import os
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from centrosum.errors import InputError, first_line
from centrosum.system.files import atomic_path, cache_folder, cache_path
from centrosum.system.locks import take_lock


class MissingCorpus(InputError):
    """A corpus is neither on this machine nor to be had from its publisher."""


@dataclass(frozen=True, slots=True)
class Source:
    """Where a corpus is kept under a data folder, and where it comes from.

    `urls` maps each address to its SHA-256, or to None where the publisher gives none.
    `install` turns the downloaded files, in that order, into the file or folder at `path`.
    `ask_checksum`, given a scratch folder, gets it from a publisher whose files may change.
    """

    name: str
    path: str
    urls: Mapping[str, str | None]
    install: Callable[[list[Path], Path], None]
    ask_checksum: Callable[[Path], str] | None = None


def data_folders() -> list[Path]:
    """`CENTROSUM_DATA`, then the folder that downloads go to."""
    given = os.environ.get("CENTROSUM_DATA")
    return [*([Path(given).expanduser()] if given else []), cache_path("data")]


def nltk_folders() -> Iterator[Path]:
    """Ours, then those that NLTK searches, which takes a second to import."""
    yield from (folder / "nltk_data" for folder in data_folders())
    import nltk.data

    yield from map(Path, nltk.data.path)


def obtain(source: Source) -> Path:
    """The corpus's file or folder, downloaded first if no data folder holds it."""
    for folder in data_folders():
        if (folder / source.path).exists():
            return folder / source.path
    target = cache_folder("data") / source.path
    with take_lock(cache_folder("data") / f".{source.name}.lock"):
        if not target.exists():
            _install(source, target)
    return target


def _install(source: Source, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=cache_folder("data")) as scratch:
        files = [_published_file(source, url, Path(scratch)) for url in source.urls]
        try:
            with atomic_path(target) as draft:
                source.install(files, draft)
        except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, InputError) as error:
            raise MissingCorpus(
                f"{source.name}: {' or '.join(file.name for file in files)} is not "
                f"what its publisher released ({first_line(error)})"
            ) from error


def _published_file(source: Source, url: str, scratch: Path) -> Path:
    """The publisher's file: one that the user has put in a data folder, or else a download."""
    from centrosum.corpora.download import DownloadError, download

    name, sha256 = url.rpartition("/")[2], source.urls[url]
    for folder in data_folders():
        if (given := folder / name).is_file():
            if sha256 not in (None, hashlib.sha256(given.read_bytes()).hexdigest()):
                raise MissingCorpus(f"{given}: damaged, since its SHA-256 is not {sha256}")
            return given
    try:
        if os.environ.get("CENTROSUM_OFFLINE", "0") not in ("", "0"):
            raise DownloadError("CENTROSUM_OFFLINE is set")
        logging.getLogger("centrosum").info("downloading %s from %s", source.name, url)
        checksum = source.ask_checksum(scratch) if source.ask_checksum else sha256
        download(url, scratch / name, checksum)
    except DownloadError as error:
        raise MissingCorpus(
            f"the corpus {source.name} is missing and was not downloaded ({error}): get "
            f"{' and '.join(source.urls)}, put it in {data_folders()[0]} as it is, and run again"
        ) from error
    return scratch / name
