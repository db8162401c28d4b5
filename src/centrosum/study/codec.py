"""Values as JSON. Only the types that are named here are ever built from a file."""

import base64
import dataclasses
import json
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, get_args

import numpy as np

from centrosum.figures.strata import Strata
from centrosum.figures.table import Asked
from centrosum.figures.timeline import Timeline
from centrosum.readers.columns import cell_text
from centrosum.study.edits import Edit
from centrosum.study.kept import Kept
from centrosum.themes.codebook import Codebook, Rule, Subject, Theme

_VALUES = {
    kind.__name__: kind
    for kind in (Codebook, Theme, Subject, Rule, Strata, Timeline, Asked, Kept, *get_args(Edit))
}
"""Their names, and those of their fields, are part of the file's format."""
_SPELLED: dict[str, Any] = {
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda seconds: timedelta(seconds=seconds),
    "decimal": Decimal,
    "bytes": base64.b64decode,
    "list": list,
    "set": frozenset,
    "dict": dict,
}


def dumps(value: object) -> bytes:
    return json.dumps(_plain(value), separators=(",", ":")).encode()


def loads(data: bytes) -> Any:
    return _built(json.loads(data))


def _plain(value: Any) -> Any:
    """A tuple is an array, and anything else that JSON lacks is an object with one key."""
    if value is None or isinstance(value, str | int | float):
        return value
    match value:
        case tuple():
            return [_plain(each) for each in value]
        case list():
            return {"list": _plain(tuple(value))}
        case frozenset():
            return {"set": _plain(tuple(sorted(value)))}
        case Mapping():
            return {"dict": _plain(tuple(value.items()))}
        case np.ndarray() if value.dtype.kind in "biuf":
            return {"array": [value.dtype.str, value.shape, _plain(value.tobytes())]}
        case np.ndarray() | np.number() | np.bool_():
            return _plain(value.tolist())
        case bytes():
            return {"bytes": base64.b64encode(value).decode()}
        case Decimal():
            return {"decimal": str(value)}
    if type(value) in _VALUES.values():
        fields = tuple((f.name, getattr(value, f.name)) for f in dataclasses.fields(value))
        return {type(value).__name__: _plain(fields)}
    if not (text := cell_text(value)):  # Such as pandas' missing date.
        return None
    for kind in (datetime, date, time):
        if isinstance(value, kind):
            return {kind.__name__: value.isoformat()}
    return {"timedelta": value.total_seconds()} if isinstance(value, timedelta) else text


def _built(plain: Any) -> Any:
    if isinstance(plain, list):
        return tuple([_built(each) if isinstance(each, list | dict) else each for each in plain])
    if not isinstance(plain, dict):
        return plain
    ((name, content),) = plain.items()
    content = _built(content)
    if name == "array":
        return np.frombuffer(content[2], content[0]).reshape(content[1])
    return _VALUES[name](**dict(content)) if name in _VALUES else _SPELLED[name](content)
