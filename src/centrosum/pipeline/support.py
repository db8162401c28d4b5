"""Which inputs stand behind each summary sentence."""

import numpy as np

from centrosum.arrays import Integers, best_first
from centrosum.pipeline.draft import Draft
from centrosum.pipeline.group import Group
from centrosum.selection.problem import Problem
from centrosum.summary import MapPoint, SummarySentence

NO_THEME = -1
_EVIDENCE = 5
_MAP_POINTS = 300
_NEAR = 0.45


def assign_themes(problem: Problem, drafts: list[Draft]) -> Integers:
    """The draft that each row supports: its cluster's, or else the nearest, if near enough."""
    themes = np.full(len(problem.texts), NO_THEME)
    nearest = np.full(len(problem.texts), _NEAR)
    for index, draft in enumerate(drafts):
        if draft.members is not None:
            themes[draft.members] = index
    for index, draft in enumerate(drafts):
        if draft.members is None:
            closeness = problem.vectors @ draft.vector
            nearer = closeness > nearest
            themes[nearer] = index
            nearest[nearer] = closeness[nearer]
    for index, draft in enumerate(drafts):
        if draft.source is not None:
            themes[draft.source] = index
    return themes


def with_evidence(group: Group, problem: Problem, draft: Draft, rows: Integers) -> SummarySentence:
    support = int(problem.counts[rows].sum())
    rows = rows if len(rows) else np.array([(problem.vectors @ draft.vector).argmax()])
    closeness = problem.vectors[rows] @ draft.vector + (rows == draft.source)
    evidence = tuple(group.evidence(row) for row in rows[best_first(closeness)[:_EVIDENCE]])
    return SummarySentence(draft.text, draft.kind, max(support, 1), evidence)


def map_points(problem: Problem, themes: Integers) -> tuple[MapPoint, ...]:
    """An even sample of the rows, on their first two principal components."""
    rows = np.unique(np.linspace(0, len(themes) - 1, _MAP_POINTS).round().astype(int))
    centred = problem.vectors[rows] - problem.vectors[rows].mean(axis=0)
    left, spread, _ = np.linalg.svd(centred, full_matrices=False)
    places = np.pad(left[:, :2] * spread[:2], ((0, 0), (0, 1)))
    return tuple(
        MapPoint(
            round(float(place[0]), 4),
            round(float(place[1]), 4),
            None if themes[row] == NO_THEME else int(themes[row]),
            problem.texts[row],
        )
        for row, place in zip(rows, places, strict=True)
    )
