"""A point encoder's folder. One that holds only heads names the encoder that they read."""

import json
import shutil
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import safetensors.numpy

from centrosum.errors import InputError, first_line
from centrosum.system.files import atomic_path, write_text

FORMAT_VERSION = 1
CONFIG = "points.json"
WEIGHTS, GRAPH = "points.safetensors", "transformer.onnx"
TOKENIZER, HEADINGS = "tokenizer.json", "headings.txt"


@dataclass(frozen=True)
class PointFolder:
    path: Path
    checksums: dict[str, int]
    base: str | None
    training: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            config = json.loads((path / CONFIG).read_bytes())
            if config["format_version"] <= FORMAT_VERSION:
                checksums, training = dict(config["crc32"]), dict(config["training"])
                return cls(path.absolute(), checksums, config["base"], training)
        except KeyError as error:
            raise InputError(f"{path}: damaged point encoder, {CONFIG} lacks {error}") from error
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"{path}: damaged point encoder, {first_line(error)}") from error
        raise InputError(f"{path}: this point encoder needs a newer centrosum")

    @classmethod
    def write(
        cls, path: Path, files: Mapping[str, bytes], base: str | None, training: dict[str, Any]
    ) -> None:
        """The config comes last: a folder that holds it is whole."""
        for name, content in files.items():
            with atomic_path(path / name) as draft:
                draft.write_bytes(content)
        checksums = {name: zlib.crc32(content) for name, content in files.items()}
        config = {"format_version": FORMAT_VERSION, "base": base, "crc32": checksums}
        write_text(path / CONFIG, json.dumps(config | {"training": training}) + "\n")

    @property
    def key(self) -> str:
        """A short name for these very weights."""
        return f"{zlib.crc32(repr(sorted(self.checksums.items())).encode()):08x}"

    @cached_property
    def weights(self) -> dict[str, Any]:
        return safetensors.numpy.load(self.read(WEIGHTS))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "weights"}

    def read(self, name: str) -> bytes:
        file = self.path / name
        if file.is_file() and zlib.crc32(content := file.read_bytes()) == self.checksums.get(name):
            return content
        raise InputError(f"{self.path}: damaged point encoder, {name} is missing or has changed")

    def checked(self, name: str) -> Path:
        self.read(name)
        return self.path / name

    def copy_to(self, folder: Path) -> None:
        for name in (*self.checksums, CONFIG):
            with atomic_path(folder / name) as draft:
                shutil.copyfile(self.path / name, draft)


def is_point_folder(path: Path) -> bool:
    return (path / CONFIG).is_file()
