"""Which inputs stand behind each summary sentence, and in what order the sentences go."""

import numpy as np

from centrosum.arrays import Integers, best_first
from centrosum.pipeline.draft import Draft
from centrosum.pipeline.group import Group
from centrosum.selection.ordering import by_support
from centrosum.selection.problem import Problem
from centrosum.selection.stance import opposed
from centrosum.selection.survey import Survey
from centrosum.selection.themes import NEAR, NO_THEME
from centrosum.summary import MapPoint, SummarySentence
from centrosum.text.parsed import parse

_EVIDENCE = 5
_MAP_POINTS = 300


def arrange(survey: Survey, drafts: list[Draft]) -> tuple[list[Draft], Integers]:
    """The drafts in reading order, and the one that each input row supports, if any."""
    problem = survey.problem
    drafts = sorted(drafts, key=lambda draft: _place(problem, draft))
    vectors = np.stack([draft.vector for draft in drafts])
    stances = survey.stances_of(parse([draft.text for draft in drafts]), vectors)
    agreement = survey.agreement(vectors, stances)
    themes = np.where(agreement.max(axis=0) >= NEAR, agreement.argmax(axis=0), NO_THEME)
    if any(draft.members is not None for draft in drafts):
        themes[:] = NO_THEME
    for index, draft in enumerate(drafts):
        if draft.members is not None:
            themes[draft.members] = index
    for index, draft in enumerate(drafts):
        if draft.source is not None:
            themes[draft.source] = index
    if survey.prose:
        return drafts, themes
    supports = np.bincount(themes + 1, problem.counts, len(drafts) + 1)[1:]
    closeness = problem.closeness(vectors, vectors)
    order = by_support(supports, closeness, opposed(stances, stances, closeness))
    renumbered = np.append(np.argsort(order), NO_THEME)
    return [drafts[index] for index in order], renumbered[themes]


def _place(problem: Problem, draft: Draft) -> tuple[int, int]:
    """Where in its document it stands. Several documents on one story all open with the news."""
    row = int((problem.vectors @ draft.vector).argmax()) if draft.source is None else draft.source
    return int(problem.positions[row]), int(problem.documents[row])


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
