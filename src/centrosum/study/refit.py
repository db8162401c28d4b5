"""A study that another model made: its units are read again, and its rules fitted to its codes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from centrosum.arrays import Integers
from centrosum.model.reader import Reading
from centrosum.study.edits import Add, Edit, Split
from centrosum.study.kept import Kept
from centrosum.themes import rules
from centrosum.themes.codebook import Codebook, Rule, Theme
from centrosum.themes.coding import with_rules
from centrosum.themes.units import Units


def read_again(units: Units) -> Units:
    """They stay cut as they were. One that this model would not cut so is read by itself."""
    old, reader = units.reading, units.reader
    new = reader.read(units.sentences.texts)
    places = {key: row for row, key in enumerate(_places(new))}
    rows = np.array([places.get(key, -1) for key in _places(old)], np.int64)
    lone = np.flatnonzero(rows < 0)
    found, alone = (
        new.take(rows),
        reader.read([units.texts[row] for row in lone.tolist()], whole=True),
    )
    found.states[lone], found.pieces[lone] = alone.states, alone.pieces
    if found.vectors is not None:
        found.vectors[lone] = alone.vectors
    return replace(
        units, reading=replace(found, owners=old.owners, spans=old.spans, names=old.names)
    )


def _places(reading: Reading) -> list[tuple[int, ...]]:
    return [*map(tuple, np.column_stack([reading.owners, reading.spans]).tolist())]


def refitted(units: Units, codebook: Codebook, kept: Kept) -> Codebook:
    members = [np.flatnonzero(kept.themes == at) for at in range(len(codebook.themes))]
    subjects = list(codebook.subjects)
    held = {at: np.flatnonzero(kept.subjects == at) for at, s in enumerate(subjects) if s.rules}
    held = {at: rows for at, rows in held.items() if len(rows)}
    found = rules.fitted(
        units, units.subject_vectors, [*held.values()], units.weights.subject_strays
    )
    for at, weights in zip(held, found, strict=True):
        subjects[at] = replace(subjects[at], rules=(Rule.of(weights, units.reader.key),))
    return Codebook(tuple(_themes(units, codebook.themes, members)), tuple(subjects))


def refitted_edit(units: Units, edit: Edit) -> Edit:
    if isinstance(edit, Split):
        kept, new = _themes(units, [edit.kept, edit.new], [*map(np.array, edit.members)])
        return replace(edit, kept=kept, new=new)
    return Add(with_rules(units, [edit.theme])[0]) if isinstance(edit, Add) else edit


def _themes(units: Units, themes: Sequence[Theme], members: Sequence[Integers]) -> list[Theme]:
    """One that had no rule, or has no unit, is known by its words."""
    held = {at: rows for at, rows in enumerate(members) if themes[at].rules and len(rows)}
    fitted = rules.fitted(units, units.theme_vectors, [*held.values()], units.weights.theme_strays)
    found = list(themes)
    for (at, rows), weights in zip(held.items(), fitted, strict=True):
        if units.is_verdict[rows].mean() > 0.5:
            weights = rules.for_verdicts(units.theme_vectors.shape[1], units.leanings[rows].mean())
        rule = Rule.of(weights, units.reader.key, themes[at].examples)
        found[at] = replace(themes[at], rules=(rule,))
    return found
