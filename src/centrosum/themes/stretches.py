"""Where in its record the words behind each code stand."""

from functools import cache

import numpy as np

from centrosum.arrays import Integers, distinct
from centrosum.themes.coding import Coding
from centrosum.themes.units import located


def stretches(coding: Coding) -> Integers:
    """For each of the coding's `pairs`, a span of its document."""
    units, sentences, (occurrences, entries) = coding.units, coding.units.sentences, coding.grounds
    spans = sentences.spans[occurrences]
    # A sentence whose code was only estimated stands whole.
    parts = np.flatnonzero(np.pad(~units.is_whole, (0, len(coding.owners) - len(units)))[entries])
    rows = distinct(entries[parts])
    which = np.searchsorted(rows, entries[parts])
    within = np.array([coding.stretch(row) for row in rows.tolist()], np.int64).reshape(-1, 2)[
        which
    ]
    shown = [sentences.texts[owner] for owner in coding.owners[rows].tolist()]
    is_changed = np.diff(spans[parts])[:, 0] != np.array([*map(len, shown)], np.int64)[which]
    locate = cache(located)
    for at in np.flatnonzero(is_changed).tolist():
        source = sentences.sources[sentences.documents[occurrences[parts[at]]]]
        written = source.text[slice(*spans[parts[at]])]
        within[at] = locate(shown[which[at]], tuple(within[at].tolist()), written)
    spans[parts] = spans[parts, :1] + within
    return spans
