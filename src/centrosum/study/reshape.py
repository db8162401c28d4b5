"""The edits for which the model has something to decide: split, add and move."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from centrosum.arrays import Flags, Vectors, unit
from centrosum.errors import InputError
from centrosum.model.folder import Decoder
from centrosum.study.edits import Add, Split
from centrosum.themes import rules
from centrosum.themes.build import examples
from centrosum.themes.cluster import gathered
from centrosum.themes.codebook import Codebook, Rule, Subject, Theme
from centrosum.themes.coding import NONE, Coding, code, with_rules
from centrosum.themes.statements import state

_ROUNDS = 10


def split(
    coding: Coding, theme: Theme, new_id: int, answered: Mapping[int, int], decoder: Decoder | None
) -> Split:
    """The half that is nearer to its statement keeps it. `answered` maps records to rows."""
    units, index = coding.units, coding.codebook.themes.index(theme)
    members = np.sort(coding.members(index))
    is_new = _halves(units.theme_vectors[members])
    if is_new.all() or not is_new.any():
        raise InputError(f"theme {theme.id} has too few different texts to split")
    stated = units.place([theme.text]).theme_vectors[0]
    middles = unit([units.theme_vectors[members[half]].sum(axis=0) for half in (~is_new, is_new)])
    if (middles @ stated).argmax():
        is_new, middles = ~is_new, middles[::-1]
    groups = [members[~is_new], members[is_new]]
    clusters = [gathered(units, rows) for rows in groups]
    drafts = state(units, clusters[1:], decoder)[0]
    said = next((each for each in drafts if each.text != theme.text), drafts[0])
    halves = [theme, Theme(new_id, said.text, kind=said.kind, subject=theme.subject)]
    fitted = rules.fitted(units, units.theme_vectors, groups, units.weights.theme_strays)
    for at, (cluster, weights) in enumerate(zip(clusters, fitted, strict=True)):
        texts = examples(units, cluster)
        rule = Rule.of(weights, units.reader.key, texts)
        halves[at] = replace(halves[at], examples=texts, rules=(rule,))
    moved = [
        answered[record]
        for record, own, entry in zip(*coding.pairs, coding.grounds[1], strict=True)
        if own == index and record in answered and (row := coding.unit_of(entry)) != NONE
        if (middles @ units.theme_vectors[row]).argmax()
    ]
    rows = (tuple(groups[0].tolist()), tuple(groups[1].tolist()))
    return Split(halves[0], halves[1], tuple(moved), rows)


def _halves(vectors: Vectors) -> Flags:
    """Two means, started from the two sides of the direction in which they differ most."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), bool)
    centred = vectors - vectors.mean(axis=0)
    side: Flags = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0
    for _ in range(_ROUNDS):
        side = vectors @ (unit(vectors[side].sum(axis=0)) - unit(vectors[~side].sum(axis=0))) > 0
    return side


def add(coding: Coding, text: str, new_id: int) -> Add:
    """It goes under the subject that holds most of what it takes, if one does."""
    units, subjects = coding.units, coding.codebook.subjects
    theme = with_rules(units, [Theme(new_id, text)])[0]
    taken = code(units, Codebook((theme,))).members(0)
    votes = np.bincount(coding.subjects[taken] + 1, minlength=1)
    if (home := votes.argmax()) and 2 * votes[home] > len(taken):
        theme = replace(theme, subject=subjects[home - 1].id)
    return Add(theme)


def subject_named(codebook: Codebook, name: object) -> Subject:
    """By its id or its label. Any other label makes a new one."""
    wanted = " ".join(str(name).split())
    for subject in codebook.subjects:
        if wanted == str(subject.id) or wanted.casefold() == subject.label.casefold():
            return subject
    if not isinstance(name, str) or not wanted:
        raise InputError(f"no subject has the id {name!r}; give an id, or a label for a new one")
    ids = [subject.id for subject in codebook.subjects if isinstance(subject.id, int)]
    return Subject(1 + max(ids, default=0), wanted)
