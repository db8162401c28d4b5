"""Coding units by a codebook. Every count that a user sees is read from here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from centrosum.arrays import Floats, Integers, Vectors, best_first, distinct, matches
from centrosum.text.sentences import sentence_key
from centrosum.themes import rules
from centrosum.themes.codebook import Codebook, Rule, Theme, mark
from centrosum.themes.units import Placed, Units

NONE, NON_ANSWER, NOTHING = -1, -2, -3
QUOTED = 10.0
"""Added to the fit of a unit that is its theme's statement."""

Pairs = tuple[Integers, Integers]
"""Records, and the index of a theme or subject that each is in."""


@dataclass(frozen=True)
class Coding:
    """An entry for each unit, and after those, any that were guessed for unread sentences."""

    units: Units
    codebook: Codebook
    owners: Integers
    """Rows of the sentences."""
    themes: Integers
    """An index into the codebook's themes, or NONE, NON_ANSWER or NOTHING."""
    subjects: Integers
    fits: Vectors
    """How well it stands for its theme."""
    own_links: tuple[Integers, Integers] | None = None
    """Where a person has coded some of a sentence's writers apart from the others."""
    copied: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    """The unit that each of their entries, which come after the units, is a copy of."""

    @cached_property
    def links(self) -> tuple[Integers, Integers]:
        """Pairs of a sentence's occurrence and an entry, in the order of the input."""
        return self.own_links or matches(self.units.sentences.rows, self.owners)

    @cached_property
    def first(self) -> Integers:
        """Each entry's first occurrence."""
        found = self.units.sentences.first[self.owners]
        if self.own_links:
            entries, places = np.unique(self.own_links[1], return_index=True)
            found[entries] = self.own_links[0][places]
        return found

    def unit_of(self, entry: int) -> int:
        """NONE for an entry that stands for a whole sentence."""
        past = entry - len(self.units)
        return int(entry if past < 0 else self.copied[past] if past < len(self.copied) else NONE)

    def subjects_of(self, themes: Integers) -> Integers:
        return _above(self.codebook)[np.where(themes < 0, -1, themes)]

    def _best(self, codes: Integers) -> tuple[Integers, Integers]:
        """The best of `links` for each record and code; by record, and the best code first."""
        occurrences, entries = (each[codes[self.links[1]] >= 0] for each in self.links)
        records = self.units.sentences.records[occurrences]
        order = np.lexsort((codes[entries], -self.fits[entries], records))
        keys = (records * (codes.max(initial=0) + 1) + codes[entries])[order]
        order = order[np.sort(np.unique(keys, return_index=True)[1])]
        return occurrences[order], entries[order]

    @cached_property
    def grounds(self) -> tuple[Integers, Integers]:
        """For each of `pairs`, the sentence's occurrence and the entry that are behind it."""
        return self._best(self.themes)

    @cached_property
    def pairs(self) -> Pairs:
        """Each record and theme once; by record, best theme first."""
        return self.units.sentences.records[self.grounds[0]], self.themes[self.grounds[1]]

    @cached_property
    def subject_pairs(self) -> Pairs:
        occurrences, entries = self._best(self.subjects)
        return self.units.sentences.records[occurrences], self.subjects[entries]

    @cached_property
    def documents(self) -> Integers:
        """How many records each theme has."""
        return np.bincount(self.pairs[1], minlength=len(self.codebook.themes))

    @cached_property
    def subject_documents(self) -> Integers:
        return np.bincount(self.subject_pairs[1], minlength=len(self.codebook.subjects))

    @cached_property
    def non_answers(self) -> tuple[int, int]:
        """Records that say nothing else, and how many of those answer "Nothing"."""
        records, themes = self.units.sentences.records[self.links[0]], self.themes[self.links[1]]
        silent = np.setdiff1d(distinct(records[themes < NONE]), records[themes >= NONE])
        return len(silent), int(np.isin(silent, records[themes == NOTHING]).sum())

    def support(self, theme: int) -> int:
        """How many sentences it has."""
        if self.own_links:
            return len(distinct(self.own_links[0][self.themes[self.own_links[1]] == theme]))
        return int(self.units.sentences.counts[distinct(self.owners[self.themes == theme])].sum())

    def stretch(self, row: int) -> tuple[int, int]:
        """A unit's span in its sentence, with the units beside it that have the same theme."""
        first = last = row
        while first and self._go_together(first - 1, row):
            first -= 1
        while last + 1 < len(self.units) and self._go_together(last + 1, row):
            last += 1
        spans = self.units.reading.spans
        return int(spans[first, 0]), int(spans[last, 1])

    def _go_together(self, one: int, other: int) -> bool:
        return bool(
            self.owners[one] == self.owners[other] and self.themes[one] == self.themes[other]
        )

    def members(self, theme: int) -> Integers:
        """Its units, best first."""
        rows = np.flatnonzero(self.themes[: len(self.units)] == theme)
        return rows[best_first(self.fits[rows])]


