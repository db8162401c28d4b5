"""Choosing sentences under a budget: by consensus, or by the papers' selectors and baselines.

The registry names modules instead of importing them, so that `--help` can list them for free.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from centrosum.errors import InputError

if TYPE_CHECKING:
    from centrosum.arrays import Integers
    from centrosum.selection.problem import Budget, Problem

SELECTORS: dict[str, str] = {
    "consensus": "centrosum.research.selectors.consensus",
    "near": "centrosum.research.selectors.near",
    "near-nonredundant": "centrosum.research.selectors.near_nonredundant",
    "lexrank": "centrosum.research.selectors.lexrank",
    "greedy": "centrosum.research.selectors.greedy",
    "brute-force": "centrosum.research.selectors.brute_force",
    "max-similarity": "centrosum.research.selectors.max_similarity",
    "near-then-redundancy": "centrosum.research.selectors.near_then_redundancy",
    "pca": "centrosum.research.selectors.pca",
    "random": "centrosum.research.selectors.random",
    "lead": "centrosum.research.selectors.lead",
    "mead": "centrosum.research.selectors.baselines.mead",
}
"""Modules with `select(problem)`, which returns rows within the budget, in the order chosen."""

CLUSTERERS: dict[str, str] = {
    "kmeans": "centrosum.research.selectors.kmeans",
    "mean-shift": "centrosum.research.selectors.mean_shift",
    "cluster": "centrosum.research.selectors.agglomerative",
}
"""Modules with `cluster(problem)`, which labels each row from 0 up, leaving no label unused."""

COMPOSERS: dict[str, str] = {"opinosis": "centrosum.research.selectors.baselines.opinosis"}
"""Modules with `compose(texts, budget)`, which writes new sentences."""


def selector_names() -> list[str]:
    """Everything that `--selector` takes."""
    return [*SELECTORS, *CLUSTERERS, *COMPOSERS]


def load_selector(name: str) -> "Callable[[Problem], list[int]]":
    return cast("Callable[[Problem], list[int]]", _load(SELECTORS, name, "select"))


def load_clusterer(name: str) -> "Callable[[Problem], Integers]":
    return cast("Callable[[Problem], Integers]", _load(CLUSTERERS, name, "cluster"))


def load_composer(name: str) -> "Callable[[Sequence[str], Budget], list[str]]":
    return cast("Callable[[Sequence[str], Budget], list[str]]", _load(COMPOSERS, name, "compose"))


def _load(registry: dict[str, str], name: str, function: str) -> Any:
    if name not in registry:
        raise InputError(f"unknown selector '{name}': choose from {', '.join(selector_names())}")
    return getattr(import_module(registry[name]), function)
