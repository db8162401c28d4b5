"""Which mode and selector a set of options means, and which sets contradict themselves."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import cast, get_args

from centrosum.budget import Budget
from centrosum.errors import InputError
from centrosum.selection import CLUSTERERS, selector_names
from centrosum.summary import Genre

_SHIPPED_SPACE = ("points", "minilm", "minilm-int8", "all-MiniLM-L6-v2")


@dataclass(frozen=True, slots=True)
class Method:
    abstractive: bool
    selector: str | None
    """None is the default, which finds themes."""
    plain: bool = False
    clusters: int | None = None
    bandwidth: float | None = None
    document_vector: str = "average"
    summary_vector: str = "average"
    notes: tuple[str, ...] = ()
    """What a user may not expect of it."""


def resolve(
    mode: str | None,
    selector: str | None,
    encoder: str | None,
    has_checkpoint: bool,
    decoding: str,
    language: str,
    clusters: int | None,
    bandwidth: float | None,
    beam: int | None,
    vectors: tuple[str, str],
) -> Method:
    for whole, choice in zip(("document", "summary"), vectors, strict=True):
        require_choice(f"{whole} vector", choice, ("average", "text"))
    require_choice("mode", mode or "abstractive", ("abstractive", "extractive"))
    require_choice("decoding", decoding, ("grounded", "plain"))
    require_count("clusters", clusters)
    require_count("beam", beam)
    selector = _selector(selector, clusters, bandwidth)

    obstacle, notes = None, []
    if selector is not None and selector not in CLUSTERERS:
        obstacle = f"the selector '{selector}' makes no clusters to decode"
    elif language != "en":
        obstacle = f"the decoder writes English, not '{language}'"
    elif mode == "extractive":
        obstacle = "extractive mode decodes nothing"
    elif mode is None and not has_checkpoint and not _in_shipped_space(encoder):
        obstacle = f"the encoder '{encoder}' needs a checkpoint trained for it"
        notes = [f"quotes only: to write statements, {obstacle}"] * (selector is None)
    if obstacle and mode == "abstractive":
        raise InputError(f"abstractive mode is not possible: {obstacle}")
    if obstacle and (decoding == "plain" or beam):
        raise InputError(f"decoding options do not apply: {obstacle}")
    if decoding == "plain":
        selector = selector or "kmeans"
    selector = None if selector == "consensus" else selector
    plain = decoding == "plain"
    return Method(obstacle is None, selector, plain, clusters, bandwidth, *vectors, tuple(notes))


def budget(words: int | None, sentences: int | None) -> Budget:
    require_count("words", words)
    require_count("sentences", sentences)
    if words is not None and sentences is not None:
        raise InputError("give a length in words or in sentences, not both")
    return Budget(words, sentences)


def genre(name: str | None) -> Genre | None:
    if name is not None:
        require_choice("genre", name, get_args(Genre))
    return cast(Genre | None, name)


def require_query(query: str | None) -> None:
    if query is not None and not query.strip():
        raise InputError("the query is empty")


def _in_shipped_space(encoder: str | None) -> bool:
    return encoder is None or encoder.removeprefix("sentence-transformers/") in _SHIPPED_SPACE


def _selector(selector: str | None, clusters: int | None, bandwidth: float | None) -> str | None:
    if selector is not None:
        require_choice("selector", selector, tuple(selector_names()))
    if clusters is not None:
        selector = selector or "kmeans"
        if selector not in ("kmeans", "cluster"):
            raise InputError(f"a number of clusters does not apply to the selector '{selector}'")
    if bandwidth is not None:
        if not (math.isfinite(bandwidth) and bandwidth > 0):
            raise InputError(f"bandwidth must be above 0, not {bandwidth}")
        selector = selector or "mean-shift"
        if selector != "mean-shift":
            raise InputError(f"a bandwidth applies to mean-shift, not to '{selector}'")
    return selector


def require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"unknown {name} '{value}': choose from {', '.join(choices)}")


def require_count(name: str, value: int | None) -> None:
    if value is not None and (not isinstance(value, Integral) or int(value) < 1):
        raise InputError(f"{name} must be a whole number from 1 up, not {value!r}")
