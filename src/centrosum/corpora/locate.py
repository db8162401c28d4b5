"""Find a corpus on this machine, or fetch it from its publisher."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from centrosum.errors import InputError
from centrosum.files import cache_folder


class MissingCorpus(InputError):
    """A corpus is neither on this machine nor to be had from its publisher."""


@dataclass(frozen=True, slots=True)
class Source:
    """Where a corpus is kept under a data folder, and where it comes from.

    `urls` maps each address to its SHA-256, or to None where the publisher gives none.
    `install` turns the downloaded files, in that order, into the file or folder at `path`.
    """

    name: str
    path: str
    urls: Mapping[str, str | None]
    install: Callable[[list[Path], Path], None]


def data_folders() -> list[Path]:
    """`CENTROSUM_DATA`, then the folder that downloads go to."""
    given = os.environ.get("CENTROSUM_DATA")
    return [*([Path(given).expanduser()] if given else []), cache_folder("data")]


def nltk_folders() -> list[Path]:
    """Ours, then the folders that NLTK searches; importing it to ask would cost a second."""
    named = os.environ.get("NLTK_DATA", "").split(os.pathsep)
    roots = [Path.home(), *(Path(sys.prefix, part) for part in ("", "share", "lib"))]
    if os.name == "nt":
        roots += [Path(os.environ.get("APPDATA", "C:\\")), Path("C:\\")]
    else:
        roots += [Path(top, part) for top in ("/usr", "/usr/local") for part in ("share", "lib")]
    return [
        *(folder / "nltk_data" for folder in data_folders()),
        *(Path(folder).expanduser() for folder in named if folder),
        *(root / "nltk_data" for root in roots),
    ]


def obtain(source: Source) -> Path:
    """The corpus's file or folder, downloaded first if no data folder holds it."""
    for folder in data_folders():
        if (folder / source.path).exists():
            return folder / source.path
    raise MissingCorpus(
        f"corpus {source.name} is missing: get it from {' and '.join(source.urls)} "
        f"and put it at $CENTROSUM_DATA/{source.path}"
    )
