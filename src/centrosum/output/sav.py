"""Coded rows as an SPSS file, with the labels of the input's variables and of the themes."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from itertools import count
from pathlib import Path
from typing import Any

from centrosum.errors import InputError, first_line, import_extra
from centrosum.readers.columns import cell_text, without_surrogates
from centrosum.summary import CodedRows
from centrosum.system.files import atomic_path
from centrosum.text.labelled import Labelled

_MOST_BYTES, _NAME_BYTES, _LABEL_BYTES = 32_767, 60, 255
_RESERVED = frozenset("all and by eq ge gt le lt ne not or to with".split())
# Not 007, nor an id that is too long for a float.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?")
_YES_AND_NO: dict[float | str, str] = {0: "No", 1: "Yes"}


def library(path: Path) -> Any:
    return import_extra("pyreadstat", "spss", f"{path}: writing SPSS")


def write_sav(path: Path, coded: CodedRows, labels: Mapping[str, str], ours: Sequence[str]) -> None:
    """`labels` describe columns, by their names. `ours` are those that the coding added."""
    import pandas as pd

    pyreadstat, names = library(path), _names(coded.header)
    columns, value_labels, missing = {}, {}, {}
    by_column = zip(*coded.rows, strict=True)
    for name, given, cells in zip(names, coded.header, by_column, strict=True):
        if labelled := next((cell for cell in cells if isinstance(cell, Labelled)), None):
            codes = [cell.code if isinstance(cell, Labelled) else cell for cell in cells]
            # Two files may give one column different labels, and then only the words are safe.
            if _share_labels(cells, labelled):
                is_text = isinstance(labelled.code, str)
                columns[name] = (
                    _texts(path, given, codes) if is_text else pd.Series(codes, dtype=float)
                )
                value_labels[name] = labelled.variable.labels
                ranges = labelled.variable.missing
                missing[name] = [a if a == b else {"lo": a, "hi": b} for a, b in ranges]
                continue
        if given in ours:
            is_flag = isinstance(cells[0], int)
            columns[name] = pd.Series(cells) if is_flag else _texts(path, given, cells)
            value_labels[name] = _YES_AND_NO if is_flag else {}
        elif (typed := _typed(cells)) is not None:
            columns[name] = typed
        else:
            columns[name] = _texts(path, given, cells)
    described = [_cut(labels.get(name, name), _LABEL_BYTES) for name in coded.header]
    with atomic_path(path) as draft:
        try:
            pyreadstat.write_sav(
                pd.DataFrame(columns),
                str(draft),
                column_labels=described,
                variable_value_labels={name: each for name, each in value_labels.items() if each},
                missing_ranges={name: each for name, each in missing.items() if each},
                row_compress=True,
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise InputError(f"{path}: cannot be written ({first_line(error)})") from None


def _share_labels(cells: Sequence[object], one: Labelled) -> bool:
    return all(
        cell.variable == one.variable
        if isinstance(cell, Labelled)
        else isinstance(cell, str) == isinstance(one.code, str) or cell is None
        for cell in cells
    )


def _typed(cells: Sequence[Any]) -> Any:
    """Numbers or dates, where every filled cell is one."""
    import pandas as pd

    filled = [cell for cell in cells if cell is not None and cell != ""]
    if not filled:
        return None
    if all(isinstance(cell, float) or _NUMBER.fullmatch(cell_text(cell)) for cell in filled):
        return pd.Series(
            [None if cell in (None, "") else float(cell) for cell in cells], dtype=float
        )
    kinds = {type(cell) for cell in filled}
    if kinds in ({date}, {datetime}, {time}) and not any(getattr(c, "tzinfo", 0) for c in filled):
        return pd.Series([cell or None for cell in cells], dtype=object)
    return None


def _texts(path: Path, name: str, cells: Sequence[object]) -> list[str]:
    texts = [without_surrogates(str(cell_text(cell))).replace("\0", "") for cell in cells]
    for number, text in enumerate(texts, 1):
        if 4 * len(text) > _MOST_BYTES and len(text.encode()) > _MOST_BYTES:
            raise InputError(
                f"{path}: SPSS holds {_MOST_BYTES:,} bytes a cell, and '{name[:60]}' of record "
                f"{number:,} has more; --coded FILE.csv has no such limit"
            )
    return texts


def _names(header: Sequence[str]) -> list[str]:
    """As SPSS allows them. Ours are at the end, and keep theirs."""
    taken, names = set(_RESERVED), []
    for given in reversed(header):
        name = re.sub(r"[^\w.@#$]+", "_", without_surrogates(given)).strip("_.")
        name = _cut(name if name[:1].isalpha() else f"v{name}", _NAME_BYTES).rstrip("_.")
        options = (f"{name}_{number}" if number > 1 else name for number in count(1))
        names.append(next(each for each in options if each.casefold() not in taken))
        taken.add(names[-1].casefold())
    return names[::-1]


def _cut(text: str, size: int) -> str:
    return without_surrogates(text).encode()[:size].decode(errors="ignore")
