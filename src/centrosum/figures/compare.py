"""Which differences between values chance does not explain."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Floats
from centrosum.figures import significance, telling
from centrosum.figures.significance import FALSE_ALARMS, effective_size, ratio
from centrosum.figures.telling import Contrast, Difference
from centrosum.summary import Comparison, Measure, SummarySentence, SummarySubject

MOST_IN_PAIRS = 5


class Sums(NamedTuple):
    """Each array has a row for each value, and a last one for the records that have any.

    A row of `bases` has the sums of the weights and of their squares. One of `ratings` goes on with
    the weighted sums of the ratings and of their squares. `counted` has a column of weights for
    each theme, and then for each subject.
    """

    bases: Floats
    counted: Floats
    ratings: Mapping[Measure, Floats]


def with_changes(
    compared: Comparison,
    themes: Sequence[SummarySentence],
    subjects: Sequence[SummarySubject],
    sums: Sums,
) -> Comparison:
    """The tests of themes, subjects and ratings are corrected together."""
    contrasts = list(_contrasts(compared))
    if not contrasts:
        return compared
    tested = list(_share_tests(contrasts, sums))
    for index, rated in enumerate(sums.ratings.values(), len(themes) + len(subjects)):
        tested += _rating_tests(index, contrasts, rated)
    corrected = significance.holm(np.array([each.chance for each in tested]))
    marked: dict[int, list[Difference]] = {}
    for each, chance in sorted(zip(tested, corrected, strict=True), key=lambda p: p[0].chance):
        if chance < FALSE_ALARMS:
            marked.setdefault(each.measured, []).append(each._replace(chance=float(chance)))
    kept = [
        _worth_telling(marked.get(at, []), compared) for at in range(max(marked, default=0) + 1)
    ]
    of_subjects = kept[len(themes) : len(themes) + len(subjects)]
    of_ratings = zip(sums.ratings, kept[len(themes) + len(subjects) :], strict=False)
    return replace(
        compared,
        changes=telling.changes(compared, themes, kept[: len(themes)]),
        subject_changes=telling.changes(compared, subjects, of_subjects),
        rating_changes=telling.rating_changes(compared, dict(of_ratings)),
    )


def _contrasts(compared: Comparison) -> Iterator[Contrast]:
    places = range(len(compared.values))
    if compared.periods:
        for at in places[1:]:
            yield Contrast(at, at - 1)
            # Short periods are each too small to show a slow or a modest shift.
            if len(places) > 2:
                yield Contrast(at, None, pooled=True)
        return
    if compared.overlapping or len(places) > 2:
        yield from (Contrast(at, None) for at in places)
    if not compared.overlapping and len(places) <= MOST_IN_PAIRS:
        yield from (Contrast(*pair) for pair in combinations(places, 2))


def _sides(contrasts: Sequence[Contrast], sums: Floats) -> Floats:
    """The sums of both sides of each contrast."""
    earlier, sides = np.cumsum(sums, axis=0), []
    for value, against, pooled in contrasts:
        if pooled:
            sides.append((sums[-1] - earlier[value - 1], earlier[value - 1]))
        else:
            sides.append(
                (sums[value], sums[-1] - sums[value] if against is None else sums[against])
            )
    found = np.array(sides)
    # What subtraction leaves of an empty side.
    return np.where(abs(found) > 1e-12 * abs(sums[-1]), found, 0)


def _share_tests(contrasts: Sequence[Contrast], sums: Sums) -> Iterator[Difference]:
    bases, counted = _sides(contrasts, sums.bases), _sides(contrasts, sums.counted)
    sizes = effective_size(bases[..., 0], bases[..., 1])
    usable = np.flatnonzero((sizes > 0).all(axis=1))
    held = np.flatnonzero(sums.counted[-1])
    indices, places = np.repeat(held, len(usable)), np.tile(usable, len(held))
    shares = ratio(counted[places, :, indices], bases[places, :, 0]).clip(0, 1)
    chances = significance.share_chances(shares, sizes[places])
    for index, at, (share, baseline), chance in zip(
        indices.tolist(), places.tolist(), shares.tolist(), chances, strict=True
    ):
        yield Difference(index, contrasts[at], share, baseline, chance)


def _rating_tests(index: int, contrasts: Sequence[Contrast], sums: Floats) -> Iterator[Difference]:
    weight, squares, total, squared = np.moveaxis(_sides(contrasts, sums), -1, 0)
    sizes, means = effective_size(weight, squares), ratio(total, weight)
    usable = np.flatnonzero((sizes >= significance.FEWEST_RATINGS).all(axis=1))
    parts = (each[usable] for each in (means, ratio(squared, weight), sizes))
    for at, chance in zip(usable.tolist(), significance.mean_chances(*parts), strict=True):
        yield Difference(index, contrasts[at], float(means[at, 0]), float(means[at, 1]), chance)


def _worth_telling(marked: Sequence[Difference], compared: Comparison) -> list[Difference]:
    """Of one theme's, clearest first. One shift shows at every boundary near it."""
    if not compared.periods:
        return [each.higher_first for each in marked]
    steps = [each for each in marked if not each.contrast.pooled]
    pooled = [each for each in marked if each.contrast.pooled]
    kept = steps or pooled[:1]
    # An earlier change, even a larger one, must not hide a turn that lasts until now.
    last = max(kept, key=lambda each: each.contrast.value, default=None)
    turns = (
        each
        for each in pooled
        if last and each.contrast.value > last.contrast.value and each.is_higher != last.is_higher
    )
    return [*kept, *list(turns)[:1]]
