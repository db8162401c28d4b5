"""Unsupervised summaries with evidence. The names in `__all__` are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from centrosum.errors import CentrosumError, InputError
from centrosum.summary import (
    Audit,
    Change,
    ComparedValue,
    Comparison,
    Evidence,
    RatingChange,
    Share,
    Summary,
    SummarySentence,
    SummarySubject,
)

if TYPE_CHECKING:
    from centrosum.output.saving import save, save_coded, save_themes
    from centrosum.study.study import Study
    from centrosum.summarizer import Summarizer

__all__ = [
    "Audit",
    "CentrosumError",
    "Change",
    "ComparedValue",
    "Comparison",
    "Evidence",
    "InputError",
    "RatingChange",
    "Share",
    "Study",
    "Summarizer",
    "Summary",
    "SummarySentence",
    "SummarySubject",
    "save",
    "save_coded",
    "save_themes",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` does not wait for NumPy.
    if name in __all__:
        module = {"Summarizer": "summarizer", "Study": "study.study"}.get(name, "output.saving")
        return getattr(import_module(f"centrosum.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
