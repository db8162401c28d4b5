"""Opening pickled models. Callers first check that the user has allowed it."""

import pickle
from pathlib import Path
from typing import Any

from centrosum.errors import InputError, first_line, import_extra

_PLAIN_DATA = {
    "_reconstruct", "ndarray", "dtype", "scalar", "_reconstructor", "object", "encode",
    "defaultdict", "OrderedDict", "int", "long", "dict", "list", "set",
}  # fmt: skip


def is_pickle(path: Path) -> bool:
    """gensim writes protocol 2 or later, which opens with a byte that no UTF-8 text does."""
    with path.open("rb") as file:
        return file.read(1) == pickle.PROTO


def load_gensim(path: Path) -> Any:
    utils = import_extra("gensim.utils", "research", "reading a gensim model")
    try:
        return utils.SaveLoad.load(str(path))
    except Exception as error:  # a damaged pickle can raise anything
        raise InputError(f"{path}: gensim cannot load it, {first_line(error)}") from error


class _Attributes:
    """Stands for any class of a library that is no longer installed, and keeps its attributes."""

    def __init__(self, *_: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        if isinstance(state, dict):
            self.__dict__.update(state)


class _AttributeUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name in _PLAIN_DATA and not module.startswith("gensim"):
            return super().find_class(module.replace("numpy.core", "numpy._core"), name)
        return _Attributes


def load_attributes(path: Path) -> Any:
    """A Python 2 pickle's data, without the classes that wrote it."""
    try:
        with path.open("rb") as file:
            return _AttributeUnpickler(file, encoding="latin1").load()
    except Exception as error:  # a damaged pickle can raise anything
        raise InputError(f"{path}: damaged pickle, {first_line(error)}") from error