def code(units: Units, codebook: Codebook, placed: Integers | None = None) -> Coding:
    """A unit goes to the theme whose rule it passes best. No other unit has a say in that.

    `placed` overrules that for the units to which it gives a theme's index.
    """
    themes, subjects = codebook.themes, codebook.subjects
    said = units.place([text for theme in themes for text in _unruled(units, theme)])
    ruled = [_theme_weights(units, theme, said) for theme in themes]
    found, fits = _passed(units, units.theme_vectors, ruled, [theme.text for theme in themes])
    found = np.where(units.is_non_answer, np.where(units.is_nothing, NOTHING, NON_ANSWER), found)
    _claim(units, themes, found, fits)
    if placed is not None:
        found = np.where(placed >= 0, placed, found)

    labels = [subject.label for subject in subjects]
    ruled = [_valid(units, each.rules, ()) or [_named(units, each.label)] for each in subjects]
    loose = _passed(units, units.subject_vectors, ruled, labels)[0]
    on = np.where(found == NONE, loose, _above(codebook)[np.where(found < 0, -1, found)])
    return Coding(units, codebook, units.owners, found, on, fits)


def _above(codebook: Codebook) -> Integers:
    """Each theme's subject, and then NONE."""
    numbers: dict[object, int] = {subject.id: at for at, subject in enumerate(codebook.subjects)}
    return np.array([*(numbers.get(theme.subject, NONE) for theme in codebook.themes), NONE])


def with_rules(units: Units, themes: Sequence[Theme]) -> list[Theme]:
    """Each with rules that speak for all of its texts, so that new wording changes no code."""
    said = units.place([text for theme in themes for text in _unruled(units, theme)])
    found = []
    for theme in themes:
        weights = _theme_weights(units, theme, said)
        own = (Rule.of(each, units.reader.key, theme.examples) for each in weights)
        found.append(replace(theme, rules=tuple(own)))
    return found


def theme_scores(units: Units, codebook: Codebook, rows: Integers | None = None) -> Floats:
    """How well each unit, or each of `rows`, passes each theme's best rule."""
    if not (themes := with_rules(units, codebook.themes)):
        return np.zeros((len(units if rows is None else rows), 0))
    weights = np.array([rule.weights for theme in themes for rule in theme.rules])
    scores = (
        rules.scored(units, units.theme_vectors, weights)
        if rows is None
        else rules.features(units, units.theme_vectors, rows) @ weights.T
    )
    starts = np.cumsum([0, *(len(theme.rules) for theme in themes[:-1])])
    return np.maximum.reduceat(scores, starts, axis=1)


def _holding(units: Placed, some: Sequence[Rule], examples: Sequence[str]) -> list[Rule]:
    marks, size = {*map(mark, examples)}, units.theme_vectors.shape[1] + rules.EXTRAS
    return [
        r
        for r in some
        if r.space == units.reader.key and marks.issuperset(r.sources) and len(r.weights) == size
    ]


def _valid(units: Placed, some: Sequence[Rule], examples: Sequence[str]) -> list[Vectors]:
    return [rule.weights for rule in _holding(units, some, examples)]


def _unruled(units: Placed, theme: Theme) -> list[str]:
    """The texts of a theme that no rule speaks for."""
    if not (holding := _holding(units, theme.rules, theme.examples)):
        return list(dict.fromkeys([theme.text, *theme.examples]))
    covered = frozenset[str]().union(*(rule.sources for rule in holding))
    return [text for text in theme.examples if mark(text) not in covered]


def _theme_weights(units: Units, theme: Theme, said: Placed) -> list[Vectors]:
    found = _valid(units, theme.rules, theme.examples)
    if texts := _unruled(units, theme):
        rows, weights = np.array([said.texts.index(text) for text in texts]), units.weights
        least = weights.example_membership if theme.examples else weights.plain_membership
        # As precise as a stored rule, so that storing it changes nothing.
        plain = rules.from_words(said, rows, said.theme_vectors, least)
        found.append(plain.astype(np.float16).astype(np.float32))
    return found


def _named(units: Units, label: str) -> Vectors:
    said = units.place([label])
    return rules.from_words(
        said, np.zeros(1, np.int64), said.subject_vectors, units.weights.example_membership
    )


def _passed(
    units: Units, vectors: Vectors, ruled: Sequence[Sequence[Vectors]], names: Sequence[str]
) -> tuple[Integers, Vectors]:
    if not ruled:
        return np.full(len(units), NONE), np.zeros(len(units), np.float32)
    # Ties must not go by the order of the codebook's rows.
    order = sorted(range(len(names)), key=names.__getitem__)
    owners = np.array([at for at in order for _ in ruled[at]])
    scores = rules.scored(units, vectors, np.array([w for at in order for w in ruled[at]]))
    best = scores.max(axis=1)
    return np.where(best > 0, owners[scores.argmax(axis=1)], NONE), best.clip(0, QUOTED / 2).astype(
        np.float32
    )


def _claim(units: Units, themes: Sequence[Theme], found: Integers, fits: Vectors) -> None:
    """A theme's examples and its statement are its own, as units or as whole sentences."""
    order = sorted(range(len(themes)), key=lambda at: themes[at].text)
    claims = {sentence_key(text): (at, 0.0) for at in order for text in themes[at].examples}
    claims |= {sentence_key(themes[at].text): (at, QUOTED) for at in order}
    for row, (whole, own) in enumerate(units.keys):
        if whole in claims or own in claims:
            held = (claims[key] for key in (whole, own) if key in claims)
            found[row], gain = max(held, key=lambda claim: claim[1])
            fits[row] += gain
