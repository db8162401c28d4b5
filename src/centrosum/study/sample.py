"""The audit's random sample: drawing it, and what it says of each theme."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from numbers import Integral

import numpy as np

from centrosum.arrays import Floats, Integers
from centrosum.errors import InputError
from centrosum.figures.audit import audit, bands
from centrosum.study.edits import Answer, Check, Edit, RowCodes
from centrosum.summary import SummarySentence
from centrosum.themes.coding import Coding, theme_scores


def draw(rows: Sequence[int], answered: Set[int], count: int, seed: int) -> list[int]:
    """A seed fixes one order of all rows, so a second draw goes on where the first has ended."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number from 0 up, not {seed!r}")
    order = np.random.default_rng(seed).permutation(rows).tolist()
    return [row for row in order if row not in answered][:count]


def check(given: RowCodes, drawn: Set[int], chosen: Set[int]) -> Check:
    """A row that was chosen joins the sample only if it was drawn as well."""
    sampled = tuple(row for row, _ in given if row in drawn or row not in chosen)
    return Check(given, sampled, sum(row not in drawn for row in sampled))


def audited(
    themes: list[SummarySentence], automatic: Coding, answers: Mapping[int, Answer], weights: Floats
) -> list[SummarySentence]:
    """In the codebook's order. `answers` are by record, and play no part in `automatic`."""
    if not any(answer.is_sampled for answer in answers.values()):
        return themes
    found = []
    for theme, banded in zip(themes, theme_bands(automatic, len(weights)), strict=True):
        is_member, is_sampled, is_chosen = np.zeros((3, len(weights)), bool)
        for record, answer in answers.items():
            if theme.id not in answer.unasked:
                (is_sampled if answer.is_sampled else is_chosen)[record] = True
                is_member[record] = theme.id in answer.themes
        if is_sampled.any():
            theme = replace(theme, audit=audit(banded, weights, is_member, is_sampled, is_chosen))
        found.append(theme)
    return found


def theme_bands(coding: Coding, record_count: int) -> list[Integers]:
    """For each theme, each record's band."""
    units, records = coding.units.occurrences
    scores = theme_scores(coding.units, coding.codebook)[units]
    found = []
    for at, own in enumerate(scores.T):
        best, is_coded = np.full(record_count, -np.inf), np.zeros(record_count, bool)
        np.maximum.at(best, records, np.ascontiguousarray(own))
        is_coded[coding.pairs[0][coding.pairs[1] == at]] = True
        found.append(bands(is_coded, best))
    return found


def notes(log: Sequence[Edit], answers: Mapping[int, Answer]) -> Iterator[str]:
    checks = [edit for edit in log if isinstance(edit, Check)]
    checked = {row for edit in checks for row, _ in edit.codes}
    if chosen := sum(not answers[row].is_sampled for row in checked):
        yield f"the audit leaves out {chosen:,} checked rows that were offered or corrected first"
    if undrawn := sum(edit.undrawn for edit in checks):
        yield f"the audit holds only if {undrawn:,} rows that `draw` did not give were random"
