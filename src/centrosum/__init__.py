"""Unsupervised summaries with evidence. The names in `__all__` are the public interface."""

from typing import TYPE_CHECKING, Any

from centrosum.errors import CentrosumError, InputError
from centrosum.summary import Evidence, Summary, SummarySentence

if TYPE_CHECKING:
    from centrosum.summarizer import Summarizer

__all__ = ["CentrosumError", "Evidence", "InputError", "Summarizer", "Summary", "SummarySentence"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` does not wait for NumPy.
    if name == "Summarizer":
        from centrosum.summarizer import Summarizer

        return Summarizer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
