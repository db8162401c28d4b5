"""What an export repeats without making a point: its set phrases, and its own names.

Both are found in the input's own repetition.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from centrosum.arrays import Flags
from centrosum.text.tokens import STOP_WORDS, words
from centrosum.themes.units import Units

_RUN = 4
_FEWEST_RECORDS, _FEWEST_NAMING = 10, 15
_DIGITS = re.compile(r"\d+")
_INNER_WORD = re.compile(r"(?<=[\w,] )[^\W\d_]+")
_MOST_NAMES = 4

Run = tuple[str, ...]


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
    if len(longer := [some for some in unlike if len(some) > 1]) < least:
        return np.zeros(len(units), bool)
    runs = [_runs(text) for text in units.texts]
    users = Counter(run for some in longer for run in {r for row in some for r in runs[row]})
    common = {run for run, count in users.items() if count >= least}
    repeated = np.array([_covered(some, common) >= weights.set_phrase_cover for some in runs])
    # A clear opinion stays one however often it is repeated.
    found = repeated & (units.meanings.clarity < weights.set_phrase_clarity)
    # Where most of the text is repeated, repetition tells nothing.
    return found if found[rows].mean() <= 0.5 else np.zeros(len(units), bool)


def _runs(text: str) -> list[Run]:
    said = words(_DIGITS.sub("0", text))
    return [tuple(said[start : start + _RUN]) for start in range(max(len(said) - _RUN, 0) + 1)]


def _covered(runs: Sequence[Run], common: set[Run]) -> float:
    places = {at + step for at, run in enumerate(runs) if run in common for step in range(_RUN)}
    return len(places) / (len(runs) + _RUN - 1)


def find_own_names(units: Units) -> list[str]:
    """The brands and places that run through a group: words that many capitalize mid-sentence."""
    least = max(_FEWEST_NAMING, units.weights.own_name_share * units.record_count)
    if len(units) < least or units.reader.points is None:
        return []
    mixed = (text for text in units.texts if not (text.isupper() or text.istitle()))
    spellings = Counter(word for text in mixed for word in {*_INNER_WORD.findall(text)})
    capitalized = Counter[str]()
    for word, count in spellings.items():
        capitalized[word.lower()] += count * (
            word[0].isupper() and not (word.isupper() and word[1:])
        )
    headings = {*units.reader.headings[0], *STOP_WORDS}
    names = (
        n
        for n, count in capitalized.items()
        if count >= max(least, spellings[n]) and n not in headings
    )
    return sorted(names, key=lambda name: (-capitalized[name], name))[:_MOST_NAMES]
