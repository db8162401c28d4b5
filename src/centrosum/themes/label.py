"""Noun phrases that name subjects and themes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first, unit
from centrosum.text.tokens import STOP_WORDS, UNSPACED, content_stems, words
from centrosum.themes.units import Units

_READ = 120
_OWN_NAMES, _HEADINGS = 4, 40
_LONGEST = 3
_USE_GAIN, _HEADING_GAIN, _STATED_GAIN = 0.07, 0.12, 0.06
_UNSPACED = re.compile(f"[{UNSPACED}]")


def subject_labels(units: Units, groups: Sequence[Integers]) -> list[str]:
    """No two are the same, since a codebook knows a subject by its name."""
    found: list[str] = []
    for names in _ranked(units, groups, [""] * len(groups), 0):
        free = (name for name in names if all(_key(name) != _key(other) for other in found))
        found.append(next(free, f"{names[0]} {len(found) + 1}"))
    return found


def theme_labels(
    units: Units, groups: Sequence[Integers], statements: Sequence[str], sides: Sequence[str]
) -> list[str]:
    """Themes on one side get different labels, where they have any to choose from."""
    found: list[str] = []
    for names, side in zip(_ranked(units, groups, statements, 1), sides, strict=True):
        taken = {_key(name) for name, other in zip(found, sides, strict=False) if other == side}
        found.append(next((name for name in names[:3] if _key(name) not in taken), names[0]))
    return found


def _key(name: str) -> frozenset[str]:
    return frozenset(content_stems(name) or [name])


def _ranked(
    units: Units, groups: Sequence[Integers], statements: Sequence[str], pointed: float
) -> list[list[str]]:
    """For each group, the phrases that lie nearest to its subject and that its members use."""
    samples = [
        rows[np.linspace(0, len(rows) - 1, min(len(rows), _READ)).astype(int)] for rows in groups
    ]
    if units.reader.points is None:
        everywhere = Counter(word for text in units.texts for word in {*_long_words(text)})
        own = [_telling_words(units, rows, everywhere) for rows in samples]
    else:
        own = [_marked_names(units, rows) for rows in samples]
    said = units.place(list(dict.fromkeys(name for names in own for name in names)))
    vectors = dict(zip(said.texts, said.meanings.subjects, strict=True))
    headings, heading_vectors = units.reader.headings
    found = []
    for rows, names, statement in zip(samples, own, statements, strict=True):
        middle: Vectors = unit(
            (units.meanings.subjects[rows] + pointed * units.meanings.points[rows]).sum(axis=0)
        )
        scores = {name: float(vectors[name] @ middle) for name in names}
        if headings and len(rows):
            cosines = heading_vectors @ middle
            scores |= {
                headings[at]: cosines[at] + _HEADING_GAIN for at in best_first(cosines)[:_HEADINGS]
            }
        users = Counter(
            root for row in rows.tolist() for root in {*content_stems(units.texts[row])}
        )
        merits = {}
        for name, score in scores.items():
            key = _key(name)
            share = sum(users[root] for root in key) / max(len(key) * len(rows), 1)
            merits[name] = (
                score + _USE_GAIN * np.log(share + 0.02) + _STATED_GAIN * (key <= _key(statement))
            )
        fallback = " ".join(words(statement)[:_LONGEST]) or statement[:20] or "other"
        found.append(sorted(merits, key=lambda name: (-merits[name], name)) or [fallback])
    return found


def _marked_names(units: Units, rows: Integers) -> list[str]:
    """The commonest of the phrases that the point encoder marks as naming a subject."""
    marked = (units.name(row).lower() for row in rows.tolist())
    names = [name for name in marked if len(name) > 1 and 0 < len(words(name)) <= _LONGEST]
    spellings = Counter(name for name in names if words(name)[0] not in STOP_WORDS)
    uses = Counter(_key(name) for name in spellings.elements())
    usual = {_key(name): name for name in sorted(spellings, key=lambda n: (spellings[n], n))}
    return [
        usual[key] for key in sorted(uses, key=lambda key: (-uses[key], usual[key]))[:_OWN_NAMES]
    ]


def _telling_words(units: Units, rows: Integers, everywhere: Counter[str]) -> list[str]:
    """Those that these units use far more than the rest do, for a language without marks."""
    uses = Counter(word for row in rows.tolist() for word in {*_long_words(units.texts[row])})
    return sorted(
        uses, key=lambda word: (-(uses[word] ** 2) / max(everywhere[word], uses[word]), word)
    )[:_OWN_NAMES]


def _long_words(text: str) -> Iterator[str]:
    """In most languages with spaces, the shortest words are articles and the like."""
    said = words(text)
    for word, following in zip(said, [*said[1:], ""], strict=False):
        if _UNSPACED.match(word):
            yield from [word + following] * bool(_UNSPACED.match(following))
        elif len(word) > 3 and word not in STOP_WORDS and not word.isdigit():
            yield word
