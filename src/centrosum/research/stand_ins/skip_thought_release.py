"""The skip-thought files that Kiros et al. released, in the layout that `torch.nn.GRU` reads."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from centrosum.arrays import Vectors
from centrosum.errors import InputError, first_line
from centrosum.research.encoders.skip_thought import UNKNOWN
from centrosum.research.encoders.store import Stored
from centrosum.research.stand_ins.recipe import Recipe

_FILES = ("dictionary.txt", "utable.npy", "btable.npy", "uni_skip.npz", "bi_skip.npz")
_DIRECTIONS = (
    ("uni", "encoder", ""),
    ("bi", "encoder", ""),
    ("bi", "encoder_r", "_reverse"),
)


def convert(folder: Path, recipe: Recipe) -> Stored:
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise InputError(f"{folder}: not the released skip-thought folder, {missing[0]} is missing")
    tables = [folder / "utable.npy", folder / "btable.npy"]
    for path in tables:
        if _holds_objects(path):
            recipe.require_pickle(path)
    logging.getLogger("centrosum").info(f"converting {folder}, once")

    fitted: dict[str, Vectors] = {}
    for half, prefix, suffix in _DIRECTIONS:
        weights = _gru_weights(folder / f"{half}_skip.npz", prefix)
        fitted |= {f"{half}.{name}_l0{suffix}": value for name, value in weights.items()}
    with _reading(folder / "dictionary.txt"):
        # Some words hold characters that `splitlines` would take for line ends.
        lines = (folder / "dictionary.txt").read_bytes().removesuffix(b"\n").split(b"\n")
        words = [line.decode().strip() for line in lines]
        if UNKNOWN not in words:
            raise ValueError(f"it lacks {UNKNOWN}")

    uni_width, bi_width = (fitted[f"{half}.weight_ih_l0"].shape[1] for half in ("uni", "bi"))
    table = np.empty((len(words), uni_width + bi_width), dtype=np.float32)
    for path, columns in zip(tables, np.hsplit(table, [uni_width]), strict=True):
        _fill(columns, path, recipe.allow_pickle)
    return Stored("skip-thought", words, table, fitted, {"cased": True})


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a damaged pickle or zip can raise anything
        raise InputError(f"{path}: truncated or the wrong size, {first_line(error)}") from error


def _holds_objects(path: Path) -> bool:
    with _reading(path), path.open("rb") as file:
        return b"'|O" in file.read(128)


def _gru_weights(path: Path, prefix: str) -> dict[str, Vectors]:
    """Both put the reset gate first, then the update gate, then the candidate state."""
    with _reading(path), np.load(path) as arrays:
        inputs, recurrent, bias = (
            np.concatenate([arrays[f"{prefix}_{name}"], arrays[f"{prefix}_{name}x"]], axis=-1)
            for name in ("W", "U", "b")
        )
        gates = 3 * len(recurrent)
        if (inputs.shape[1], recurrent.shape[1], *bias.shape) != (gates, gates, gates):
            raise ValueError(f"the {prefix} arrays do not make a GRU")
    return {
        "weight_ih": inputs.T,
        "weight_hh": recurrent.T,
        "bias_ih": bias,
        "bias_hh": np.zeros_like(bias),
    }


def _fill(columns: Vectors, path: Path, allow_pickle: bool) -> None:
    with _reading(path):
        rows = np.load(path, allow_pickle=allow_pickle, encoding="latin1")
        if len(rows) != len(columns):
            raise ValueError(f"{len(rows):,} rows for {len(columns):,} words")
        # The rows mix the shapes (620,) and (1, 620).
        for target, row in zip(columns, rows, strict=True):
            target[:] = np.reshape(row, target.shape)
