"""The one assignment: every sentence belongs to a theme, or to none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Flags, Integers, Vectors, best_first, unit
from centrosum.text.sentences import sentence_key
from centrosum.text.tokens import content_stems
from centrosum.themes.cluster import PLAIN_LEANING, Cluster, closeness
from centrosum.themes.space import Placed, Space
from centrosum.themes.theme import NO_THEME, NON_ANSWER, Theme
from centrosum.themes.traits import VERDICT

_QUOTED = 4.0
_EXAMPLES_THAT_CLAIM = 4
_SEEDS, _ROUNDS = 8, 2
_BARRED = -1


@dataclass(frozen=True)
class Assignment:
    """One entry a sentence."""

    themes: Integers
    """An index into the themes, NO_THEME or NON_ANSWER."""
    fits: Vectors
    """How well it stands for its theme."""

    @property
    def is_quoted(self) -> Flags:
        """Whether it is its theme's statement."""
        return self.fits > _QUOTED / 2


class _Located(NamedTuple):
    """Themes in a group's space, one row each but for `examples` and their `owners`."""

    stated: Placed
    examples: Placed
    owners: Integers
    centres: Vectors
    vectors: Vectors
    """The centres, in the encoder's own space."""
    leanings: Vectors
    is_verdict: Flags
    is_plain: Flags
    """It has no examples, as a query has none."""


def assign(
    space: Space, clusters: Sequence[Cluster], themes: Sequence[Theme], sided: bool = True
) -> Assignment:
    """A sentence joins the nearest theme, unless a cluster that no theme speaks for is nearer.

    So a theme's count hardly depends on which others were chosen.
    """
    found = np.where(space.is_filler, NON_ANSWER, NO_THEME)
    if not themes:
        return Assignment(found, np.zeros(len(space), np.float32))
    located = _locate(space, themes, sided)
    makes_a_point = ~space.is_filler & ~(space.is_verdict & sided)
    alike = closeness(space, located.centres, located.leanings)
    alike[:, located.is_verdict] = _BARRED
    rival = _adopt(space, [c for c in clusters if not c.is_verdict], located, alike)
    alike[space.cosines(space.all.vectors, located.vectors) < space.weights.stray] = _BARRED
    if len(plain := np.flatnonzero(located.is_plain & ~located.is_verdict)):
        least = space.weights.plain_membership if sided else space.weights.query_membership
        scores = _to_plain(space, located, plain, makes_a_point, least)
        alike[:, plain] = scores - least + space.weights.membership
    nearest = alike.argmax(axis=1)
    rival[located.is_plain[nearest]] = _BARRED
    joins = makes_a_point & (alike.max(axis=1) >= np.maximum(space.weights.membership, rival))
    found[joins] = nearest[joins]

    for side in (1, -1):
        if len(verdicts := np.flatnonzero(located.is_verdict & (side * located.leanings > 0))):
            rows = space.is_verdict & (side * space.all.traits.leaning > PLAIN_LEANING)
            found[rows] = verdicts[(space.all.places[rows] @ located.centres[verdicts].T).argmax(1)]

    rows_by_key = {sentence_key(text): row for row, text in enumerate(space.all.texts)}
    bonus = np.zeros(len(space), np.float32)
    named = zip(located.examples.texts, located.owners.tolist(), strict=True)
    quoted = [(theme.text, index, _QUOTED) for index, theme in enumerate(themes)]
    for text, index, gain in (*((text, owner, 0) for text, owner in named), *quoted):
        if (row := rows_by_key.get(sentence_key(text))) is not None:
            found[row], bonus[row] = index, gain
    middles = (located.stated.own + located.centres) / 2
    return Assignment(found, bonus + (space.all.own * middles[found.clip(0)]).sum(axis=1))


