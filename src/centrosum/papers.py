"""The papers' selectors, which choose in place of `themes.choose`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from centrosum.arrays import Integers, best_first, unit
from centrosum.decoder import search
from centrosum.models import Models
from centrosum.options import Method
from centrosum.selection import CLUSTERERS, COMPOSERS, load_clusterer, load_composer, load_selector
from centrosum.selection.problem import Budget, Problem
from centrosum.text.sentences import sentence_key
from centrosum.themes.cluster import gathered
from centrosum.themes.space import Space
from centrosum.themes.statement import examples
from centrosum.themes.theme import NO_THEME, Theme

_FALLBACKS_TRIED = 50


def select(
    space: Space, models: Models, method: Method, budget: Budget, open_ended: bool, seed: int
) -> tuple[list[Theme], Integers | None]:
    """The themes and, from a selector that makes clusters, the theme of each sentence."""
    order = np.argsort(space.sentences.first)
    problem = _problem(space, order, models, method, budget, seed)
    name = method.selector or ""
    if name in CLUSTERERS:
        labels = np.empty(len(order), np.int64)
        labels[order] = load_clusterer(name)(problem)
        if open_ended and method.bandwidth is not None:
            budget = Budget(sentences=int(labels.max()) + 1)
        return _by_cluster(space, models, method.plain, labels, budget)
    if name in COMPOSERS:
        if composed := load_composer(name)(problem.with_duplicates(), budget):
            return [Theme(text, (text,), "composed") for text in composed], None
        name = "consensus"
    texts = [problem.texts[row] for row in load_selector(name)(problem)]
    return [Theme(text, (text,), "extracted") for text in texts], None


def _problem(
    space: Space, order: Integers, models: Models, method: Method, budget: Budget, seed: int
) -> Problem:
    sentences, encoder = space.sentences, models.encoder
    texts, vectors = [sentences.texts[row] for row in order], space.all.vectors[order]
    counts, first = sentences.counts[order], sentences.first[order]
    problem = Problem(
        texts,
        vectors,
        np.array([len(text.split()) for text in texts]),
        counts,
        sentences.documents[first],
        sentences.positions[first],
        unit(counts @ vectors),
        budget,
        clusters=method.clusters,
        bandwidth=method.bandwidth,
        seed=seed,
        english="words" in models.traits.weights,
        unrelated=models.traits.unrelated,
    )
    if method.document_vector == "text":
        whole = encoder.encode([" ".join(problem.with_duplicates())])[0]
        problem = replace(problem, document_vector=whole)
    if method.summary_vector == "text":
        problem = replace(problem, embed=encoder.encode, additive=encoder.additive(texts))
    return problem


def _by_cluster(
    space: Space, models: Models, plain: bool, labels: Integers, budget: Budget
) -> tuple[list[Theme], Integers]:
    """The first paper's way: one sentence for each cluster, the largest clusters first."""
    counts, found = space.sentences.counts, space.all
    largest = best_first(np.bincount(labels, counts))[: budget.sentences or budget.words]
    clusters = [gathered(space, np.flatnonzero(labels == label)) for label in largest]
    centroids = unit([counts[c.members] @ found.vectors[c.members] for c in clusters])
    written: Sequence[Sequence[str]]
    if plain and (writer := models.writer):
        texts = search.beam(writer.runtime, writer.vocabulary, centroids, models.beam or 1, True)
        written = [[text] for text in texts]
    else:
        written = [
            [s.text for s in some if s.kind == "decoded"] for some in models.write(space, clusters)
        ]
    chosen: dict[str, Theme] = {}
    assigned, used = np.full(len(labels), NO_THEME), 0
    for cluster, centroid, decoded in zip(clusters, centroids, written, strict=True):
        nearest = cluster.members[best_first(found.vectors[cluster.members] @ centroid)]
        options = [Theme(text, kind="decoded") for text in decoded]
        options += [Theme(found.texts[row], kind="extracted") for row in nearest[:_FALLBACKS_TRIED]]
        for option in options[: 1 if plain else None]:
            length, key = len(option.text.split()), sentence_key(option.text)
            if length and key not in chosen and budget.allows(used + length, len(chosen) + 1):
                assigned[cluster.members], used = len(chosen), used + length
                chosen[key] = replace(option, examples=examples(space, cluster))
                break
    return list(chosen.values()), assigned
