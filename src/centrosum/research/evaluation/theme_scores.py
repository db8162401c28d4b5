"""Themes, as sets of documents, against labels or against each other."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from centrosum.summary import Summary

Themes = Sequence[Set[int]]

_SCORED_THEMES, _SCORED_SUBJECTS = 20, 10
_MAJOR_LABELS, _MAJOR_SHARE = 10, 0.03


class ThemeScore(NamedTuple):
    f1: float
    purity: float
    themes: float
    themes_f1: float
    """Without the subjects."""


def major_labels(labels: Sequence[Set[str]]) -> dict[str, set[int]]:
    """The ten largest that hold at least 3% of the documents, each with its documents."""
    sizes = Counter(name for names in labels for name in names)
    largest = sorted(sizes, key=lambda name: (-sizes[name], name))[:_MAJOR_LABELS]
    return {
        name: {row for row, names in enumerate(labels) if name in names}
        for name in largest
        if sizes[name] >= _MAJOR_SHARE * len(labels)
    }


def overlap(one: Set[int], other: Set[int]) -> float:
    """Their F1."""
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def matched_f1(wanted: Themes, found: Themes) -> float:
    """The mean F1 of `wanted` under the best one-to-one matching, with 0 for one left over."""
    if not wanted or not found:
        return 0.0
    scores = np.array([[overlap(one, other) for other in found] for one in wanted])
    return float(scores[linear_sum_assignment(scores, maximize=True)].sum() / len(wanted))


def score_themes(labels: Sequence[Set[str]], themes: Themes, subjects: Themes = ()) -> ThemeScore:
    """Labels may match a theme or a subject, since people label at either level.

    Purity is the share of (document, theme) pairs that carry their theme's commonest label.
    """
    themes, major = themes[:_SCORED_THEMES], list(major_labels(labels).values())
    tallies = (Counter(name for row in theme for name in labels[row]) for theme in themes)
    right = sum(max(tally.values(), default=0) for tally in tallies)
    f1 = matched_f1(major, [*themes, *subjects[:_SCORED_SUBJECTS]])
    return ThemeScore(
        f1, right / max(sum(map(len, themes)), 1), len(themes), matched_f1(major, themes)
    )


def coded_sets(summary: Summary) -> tuple[Themes, Themes]:
    """Its themes and subjects, read from the coded rows, which are what an analyst counts."""
    frame = summary.coded_frame()
    found = []
    for column, listed in (("theme_ids", summary.sentences), ("subject_ids", summary.subjects)):
        coded = [ids.split(";") for ids in frame[column]]
        found.append(
            [{row for row, ids in enumerate(coded) if str(each.id) in ids} for each in listed]
        )
    return found[0], found[1]
