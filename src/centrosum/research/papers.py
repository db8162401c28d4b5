"""The papers' selectors, which choose in place of `themes.choose`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first, unit
from centrosum.budget import Budget
from centrosum.decoder import search
from centrosum.model.folder import Decoder
from centrosum.options import Method
from centrosum.selection import CLUSTERERS, COMPOSERS, load_clusterer, load_composer, load_selector
from centrosum.selection.problem import Problem
from centrosum.text.sentences import sentence_key
from centrosum.themes.cluster import Cluster, gathered
from centrosum.themes.statements import Statement, decoder_vectors, state
from centrosum.themes.units import Units

_FALLBACKS_TRIED = 50


def select(
    units: Units,
    decoder: Decoder | None,
    method: Method,
    budget: Budget,
    open_ended: bool,
    seed: int,
) -> list[Statement]:
    """Those of a selector that makes clusters have them."""
    whole = units.whole
    order = np.argsort(whole.sentences.first[whole.owners])
    problem, name = _problem(whole, order, method, budget, seed), method.selector or ""
    if name in CLUSTERERS:
        labels = np.empty(len(order), np.int64)
        labels[order] = load_clusterer(name)(problem)
        if open_ended and method.bandwidth is not None:
            budget = Budget(sentences=int(labels.max()) + 1)
        found = _by_cluster(whole, decoder, method.plain, labels, budget)
        return [replace(each, cluster=_as_units(units, cluster)) for each, cluster in found]
    if name in COMPOSERS:
        if composed := load_composer(name)(problem.with_duplicates(), budget):
            return [Statement(text, "composed") for text in composed]
        name = "consensus"
    return [Statement(problem.texts[row], "extracted") for row in load_selector(name)(problem)]


def _as_units(units: Units, sentences: Cluster) -> Cluster:
    return gathered(
        units, np.flatnonzero(np.isin(units.owners, units.whole.owners[sentences.members]))
    )


def _problem(whole: Units, order: Integers, method: Method, budget: Budget, seed: int) -> Problem:
    sentences, reader = whole.sentences, whole.reader
    texts, vectors = [whole.texts[row] for row in order], whole.wordings[order]
    counts, first = sentences.counts[whole.owners[order]], sentences.first[whole.owners[order]]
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
        english=reader.points is not None,
        unrelated=0.0 if reader.has_point_vectors else reader.space.unrelated,
    )

    def embed(some: Sequence[str]) -> Vectors:
        return (
            whole.place(some).wordings if reader.has_point_vectors else reader.encoder.encode(some)
        )

    if method.document_vector == "text":
        problem = replace(problem, document_vector=embed([" ".join(problem.with_duplicates())])[0])
    if method.summary_vector == "text":
        problem = replace(problem, embed=embed, additive=reader.encoder.additive(texts))
    return problem


def _by_cluster(
    whole: Units, decoder: Decoder | None, plain: bool, labels: Integers, budget: Budget
) -> list[tuple[Statement, Cluster]]:
    """The first paper's way: one sentence for each cluster, the largest clusters first."""
    counts = whole.sentences.counts[whole.owners]
    largest = best_first(np.bincount(labels, counts))[: budget.sentences or budget.words]
    clusters = [gathered(whole, np.flatnonzero(labels == label)) for label in largest]
    written: Sequence[Sequence[str]]
    if plain and decoder:
        centroids = unit(
            [counts[c.members] @ decoder_vectors(whole, c.members, decoder) for c in clusters]
        )
        writer = decoder.writer
        written = [
            [text]
            for text in search.beam(
                writer.runtime, writer.vocabulary, centroids, decoder.beam or 1, True
            )
        ]
    else:
        written = [
            [s.text for s in some if s.kind == "decoded"]
            for some in state(whole, clusters, decoder)
        ]
    chosen: dict[str, tuple[Statement, Cluster]] = {}
    used = 0
    for cluster, decoded in zip(clusters, written, strict=True):
        vectors = whole.wordings[cluster.members]
        nearest = cluster.members[best_first(vectors @ unit(counts[cluster.members] @ vectors))]
        options = [Statement(text, "decoded") for text in decoded]
        options += [Statement(whole.texts[row], "extracted") for row in nearest[:_FALLBACKS_TRIED]]
        for option in options[: 1 if plain else None]:
            length, key = len(option.text.split()), sentence_key(option.text)
            if length and key not in chosen and budget.allows(used + length, len(chosen) + 1):
                chosen[key], used = (option, cluster), used + length
                break
    return list(chosen.values())
