"""A coding in which the records that a person answered for have exactly those themes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from centrosum.arrays import Floats, Integers
from centrosum.themes.coding import NONE, Coding, theme_scores


def with_answers(coding: Coding, wanted: Mapping[int, Sequence[int]]) -> Coding:
    """`wanted` holds indices of themes, by record.

    A sentence that several people wrote has one entry for each unit, so a record that is to
    differ from the others gets entries of its own.
    """
    if not wanted:
        return coding
    units, (occurrences, entries) = coding.units, coding.links
    records, uses = units.sentences.records[occurrences], np.bincount(entries)
    themes, fits, is_kept = coding.themes.copy(), coding.fits.copy(), np.ones(len(entries), bool)
    asked = np.flatnonzero(np.isin(records, list(wanted)))
    scores = theme_scores(units, coding.codebook, entries[asked])
    loose = np.append(np.where(coding.themes == NONE, coding.subjects, NONE), NONE)
    added: list[tuple[int, int, int]] = []  # An occurrence, a unit or NONE, and a theme.
    for record, own in wanted.items():
        part = slice(*np.searchsorted(records[asked], [record, record + 1]))
        links = asked[part]
        if not len(links):  # A query left it no unit.
            first = int(np.searchsorted(units.sentences.records, record))
            added += [(first, NONE, theme) for theme in own]
            continue
        held = _assigned(coding.themes[entries[links]], scores[part], own)
        for link, (theme, *more) in zip(links.tolist(), held, strict=True):
            entry = entries[link]
            if theme >= 0 and loose[entry] != NONE:
                more.append(NONE)  # An answer names themes, so it stays on its own subject too.
            if theme != themes[entry] and uses[entry] == 1:
                themes[entry], fits[entry] = theme, 0
            elif theme != themes[entry]:
                is_kept[link] = False
                more.append(theme)
            added += [(occurrences[link], entry, each) for each in more]
    themes[np.bincount(entries[is_kept], minlength=len(themes)) == 0] = NONE
    places, copied, given = np.array(added, np.int64).reshape(-1, 3).T
    subjects = np.where(themes == coding.themes, coding.subjects, coding.subjects_of(themes))
    on = np.where(given < 0, loose[copied], coding.subjects_of(given))
    links_to = np.concatenate([occurrences[is_kept], places])
    order = np.argsort(links_to, kind="stable")
    linked = np.concatenate([entries[is_kept], len(themes) + np.arange(len(given))])
    return replace(
        coding,
        owners=np.concatenate([coding.owners, units.sentences.rows[places]]),
        themes=np.concatenate([themes, given]),
        subjects=np.concatenate([subjects, on]),
        fits=np.pad(fits, (0, len(given))),
        own_links=(links_to[order], linked[order]),
        copied=copied,
    )


def _assigned(coded: Integers, scores: Floats, wanted: Sequence[int]) -> list[list[int]]:
    """For each of a record's units, its themes, or else the one code that says it has none."""
    held = [[code] if code in wanted else [] for code in coded.tolist()]
    for theme in (each for each in wanted if each not in coded):
        best = min(range(len(held)), key=lambda at: (len(held[at]), -scores[at, theme]))
        held[best].append(theme)
    return [own or [min(code, NONE)] for own, code in zip(held, coded.tolist(), strict=True)]
