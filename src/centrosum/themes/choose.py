"""Which clusters become themes."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from centrosum.arrays import Integers, best_first
from centrosum.text.sentences import sentence_key
from centrosum.text.tokens import content_stems
from centrosum.themes.chances import has_a_point
from centrosum.themes.cluster import Cluster
from centrosum.themes.measures import of_cluster
from centrosum.themes.space import Space
from centrosum.themes.statement import Statement, quote_merits
from centrosum.themes.theme import Theme
from centrosum.themes.traits import STORY

MOST_THEMES = 20
_FEWEST_THEMES = 3
MANY_RECORDS = 60
_SOME_RECORDS = 20
_COMPARED = 8
_IN_ONE_STRATUM = 5
_STRATUM_WEIGHT = 0.5

Write = Callable[[Sequence[Cluster]], list[list[Statement]]]
"""For each cluster, the statements that may stand for it, best first."""


def ranked(
    space: Space, clusters: Sequence[Cluster], strata: Integers | None = None
) -> tuple[list[Cluster], int]:
    """The clusters by how many records make their point, and how many of them are major.

    `strata` gives each record a number, such as its quarter's. A cluster that is small overall
    may still be large in one of them.
    """
    sentences, weights = space.sentences, space.weights
    everyone = np.unique(sentences.records)
    shares, sizes = [], []
    for cluster in clusters:
        records = sentences.records_with(cluster.members)
        share = len(records) / len(everyone)
        if strata is not None:
            found = np.bincount(strata[records], minlength=strata.max() + 1)
            within = found / np.bincount(strata[everyone], minlength=len(found)).clip(1)
            share = max(share, _STRATUM_WEIGHT * (within * (found >= _IN_ONE_STRATUM)).max())
        stories = space.all.traits.kind[cluster.members, STORY].mean()
        shares.append(share * (1 - weights.story_cost * stories))
        sizes.append(len(records))
    least = 2 + (len(everyone) >= _SOME_RECORDS)
    major = (np.array(sizes) >= least) & (np.array(shares) >= weights.least_share)
    for index in np.flatnonzero(major).tolist():
        major[index] = _makes_a_point(space, clusters[index])
    order = best_first(np.array(shares) + major)
    return [clusters[index] for index in order if sizes[index] > 1], int(major.sum())


def _makes_a_point(space: Space, cluster: Cluster) -> bool:
    """Leftovers gather too, for being unlike all the rest, so the encoder's own cosines count."""
    vectors, weights = space.all.vectors[cluster.core(0.5, _COMPARED)], space.weights
    cosines = space.cosines(vectors, vectors)[np.triu_indices(len(vectors), 1)]
    if len(cosines) and not cluster.is_verdict and cosines.mean() < weights.least_cosine:
        return False
    return has_a_point(of_cluster(space, cluster)) >= weights.least_point


def choose(
    space: Space,
    clusters: Sequence[Cluster],
    write: Write,
    count: int | None,
    strata: Integers | None,
) -> list[Theme]:
    """Exactly `count` themes, or else the major ones. No point is made twice."""
    if count is not None and count >= len(space):
        return [Theme(text, (text,), "extracted") for text in space.all.texts]
    waiting, major = ranked(space, clusters, strata)
    waiting = waiting if count else waiting[:major]
    chosen: dict[Statement, list[Cluster]] = {}
    while waiting and (room := (count or MOST_THEMES) - len(chosen)):
        batch, waiting = waiting[:room], waiting[room:]
        for cluster, written in zip(batch, write(batch), strict=True):
            statement = written[0]
            earlier = next((other for other in chosen if repeats(space, statement, other)), None)
            if earlier is None:
                chosen[statement] = []
            else:
                chosen[earlier].append(cluster)
    themes = [statement.as_theme(space, merged) for statement, merged in chosen.items()]
    if count is not None:
        return top_up(space, themes, count)
    return top_up(space, themes, fewest_themes(space), only_new=True)


def fewest_themes(space: Space) -> int:
    """A few sentences have few themes or none, and still get a summary."""
    return min(_FEWEST_THEMES, math.ceil(np.count_nonzero(~space.is_filler) / 3))


def repeats(space: Space, one: Statement, other: Statement) -> bool:
    if sentence_key(one.text) == sentence_key(other.text):
        return True
    if one.cluster.leaning * other.cluster.leaning < -space.weights.other_side / 2:
        return False
    said, said_before = set(content_stems(one.text)), set(content_stems(other.text))
    return bool((said and said == said_before) or one.own @ other.own >= space.weights.same_point)


def top_up(
    space: Space, themes: Sequence[Theme], count: int, only_new: bool = False
) -> list[Theme]:
    """Add the quotes that read best and are least like what is already said."""
    themes, found = list(themes), space.all
    if len(themes) >= count:
        return themes
    # A written statement keeps one member, or nothing would stand behind it.
    taken = {sentence_key(theme.text) for theme in themes}
    taken |= {sentence_key(t.examples[0]) for t in themes if t.examples and t.kind != "extracted"}
    spoken = {text for theme in themes for text in theme.examples}
    merits = quote_merits(space, np.arange(len(space))) - 2 * space.is_filler
    merits += found.vectors @ found.vectors.mean(axis=0) / 2
    scores = np.where([sentence_key(text) in taken for text in found.texts], -np.inf, merits)
    said = space.place([theme.text for theme in themes]).own
    alike = np.maximum(
        (found.own @ said.T).max(axis=1, initial=0), [t in spoken for t in found.texts]
    )
    while len(themes) < count and np.isfinite(scores).any():
        row = int((scores - alike).argmax())
        if only_new and (alike[row] >= space.weights.membership or space.is_filler[row]):
            break
        themes.append(Theme(found.texts[row], (found.texts[row],), "extracted"))
        scores[row], alike = -np.inf, np.maximum(alike, found.own @ found.own[row])
    return themes
