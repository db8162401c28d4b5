"""Where NAME and NAME:PATH are found. Light enough to ask before every run."""

import hashlib
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from centrosum.encoders import STORED_ENCODERS
from centrosum.errors import InputError
from centrosum.research.encoders.store import has_table, is_stored
from centrosum.system.files import cache_path


@dataclass(frozen=True, slots=True)
class EncoderName:
    method: str
    path: Path | None
    """Released files or a prepared folder; None for the stand-in."""

    @classmethod
    def parse(cls, name: str) -> Self:
        method, colon, path = name.partition(":")
        if colon and not path:
            raise InputError(f"encoder '{name}' lacks a path after the colon")
        return cls(method, Path(path).expanduser().absolute() if path else None)

    def __str__(self) -> str:
        return self.method if self.path is None else f"{self.method}:{self.path}"

    @property
    def kind(self) -> str:
        """`sif` and `arora` are fitted together, and read the same folder."""
        return "sif" if self.method == "arora" else self.method

    def folder(self) -> Path:
        """Where the prepared encoder is, or is to be put."""
        if self.path is None:
            return cache_path("encoders", self.kind)
        if not self.path.exists():
            raise InputError(f"{self.path}: no such file or folder, for the encoder {self.method}")
        if is_stored(self.path):
            return self.path
        return cache_path("encoders", f"{self.kind}-{_stamp(self.path.resolve())}")

    def prepare_command(self, *flags: str) -> str:
        return shlex.join(["centrosum", "prepare", *flags, str(self)])


def is_self_contained(state: Path | None) -> bool:
    """Whether a checkpoint's fitted state holds the whole encoder."""
    return state is not None and is_stored(state) and has_table(state)


def is_missing(name: str, state: Path | None) -> bool:
    """Whether `load_encoder(name, state)` needs something that has yet to be built."""
    if name.partition(":")[0] not in STORED_ENCODERS or is_self_contained(state):
        return False
    return not is_stored(EncoderName.parse(name).folder())


def _stamp(source: Path) -> str:
    """Changes with the source's files, without reading gigabytes."""
    if source.is_dir():
        files = [file for file in source.iterdir() if file.suffix in (".txt", ".npy", ".npz")]
    else:
        files = [file for file in source.parent.iterdir() if _belongs(file, source)]
    facts = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(files)]
    return hashlib.sha256(repr((str(source), facts)).encode()).hexdigest()[:16]


def _belongs(file: Path, source: Path) -> bool:
    """gensim keeps a model's large arrays beside it, as MODEL.NAME.npy."""
    return file == source or (file.name.startswith(f"{source.name}.") and file.suffix == ".npy")
