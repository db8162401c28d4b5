"""The records whose answer would teach most: doubtful, like many others, and unlike each other."""

from collections.abc import Set

import numpy as np

from centrosum.arrays import Vectors, best_first, unit
from centrosum.study.learning import chances
from centrosum.themes.coding import Coding, theme_scores

_WEIGHED = 1500
"""Only so many of the most doubtful units are compared with each other."""
_ONE_BY_ONE = 200


def offered(coding: Coding, answered: Set[int], count: int) -> list[int]:
    units, (rows, records) = coding.units, coding.units.occurrences
    if not coding.codebook.themes:
        return []
    likely = chances(theme_scores(units, coding.codebook))
    second, first = np.sort(np.column_stack([likely, 1 - likely.sum(axis=1)]))[:, -2:].T
    doubts = (1 - first + second) ** 2 * ~units.is_non_answer
    is_open = ~np.isin(records, list(answered))
    seen, ranked = rows[~is_open], best_first(doubts[rows[is_open]])
    rows, records = rows[is_open][ranked], records[is_open][ranked]
    firsts = np.sort(np.unique(rows, return_index=True)[1])[:_WEIGHED]
    middle = units.theme_vectors.sum(axis=0) / max(len(units), 1)
    vectors, known = (unit(units.theme_vectors[some] - middle) for some in (rows[firsts], seen))
    alike, doubts = _alike(vectors, vectors), doubts[rows[firsts]].astype(np.float32)
    news, holders = 1 - _alike(vectors, known).max(axis=1, initial=0), records[firsts]
    found: list[int] = []
    while len(found) < min(count, _ONE_BY_ONE):
        gains = doubts * news * np.sqrt(alike @ (doubts * news)) * ~np.isin(holders, found)
        if gains.max(initial=0) <= 0:
            break
        found.append(int(holders[gains.argmax()]))
        news = np.minimum(news, 1 - alike[holders == found[-1]].max(axis=0))
    return list(dict.fromkeys([*found, *records.tolist()]))[:count]


def _alike(left: Vectors, right: Vectors) -> Vectors:
    cosines = (left @ right.T).clip(0, 1)
    return np.asarray(cosines * cosines * cosines)