def _locate(space: Space, themes: Sequence[Theme], sided: bool) -> _Located:
    stated = space.place([theme.text for theme in themes])
    examples = space.place([text for theme in themes for text in theme.examples])
    owners = np.repeat(np.arange(len(themes)), [len(theme.examples) for theme in themes])
    centres, leanings = stated.own.copy(), stated.traits.leaning
    verdicts, vectors = stated.traits.kind[:, VERDICT].copy(), stated.vectors.copy()
    for index in np.unique(owners):
        mine = examples.take(np.flatnonzero(owners == index))
        pull = space.weights.statement_pull * centres[index]
        # A lone text's place is half its neighbours', whose point it need not make.
        middle = mine.own[0] if len(mine.texts) == 1 else unit(mine.places.sum(axis=0))
        centres[index] = unit(middle + pull)
        vectors[index] = unit(vectors[index] + mine.vectors.sum(axis=0))
        leanings[index] = mine.traits.leaning.mean()
        verdicts[index] = mine.traits.kind[:, VERDICT].mean()
    is_verdict = (verdicts > space.weights.verdict) & sided
    is_plain = np.array([not theme.examples for theme in themes])
    return _Located(
        stated, examples, owners, centres, vectors, leanings * sided, is_verdict, is_plain
    )


def _adopt(space: Space, clusters: list[Cluster], themes: _Located, alike: Vectors) -> Vectors:
    """Raise `alike` where a theme speaks for a whole cluster. The other clusters are rivals."""
    rival = np.full(len(space), _BARRED, np.float32)
    if not clusters:
        return rival
    centroids = np.stack([cluster.centroid for cluster in clusters])
    sides = np.array([cluster.leaning for cluster in clusters], np.float32)
    claims = (
        space.likeness(centroids, sides, themes.centres, themes.leanings) - space.weights.adoption
    )
    # Examples claim their cluster too, so that themes can be merged by joining their examples.
    homes = themes.examples.places @ centroids.T
    at_home = homes.max(axis=1) >= space.weights.membership
    votes = np.zeros(claims.shape)
    np.add.at(votes, (homes.argmax(axis=1)[at_home], themes.owners[at_home]), 1)
    claims = np.where(votes >= _EXAMPLES_THAT_CLAIM, claims.clip(0), claims)
    claims[:, themes.is_verdict] = _BARRED
    for column, claim in zip(closeness(space, centroids, sides).T, claims, strict=True):
        if claim.max() < 0:
            np.maximum(rival, column, out=rival)
        else:
            mine = alike[:, claim.argmax()]
            np.maximum(mine, column, out=mine, where=mine > _BARRED)
    return rival


def _to_plain(
    space: Space, themes: _Located, plain: Integers, usable: Flags, least: float
) -> Vectors:
    """Themes without examples find their own, among the sentences nearest to their words."""
    weights, found, stated = space.weights, space.all, themes.stated.take(plain)
    cosines = space.cosines(found.vectors, stated.vectors)
    direct = (cosines - cosines.mean() * len(space) / (len(space) + weights.centring_prior)) / 2
    direct += found.own @ stated.own.T / 2
    against = np.outer(found.traits.leaning, themes.leanings[plain]) < -weights.plain_other_side
    scores = np.where(against | ~usable[:, None], _BARRED, direct)
    for most in (_SEEDS, *[len(space)] * _ROUNDS):
        centres = stated.own.copy()
        for index, column in enumerate(scores.T):
            rows = np.flatnonzero((scores.argmax(1) == index) & (column >= least))
            rows = rows[best_first(column[rows])[:most]]
            centres[index] = unit(unit(found.places[rows].sum(axis=0)) + stated.own[index] / 2)
        mixed = (1 - weights.plain_drift) * direct + weights.plain_drift * found.places @ centres.T
        scores = np.where(scores > _BARRED, mixed, _BARRED)
    # Left alone, the nearest sentences draw in their neighbours, however far off they all are.
    nearest = scores.argmax(axis=1)
    for index, text in enumerate(stated.texts):
        rows = np.flatnonzero(nearest == index)
        plainly = (cosines[:, index] >= weights.plainly_about) | mentions(found.texts, text)
        kept = int(weights.plain_spread * plainly[rows].sum())
        scores[rows[best_first(scores[rows, index])[kept:]]] = _BARRED
    return np.asarray(scores, np.float32)


def mentions(texts: Sequence[str], query: str) -> Flags:
    """Whether each text holds every content word of the query."""
    stems = set(content_stems(query))
    # A stem may end in a letter that the word does not, as "battery" does for "batteries".
    hint = max(stems, key=lambda stem: (len(stem), stem), default="\0\0")[:-1]
    return np.array([hint in text.lower() and stems <= set(content_stems(text)) for text in texts])
