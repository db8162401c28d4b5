"""An export's set phrases, known by how unlike records repeat them word for word."""

import re
from collections import Counter

import numpy as np

from centrosum.arrays import Flags
from centrosum.text.tokens import words
from centrosum.themes.units import Units

_RUN = 4
_FEWEST_RECORDS = 10
_DIGITS = re.compile(r"\d+")


def find_set_phrases(units: Units) -> Flags:
    """Units that are mostly runs of words which many records hold beside what else they say.

    People who agree choose different words, so only a form or a clerk repeats them so often.
    """
    weights, (rows, records) = units.weights, units.occurrences
    held: dict[int, list[int]] = {}
    for row, record in zip(rows.tolist(), records.tolist(), strict=True):
        held.setdefault(record, []).append(row)
    # A record that was pasted many times counts once.
    unlike = {tuple(some) for some in held.values()}
    least = max(_FEWEST_RECORDS, weights.set_phrase_share * len(unlike))
    if sum(len(some) > 1 for some in unlike) < least:
        return np.zeros(len(units), bool)
    runs = [_runs(text) for text in units.texts]
    users = Counter(
        run for some in unlike if len(some) > 1 for run in {r for row in some for r in runs[row]}
    )
    common = {run for run, count in users.items() if count >= least}
    found = np.array([_covered(some, common) >= weights.set_phrase_cover for some in runs])
    # A clear opinion stays one, however often it is repeated. Where most is repeated, nothing is.
    found &= units.meanings.clarity < weights.set_phrase_clarity
    return found if found[rows].mean() < 0.5 else np.zeros(len(units), bool)


def _runs(text: str) -> list[tuple[str, ...]]:
    said = words(_DIGITS.sub("0", text))
    return [tuple(said[start : start + _RUN]) for start in range(max(len(said) - _RUN, 0) + 1)]


def _covered(runs: list[tuple[str, ...]], common: set[tuple[str, ...]]) -> float:
    places = {at + step for at, run in enumerate(runs) if run in common for step in range(_RUN)}
    return len(places) / (len(runs) + _RUN - 1)
