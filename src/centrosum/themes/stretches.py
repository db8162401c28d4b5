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
    # An entry that is no unit, such as an estimate, stands for its whole sentence.
    is_part = np.concatenate(
        [~units.is_whole, (coding.copied >= 0) & ~units.is_whole[coding.copied]]
    )
    parts = np.flatnonzero(np.pad(is_part, (0, len(coding.owners) - len(is_part)))[entries])
    rows = distinct(entries[parts])
    which = np.searchsorted(rows, entries[parts])
    found = [coding.stretch(coding.unit_of(row)) for row in rows.tolist()]
    within = np.array(found, np.int64).reshape(-1, 2)[which]
    shown = [sentences.texts[owner] for owner in coding.owners[rows].tolist()]
    is_changed = np.diff(spans[parts])[:, 0] != np.array([*map(len, shown)], np.int64)[which]
    locate = cache(located)
    for at in np.flatnonzero(is_changed).tolist():
        source = sentences.sources[sentences.documents[occurrences[parts[at]]]]
        written = source.text[slice(*spans[parts[at]])]
        within[at] = locate(shown[which[at]], tuple(within[at].tolist()), written)
    spans[parts] = spans[parts, :1] + within
    return spans
