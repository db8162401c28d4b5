"""Logistic models that turn measures into chances.

`benchmarks/fit_check.py` fits them, to model-labelled statements from validation inputs, and
writes `chances.json`.
"""

import json
from collections.abc import Container, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from centrosum.arrays import Floats
from centrosum.themes.measures import Measures

FITTED = Path(__file__).with_name("chances.json")
_ENDINGS = ("ing", "ed", "s", "")


def chances(model: str, measures: Sequence[Measures], texts: Sequence[str]) -> Floats:
    """For one cluster's candidates of one kind, each of which is also weighed against the rest."""
    fitted, rows = _fitted()[model], np.array(measures)
    logits = rows @ _slopes(model, "each") + rows.mean(axis=0) @ _slopes(model, "mean")
    if weights := fitted.get("frames"):
        logits += [sum(weights.get(f, 0) for f in frames(text, _everyday())) for text in texts]
    return _logistic(fitted["constant"] + logits)


def has_a_point(of_cluster: Sequence[float]) -> float:
    """The chance that something usable can be said for a cluster."""
    fitted = _fitted()["cluster"]
    return float(_logistic(fitted["constant"] + np.dot(of_cluster, [*fitted["each"].values()])))


def frames(text: str, everyday: Container[str]) -> list[str]:
    """Runs of up to three words, with each that is not `everyday` reduced to its shape."""
    shapes = ["^"]
    for word in text.rstrip(".").split():
        if len(shapes) > 1 and word[0].isupper():
            shapes.append("Name")
        elif (word := word.lower()) in everyday:
            shapes.append(word)
        else:
            shapes.append("*" + next(filter(word.endswith, _ENDINGS)))
    shapes.append("$")
    runs = (shapes[at : at + size] for size in (1, 2, 3) for at in range(len(shapes) - size + 1))
    return list(dict.fromkeys(map(" ".join, runs)))


def _logistic(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


@cache
def _fitted() -> Any:
    return json.loads(FITTED.read_bytes())


@cache
def _everyday() -> frozenset[str]:
    return frozenset(_fitted()["everyday"].split())


@cache
def _slopes(model: str, part: str) -> Floats:
    return np.array([_fitted()[model][part][name] for name in Measures._fields])
