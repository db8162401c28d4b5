"""Which clusters become themes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from centrosum.arrays import Floats, Integers, best_first, distinct
from centrosum.encoders.heads import POINT
from centrosum.text.sentences import sentence_key
from centrosum.text.tokens import content_stems
from centrosum.themes.cluster import Cluster, Clusters, gathered
from centrosum.themes.quotes import quote_merits
from centrosum.themes.statements import Statement
from centrosum.themes.units import Units

MOST_THEMES = 20
_FEWEST_THEMES = 3
_SOME_RECORDS = 20
_IN_ONE_STRATUM = 5
_STRATUM_WEIGHT = 0.5

State = Callable[[Sequence[Cluster]], list[list[Statement]]]
"""For each cluster, the statements that may stand for it, best first."""


def ranked(
    units: Units, clusters: Clusters, strata: Integers | None = None
) -> tuple[list[Cluster], int]:
    """The clusters of several records, the weightiest first, and how many of them are major.

    `strata` gives each record a number, such as its quarter's. A cluster that is small overall
    may still be large in one of them.
    """
    points, weights = clusters.points, units.weights
    records = [units.records_with(cluster.members) for cluster in points]
    sizes = np.array([len(some) for some in records])
    shares = _shares(units, records, strata)
    # A large subject is shown, by its largest cluster, even if it is made of small points.
    homes = subjects_of(units, points, clusters.subjects)
    for home in distinct(homes[homes >= 0]).tolist():
        largest = int(np.where(homes == home, shares, -1).argmax())
        whole = len(units.records_with(clusters.subjects[home].members)) / units.record_count
        shares[largest] += weights.subject_gain * whole
    major = (sizes >= 2 + (units.record_count >= _SOME_RECORDS)) & (shares >= weights.least_share)
    chances = units.meanings.kinds[:, POINT]
    major &= np.array([chances[each.members].mean() for each in points]) >= weights.least_pointed
    return [points[at] for at in best_first(shares + 2 * major) if sizes[at] > 1], int(major.sum())


def _shares(units: Units, records: Sequence[Integers], strata: Integers | None) -> Floats:
    shares = np.array([len(some) / units.record_count for some in records])
    if strata is not None:
        sizes = np.bincount(strata[distinct(units.occurrences[1])], minlength=strata.max() + 1)
        for index, some in enumerate(records):
            found = np.bincount(strata[some], minlength=len(sizes))
            within = (found >= _IN_ONE_STRATUM) * found / sizes.clip(1)
            shares[index] = max(shares[index], _STRATUM_WEIGHT * within.max())
    return shares


def subjects_of(units: Units, clusters: Sequence[Cluster], subjects: Sequence[Cluster]) -> Integers:
    """For each cluster, the subject that holds most of its members, or -1."""
    homes = np.zeros(len(units), np.int64)
    for index, subject in enumerate(subjects, 1):
        homes[subject.members] = index
    return np.array([np.bincount(homes[each.members]).argmax() - 1 for each in clusters], np.int64)


def choose(
    units: Units, clusters: Clusters, state: State, count: int | None, strata: Integers | None
) -> list[Statement]:
    """Exactly `count` statements, or else the major ones. No point is made twice."""
    if count is not None and count >= len(units.whole):
        return [Statement(text, "extracted") for text in units.whole.texts]
    waiting, major = ranked(units, clusters, strata)
    verdicts = [each for each in clusters.verdicts if len(units.records_with(each.members)) > 1]
    chosen: list[Statement] = []
    # As many as for a full summary, so that a short one gives its themes the same repeats.
    _fill(units, chosen, waiting[:major], state, max(count or 0, MOST_THEMES - len(verdicts)))
    if count is None:
        chosen += [some[0] for some in state(verdicts)]
        return top_up(units, chosen, fewest_themes(units), only_new=True)
    _fill(units, chosen, [*verdicts, *waiting[major:]], state, count)
    return top_up(units, chosen[:count], count)


def _fill(
    units: Units, chosen: list[Statement], waiting: list[Cluster], state: State, wanted: int
) -> None:
    while waiting and (room := wanted - len(chosen)) > 0:
        batch, waiting = waiting[:room], waiting[room:]
        for statement, *_ in state(batch):
            _add(units, chosen, statement)


def _add(units: Units, chosen: list[Statement], statement: Statement) -> None:
    """A statement that repeats an earlier one gives that one its cluster."""
    for index, earlier in enumerate(chosen):
        if earlier.cluster and statement.cluster and _repeats(units, statement, earlier):
            members = np.concatenate([earlier.cluster.members, statement.cluster.members])
            chosen[index] = replace(earlier, cluster=gathered(units, members))
            return
    chosen.append(statement)


def _repeats(units: Units, one: Statement, other: Statement) -> bool:
    assert one.cluster and other.cluster and one.vector is not None and other.vector is not None
    sides = [units.leanings[each.members].mean() for each in (one.cluster, other.cluster)]
    if sides[0] * sides[1] < -0.15:
        return False
    if sentence_key(one.text) == sentence_key(other.text):
        return True
    if one.cluster.is_verdict or other.cluster.is_verdict:
        return False
    said, said_before = set(content_stems(one.text)), set(content_stems(other.text))
    alike = units.cosines(one.vector, other.vector) >= units.weights.same_statement
    return bool((said and said == said_before) or alike)


def natural_length(units: Units, clusters: Clusters) -> int:
    """How many themes it has, for a selector that must be told."""
    return max(min(ranked(units, clusters)[1], MOST_THEMES), fewest_themes(units), 1)


def fewest_themes(units: Units) -> int:
    """A few sentences have few themes or none, and still get a summary."""
    return min(_FEWEST_THEMES, math.ceil(len(distinct(units.owners[~units.is_non_answer])) / 3))


def top_up(
    units: Units, chosen: Sequence[Statement], count: int, only_new: bool = False
) -> list[Statement]:
    """Add the sentences that read best and are least like what is already said."""
    chosen = list(chosen)
    if len(chosen) >= count:
        return chosen
    whole = units.whole
    rows, vectors = np.arange(len(whole)), whole.theme_vectors
    scores = quote_merits(whole, rows, rows) / 20 - 2 * whole.is_non_answer
    taken = {sentence_key(each.text) for each in chosen}
    # A decoded statement keeps one member, or nothing would stand behind it.
    kept = [
        units.owners[each.cluster.members[0]]
        for each in chosen
        if each.cluster and each.kind == "decoded"
    ]
    scores[
        np.isin(whole.owners, kept) | [sentence_key(text) in taken for text in whole.texts]
    ] = -np.inf
    spoken = [
        owner for each in chosen if each.cluster for owner in units.owners[each.cluster.members]
    ]
    said = units.place([each.text for each in chosen]).theme_vectors
    alike = np.maximum(
        whole.cosines(vectors, said).max(axis=1, initial=0), np.isin(whole.owners, spoken)
    )
    while len(chosen) < count and np.isfinite(scores).any():
        row = int((scores - alike).argmax())
        if only_new and (alike[row] >= units.weights.membership or whole.is_non_answer[row]):
            break
        chosen.append(Statement(whole.texts[row], "extracted"))
        scores[row], alike = -np.inf, np.maximum(alike, whole.cosines(vectors, vectors[row]))
    return chosen
