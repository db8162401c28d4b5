"""`check.json`: logistic models of whether a draft is specific and true, or broken or false."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from centrosum.errors import InputError, first_line

FORMAT_VERSION = 1
FILE = "check.json"


@dataclass(frozen=True)
class CheckModel:
    """Each model has a `constant`, a weight for each measure, and some for the draft's `state`."""

    good: Mapping[str, Any]
    wrong: Mapping[str, Any]
    most_wrong: float

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            stored = json.loads((folder / FILE).read_bytes())
            if stored["format_version"] <= FORMAT_VERSION:
                good, wrong = (
                    stored[n] | {"state": np.array(stored[n]["state"])} for n in ("good", "wrong")
                )
                return cls(good, wrong, float(stored["most_wrong"]))
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise InputError(f"{folder / FILE}: damaged, {first_line(error)}") from error
        raise InputError(f"{folder / FILE}: needs a newer centrosum")

    def chances(
        self, measures: Mapping[str, float], state: NDArray[np.float16]
    ) -> tuple[float, float]:
        """That it is specific and true, and that it is broken or false."""
        good, wrong = (
            model["constant"]
            + model["state"] @ state
            + sum(model[name] * measures[name] for name in measures)
            for model in (self.good, self.wrong)
        )
        return float(0.5 + 0.5 * np.tanh(good / 2)), float(0.5 + 0.5 * np.tanh(wrong / 2))
