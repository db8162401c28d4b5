"""From the chosen statements and their clusters to a codebook."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first, distinct, unit
from centrosum.summary import ThemeId
from centrosum.themes import rules
from centrosum.themes.choose import subjects_of
from centrosum.themes.cluster import Cluster, centroid
from centrosum.themes.codebook import OVERALL, Codebook, Rule, Subject, Theme
from centrosum.themes.coding import Coding
from centrosum.themes.label import subject_labels
from centrosum.themes.statements import Statement
from centrosum.themes.units import Units

EXAMPLES = 8
_EXAMPLES_FROM = 200


def build_codebook(
    units: Units, statements: Sequence[Statement], subjects: Sequence[Cluster] | None
) -> Codebook:
    """Without `subjects`, as for a document, the themes stand under none."""
    clusters = [each.cluster for each in statements]
    themes = [
        Theme(
            number,
            each.text,
            examples(units, each.cluster) if each.cluster else (each.text,),
            each.kind,
        )
        for number, each in enumerate(statements, 1)
    ]
    points = {at: each for at, each in enumerate(clusters) if each and not each.is_verdict}
    for at, found in _theme_rules(units, clusters).items():
        own = tuple(Rule.of(weights, units.reader.key, themes[at].examples) for weights in found)
        themes[at] = replace(themes[at], rules=own, label=None if at in points else OVERALL)
    if subjects is None:
        return Codebook(tuple(themes))
    above = _gathered_subjects(units, points, subjects)
    groups = [members for members, _ in above]
    found = rules.fitted(units, units.subject_vectors, groups, units.weights.subject_strays)
    headings = []
    for number, (label, weights, (_, under)) in enumerate(
        zip(subject_labels(units, groups), found, above, strict=True), 1
    ):
        headings.append(Subject(number, label, (Rule.of(weights, units.reader.key),)))
        for at in under:
            themes[at] = replace(themes[at], subject=number)
    return Codebook(tuple(themes), tuple(headings))


def _theme_rules(units: Units, clusters: Sequence[Cluster | None]) -> dict[int, list[Vectors]]:
    """A theme of verdicts takes all on its side, and needs fitting only for its other members."""
    found: dict[int, list[Vectors]] = {}
    groups = {}
    for at, cluster in enumerate(clusters):
        if cluster is not None:
            rows, found[at] = cluster.members, []
            if cluster.is_verdict:
                leaning = units.leanings[rows].mean()
                found[at].append(rules.for_verdicts(units.theme_vectors.shape[1], leaning))
                rows = rows[~units.is_verdict[rows]]
            if len(rows):
                groups[at] = rows
    vectors, strays = units.theme_vectors, units.weights.theme_strays
    for at, weights in zip(
        groups, rules.fitted(units, vectors, [*groups.values()], strays), strict=True
    ):
        found[at].append(weights)
    return found


def _gathered_subjects(
    units: Units, themes: dict[int, Cluster], subjects: Sequence[Cluster]
) -> list[tuple[Integers, list[int]]]:
    """Each subject's units and themes. A theme that is on no subject is one of its own."""
    under: dict[int, list[int]] = {}
    for at, home in zip(
        themes, subjects_of(units, [*themes.values()], subjects).tolist(), strict=True
    ):
        under.setdefault(home if home >= 0 else -1 - at, []).append(at)
    in_themes = np.concatenate([np.zeros(0, np.int64), *(each.members for each in themes.values())])
    found = []
    for home, own in under.items():
        loose = np.setdiff1d(subjects[home].members, in_themes) if home >= 0 else in_themes[:0]
        found.append((distinct(np.concatenate([loose, *(themes[at].members for at in own)])), own))
    return sorted(found, key=lambda pair: -len(pair[0]))


def examples(units: Units, cluster: Cluster, count: int = EXAMPLES) -> tuple[str, ...]:
    """Members whose mean comes nearest to the centroid, so that a few stand for all."""
    rows = cluster.members[:_EXAMPLES_FROM]
    # A word or two may mean something else in another sentence, which an example would then claim.
    telling = rows[
        units.is_whole[rows] | [units.texts[row].count(" ") > 1 for row in rows.tolist()]
    ]
    rows = telling if len(telling) else rows
    vectors, middle = (
        units.theme_vectors[rows],
        centroid(units.theme_vectors, cluster.members),
    )
    chosen: list[int] = []
    total = np.zeros_like(middle)
    for _ in range(min(count, len(rows))):
        cosines = unit(total + vectors) @ middle
        cosines[chosen] = -np.inf
        chosen.append(int(cosines.argmax()))
        total += vectors[chosen[-1]]
    return tuple(dict.fromkeys(units.texts[row] for row in rows[chosen]))


def numbered(coding: Coding, order: Integers, first: int = 1) -> Codebook:
    """The codebook with its themes in this order and its subjects by size, and ids to match."""
    themes, subjects = coding.codebook.themes, coding.codebook.subjects
    largest = [subjects[at] for at in best_first(coding.subject_documents)]
    ids: dict[ThemeId | None, int] = {each.id: number for number, each in enumerate(largest, 1)}
    return Codebook(
        tuple(
            replace(themes[at], id=n, subject=ids.get(themes[at].subject))
            for n, at in enumerate(order, first)
        ),
        tuple(replace(each, id=ids[each.id]) for each in largest),
    )
