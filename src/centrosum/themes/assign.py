"""The one assignment: every sentence belongs to a theme, or to none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from centrosum.arrays import Flags, Integers, Vectors, unit
from centrosum.text.sentences import sentence_key
from centrosum.text.tokens import content_stems
from centrosum.themes.cluster import Cluster, closeness
from centrosum.themes.space import Space
from centrosum.themes.theme import NO_THEME, NON_ANSWER, Theme
from centrosum.themes.traits import VERDICT

_PLAIN_LEANING = 0.2
_QUOTED = 4.0
_EXAMPLES_THAT_CLAIM = 4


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


def assign(
    space: Space, clusters: Sequence[Cluster], themes: Sequence[Theme], sided: bool = True
) -> Assignment:
    """A sentence joins the nearest theme, unless a cluster that no theme speaks for is nearer.

    So a theme's count hardly depends on which others were chosen.
    """
    found = np.where(space.is_filler, NON_ANSWER, NO_THEME)
    if not themes:
        return Assignment(found, np.zeros(len(space), np.float32))
    weights, stated = space.weights, space.place([theme.text for theme in themes])
    centres, leanings, verdicts = (
        stated.own.copy(),
        stated.traits.leaning,
        stated.traits.kind[:, VERDICT].copy(),
    )
    plain = np.array([not theme.examples for theme in themes])
    examples = space.place([text for theme in themes for text in theme.examples])
    owners = np.repeat(np.arange(len(themes)), [len(theme.examples) for theme in themes])
    for index in np.flatnonzero(~plain):
        mine = examples.take(np.flatnonzero(owners == index))
        centres[index] = unit(unit(mine.places.sum(0)) + weights.statement_pull * centres[index])
        leanings[index] = mine.traits.leaning.mean()
        verdicts[index] = mine.traits.kind[:, VERDICT].mean()
    leanings, is_verdict = leanings * np.float32(sided), (verdicts > weights.verdict) & sided

    alike = closeness(space, centres, leanings)
    alike[:, is_verdict] = -1
    rival = np.full(len(space), -1, np.float32)
    if points := [cluster for cluster in clusters if not cluster.is_verdict]:
        centroids = np.stack([cluster.centroid for cluster in points])
        sides = np.array([cluster.leaning for cluster in points], np.float32)
        claims = space.likeness(centroids, sides, centres, leanings)
        claims[:, is_verdict] = -1
        claims -= np.where(plain, weights.plain_adoption, weights.adoption)
        # Examples claim their cluster too, so that themes can be merged by joining their examples.
        homes = examples.places @ centroids.T
        at_home = homes.max(axis=1) >= weights.membership
        votes = np.zeros(claims.shape)
        np.add.at(votes, (homes.argmax(axis=1)[at_home], owners[at_home]), 1)
        claims = np.where((votes >= _EXAMPLES_THAT_CLAIM) & ~is_verdict, claims.clip(0), claims)
        for column, claim in zip(closeness(space, centroids, sides).T, claims, strict=True):
            best = int(claim.argmax())
            if claim[best] < 0:
                rival = np.maximum(rival, column)
            else:
                alike[:, best] = np.where(
                    alike[:, best] > -1, np.maximum(alike[:, best], column), -1
                )
    nearest, best = alike.argmax(axis=1), alike.max(axis=1)
    least = np.where(plain, weights.plain_membership, weights.membership)[nearest]
    joins = (best >= np.maximum(least, rival)) & ~space.is_filler & ~(space.is_verdict & sided)
    found[joins] = nearest[joins]

    for side in (1, -1):
        if len(mine_too := np.flatnonzero(is_verdict & (side * leanings > 0))):
            rows = space.is_verdict & (side * space.all.traits.leaning > _PLAIN_LEANING)
            found[rows] = mine_too[(space.all.places[rows] @ centres[mine_too].T).argmax(axis=1)]

    keys = {sentence_key(text): row for row, text in enumerate(space.all.texts)}
    quoted = np.zeros(len(space), bool)
    for texts, indices in ((examples.texts, owners), (stated.texts, np.arange(len(themes)))):
        for text, index in zip(texts, indices, strict=True):
            if (row := keys.get(sentence_key(text))) is not None:
                found[row], quoted[row] = index, texts is stated.texts
    fits = (space.all.own * (stated.own + centres)[found.clip(0)]).sum(axis=1) / 2
    return Assignment(found, fits + np.float32(_QUOTED) * quoted)


def mentions(texts: Sequence[str], query: str) -> Flags:
    """Whether each text holds every content word of the query."""
    stems = set(content_stems(query))
    # A stem may end in a letter that the word does not, as "battery" does for "batteries".
    hint = max(stems, key=lambda stem: (len(stem), stem), default="\0\0")[:-1]
    return np.array([hint in text.lower() and stems <= set(content_stems(text)) for text in texts])
