"""Build an encoder once, and keep it in the cache or in a folder of the user's."""

import logging
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from centrosum.errors import InputError
from centrosum.research.encoders.names import EncoderName
from centrosum.research.encoders.store import Stored, is_stored, write_stored
from centrosum.research.stand_ins.recipe import Recipe
from centrosum.system.files import atomic_path
from centrosum.system.locks import take_lock

_STAND_IN_WAITS = {
    "paragram": "about 2 minutes",
    "sif": "a few seconds",
    "paragraph-vectors": "about 3 minutes",
    "skip-thought": "about 7 minutes",
}
_log = logging.getLogger("centrosum")


def prepare(name: str, allow_pickle: bool = False) -> Path:
    """The folder of a stand-in or of converted files, built first if it is missing."""
    parsed = EncoderName.parse(name)
    folder = parsed.folder()
    if is_stored(folder):
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Of several processes that start together, one builds and the others wait.
    with take_lock(folder.with_name(f".{folder.name}.lock")):
        if not is_stored(folder):
            _refuse_occupied(folder)
            if parsed.path is None:
                wait = _STAND_IN_WAITS[parsed.kind]
                _log.info(f"building the {parsed.method} stand-in, once; on a CPU it takes {wait}")
            _keep(_build(Recipe(parsed, allow_pickle=allow_pickle)), folder)
    return folder


def prepare_own(recipe: Recipe, output: Path) -> None:
    """Build into a new folder, which NAME:FOLDER then loads."""
    if recipe.pairs and recipe.name.kind != "paragram":
        raise InputError(f"--pairs trains paragram, not {recipe.name.method}")
    if recipe.pairs and recipe.corpus:
        raise InputError("give --pairs, or a --corpus to mine pairs from, but not both")
    if recipe.epochs and recipe.name.kind == "sif":
        raise InputError(f"{recipe.name.method} is fitted in one pass, so it takes no --epochs")
    _refuse_occupied(output)
    output.absolute().parent.mkdir(parents=True, exist_ok=True)
    _keep(_build(recipe), output.resolve())


def _refuse_occupied(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{folder} already exists and is not an empty folder: move or delete it")


def _build(recipe: Recipe) -> Stored:
    module = import_module(f"{__package__}.{recipe.name.kind.replace('-', '_')}")
    stored: Stored = module.build(recipe)
    origin = {
        "stand_in": recipe.name.path is None and not recipe.trains_its_own,
        "source": recipe.name.path and recipe.name.path.name,
        "trained_on": (own := recipe.pairs or recipe.corpus) and own.name,
    }
    return replace(stored, report=origin | stored.report)


def _keep(stored: Stored, folder: Path) -> None:
    with atomic_path(folder) as draft:
        write_stored(draft, stored)
