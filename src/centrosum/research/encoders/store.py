"""How the papers' encoders are kept on disk: a folder of JSON and safetensors, never a pickle."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from centrosum.arrays import Vectors
from centrosum.errors import InputError, first_line
from centrosum.system.files import atomic_path, write_text

FORMAT_VERSION = 1
MANIFEST = "encoder.json"
_WORDS = "words.json"
_TABLE = "table.safetensors"
_FITTED = "fitted.safetensors"


@dataclass(frozen=True, eq=False)
class Stored:
    kind: str
    """Which encoders can read it."""
    words: list[str]
    table: Vectors
    """A row per word; memory-mapped once it is on disk."""
    fitted: dict[str, Vectors] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)
    """Where it came from, and how it scored on held-out data."""


def write_stored(folder: Path, stored: Stored, with_table: bool = True) -> None:
    """Write the manifest last: a folder that holds it is whole."""
    if with_table:
        write_text(folder / _WORDS, json.dumps(stored.words))
        _write_arrays(folder / _TABLE, {"table": stored.table})
    if stored.fitted:
        _write_arrays(folder / _FITTED, stored.fitted)
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": stored.kind,
        "table_shape": stored.table.shape,
        "fitted": sorted(stored.fitted),
        "settings": stored.settings,
        "report": stored.report,
    }
    write_text(folder / MANIFEST, json.dumps(manifest, indent=1) + "\n")


def is_stored(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def has_table(folder: Path) -> bool:
    return (folder / _TABLE).is_file()


def read_stored(folder: Path, kind: str, table_folder: Path | None = None) -> Stored:
    """Read `folder`; its words and table may lie in `table_folder` instead."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            problem = f"encoder format {manifest['format_version']} needs a newer centrosum"
        elif manifest["kind"] != kind:
            problem = f"holds a {manifest['kind']} encoder, not {kind}"
        else:
            return _read(manifest, folder, table_folder or folder)
    except InputError:
        raise
    except (OSError, ValueError, TypeError, KeyError, safetensors.SafetensorError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
        problem = f"damaged encoder ({cause}); restore it, or move it away and make it again"
    raise InputError(f"{folder}: {problem}")


def _read(manifest: dict[str, Any], folder: Path, table_folder: Path) -> Stored:
    words = json.loads((table_folder / _WORDS).read_bytes())
    table = _map_table(table_folder / _TABLE)
    as_recorded = list(table.shape) == manifest["table_shape"]
    if not as_recorded and table_folder != folder:
        raise InputError(f"{folder}: fitted on other word vectors than those now at its path")
    if not as_recorded or len(words) != len(table):
        raise ValueError("its words and vectors are not the size recorded")
    arrays = safetensors.numpy.load_file(folder / _FITTED) if manifest["fitted"] else {}
    fitted = {name: arrays[name] for name in manifest["fitted"]}
    return Stored(manifest["kind"], words, table, fitted, manifest["settings"], manifest["report"])


def _write_arrays(path: Path, arrays: dict[str, Vectors]) -> None:
    with atomic_path(path) as draft:
        # safetensors makes files that only their owner can read; a plain file's mode is wanted.
        draft.touch()
        mode = draft.stat().st_mode
        plain = {name: np.ascontiguousarray(value, np.float32) for name, value in arrays.items()}
        try:
            safetensors.numpy.save_file(plain, draft)
        except safetensors.SafetensorError as error:
            if number := re.search(r"(?:os error|code:) (\d+)", str(error)):
                raise OSError(int(number[1]), first_line(error)) from error
            raise
        draft.chmod(mode)


def _map_table(path: Path) -> Vectors:
    """safetensors checks the file, but would copy the array, which can be gigabytes."""
    with safetensors.safe_open(path, "numpy") as file:
        rows, width = file.get_slice("table").get_shape()
    offset = path.stat().st_size - rows * width * 4
    return np.asarray(np.memmap(path, "<f4", mode="r", offset=offset, shape=(rows, width)))
