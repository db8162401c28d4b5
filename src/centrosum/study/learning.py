"""Corrections move each theme's rules, and show which records would teach most."""

from collections.abc import Mapping, Set
from dataclasses import replace

import numpy as np

from centrosum.arrays import best_first
from centrosum.study.edits import Answer
from centrosum.themes import rules
from centrosum.themes.codebook import Codebook, Rule
from centrosum.themes.coding import Coding, theme_scores
from centrosum.themes.units import Units


def learn(units: Units, codebook: Codebook, answers: Mapping[int, Answer]) -> Codebook:
    """`answers` are by record."""
    held, records = units.occurrences
    asked = np.isin(records, list(answers))
    held, records = held[asked], records[asked]
    if not len(held) or not codebook.themes:
        return codebook
    known, scores = (
        rules.features(units, units.theme_vectors)[held],
        theme_scores(units, codebook, held),
    )
    themes = []
    for at, theme in enumerate(codebook.themes):
        best = [
            np.flatnonzero(records == r)[scores[records == r, at].argmax()]
            for r in np.unique(records)
        ]
        wanted = np.array([theme.id in answers[r].themes for r in records[best]])
        gaps = np.where(
            wanted, (1 - scores[best, at]).clip(0, 3), (-1 - scores[best, at]).clip(-3, 0)
        )
        change = rules.ridge_regression(known[best], gaps, 0.5)
        moved = (Rule.of(rule.weights + change, rule.space, theme.examples) for rule in theme.rules)
        themes.append(replace(theme, rules=tuple(moved)))
    return replace(codebook, themes=tuple(themes))


def offered(coding: Coding, answered: Set[int], count: int) -> list[int]:
    held, records = coding.units.occurrences
    doubt = -np.abs(theme_scores(coding.units, coding.codebook, held)).min(axis=1, initial=9)
    ranked = dict.fromkeys(records[best_first(doubt)].tolist())
    return [record for record in ranked if record not in answered][:count]
