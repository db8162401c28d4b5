"""From a surveyed group to its summary's sentences, by each kind of method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from centrosum.arrays import Integers, best_first
from centrosum.decoder import search
from centrosum.encoders.base import Encoder
from centrosum.pipeline.draft import Draft, extracted
from centrosum.pipeline.grounding import written_candidates
from centrosum.pipeline.group import sentence_key
from centrosum.pipeline.writer import Writer
from centrosum.selection import (
    CLUSTERERS,
    COMPOSERS,
    consensus,
    load_clusterer,
    load_composer,
    load_selector,
)
from centrosum.selection.consensus import Candidate
from centrosum.selection.problem import Budget, Problem
from centrosum.selection.survey import Survey
from centrosum.selection.themes import Cluster, cluster_of, nested_clusters
from centrosum.text.tokens import words

_WORDS_PER_THEME = 10
_MOST_THEMES = 40
_FALLBACKS_TRIED = 50


@dataclass(frozen=True)
class Drafter:
    encoder: Encoder
    selector: str | None
    writer: Writer | None
    plain: bool
    beam: int | None

    def draft(self, survey: Survey, open_ended: bool) -> list[Draft]:
        problem = survey.problem
        if self.selector is None:
            return self._by_consensus(survey, open_ended)
        if self.selector in CLUSTERERS:
            labels = load_clusterer(self.selector)(problem)
            every_cluster = open_ended and problem.bandwidth is not None
            budget = Budget(sentences=int(labels.max()) + 1) if every_cluster else problem.budget
            return self._by_cluster(survey, labels, budget)
        if self.selector in COMPOSERS:
            texts = load_composer(self.selector)(problem.with_duplicates(), problem.budget)
            composed = [
                Draft(text, "composed", self.encoder.encode([text])[0], None) for text in texts
            ]
            return composed or [extracted(problem, row) for row in consensus.select(problem)]
        return [extracted(problem, row) for row in load_selector(self.selector)(problem)]

    def _by_consensus(self, survey: Survey, open_ended: bool) -> list[Draft]:
        """What the decoder writes for themes of several sizes competes with the input's own."""
        problem = survey.problem
        candidates = {row.parsed.text: row for row in consensus.sources(survey)}
        if not open_ended and (problem.budget.sentences or 0) >= len(candidates):
            return [extracted(problem, row) for row in range(len(candidates))]
        if self.writer:
            themes = -(-consensus.target_words(problem.budget) // _WORDS_PER_THEME)
            sizes = (1, min(themes, _MOST_THEMES), min(3 * themes, _MOST_THEMES))
            clusters = nested_clusters(survey, sizes)
            for written in written_candidates(self.writer, survey, clusters, self.beam):
                for candidate in written:
                    rival = candidates.setdefault(candidate.parsed.text, candidate)
                    if candidate.bonus > rival.bonus:
                        candidates[candidate.parsed.text] = candidate
        pool = list(candidates.values())
        return [_drafted(problem, pool[index]) for index in consensus.choose(survey, pool)]

    def _by_cluster(self, survey: Survey, labels: Integers, budget: Budget) -> list[Draft]:
        """The first paper's way: one sentence for each cluster, the largest clusters first."""
        problem = survey.problem
        largest = best_first(np.bincount(labels, problem.counts))[
            : budget.sentences or budget.words
        ]
        clusters = [cluster_of(problem, problem.counts, labels == label) for label in largest]
        drafts: dict[str, Draft] = {}
        used = 0
        for cluster, options in zip(clusters, self._decoded(survey, clusters), strict=True):
            if not self.plain:
                options += [extracted(problem, row) for row in cluster.members[:_FALLBACKS_TRIED]]
            for option in options:
                length, key = len(option.text.split()), sentence_key(option.text)
                if length and key not in drafts and budget.allows(used + length, len(drafts) + 1):
                    drafts[key] = replace(option, members=cluster.members)
                    used += length
                    break
        return list(drafts.values())

    def _decoded(self, survey: Survey, clusters: Sequence[Cluster]) -> list[list[Draft]]:
        """Each cluster's decoded sentences, best first."""
        if self.writer is None:
            return [[] for _ in clusters]
        if self.plain:
            centroids = np.stack([cluster.centroid for cluster in clusters])
            runtime, vocabulary = self.writer.runtime, self.writer.vocabulary
            texts = search.beam(runtime, vocabulary, centroids, self.beam or 1, allow_unknown=True)
            vectors = self.encoder.encode(texts)
            return [[Draft(text, "decoded", vectors[row], None)] for row, text in enumerate(texts)]
        written = written_candidates(self.writer, survey, clusters, self.beam)
        return [
            [
                _drafted(survey.problem, candidate)
                for candidate in sorted(found, key=lambda found: -found.vector @ cluster.centroid)
            ]
            for cluster, found in zip(clusters, written, strict=True)
        ]


def _drafted(problem: Problem, candidate: Candidate) -> Draft:
    """A sentence that the decoder wrote out word for word counts as extracted."""
    text = candidate.parsed.text
    if words(text) == words(problem.texts[candidate.source]):
        return replace(extracted(problem, candidate.source), text=text)
    return Draft(text, "decoded", candidate.vector, candidate.source)


def top_up(problem: Problem, drafts: list[Draft]) -> list[Draft]:
    """Meet an exact number of sentences with the inputs least like what is already said."""
    wanted = min(problem.budget.sentences or 0, len(problem.texts))
    if len(drafts) >= wanted:
        return drafts
    drafts = list(drafts)
    said = {sentence_key(draft.text) for draft in drafts}
    likeness = np.array([np.inf if sentence_key(text) in said else -1 for text in problem.texts])
    for draft in drafts:
        likeness = np.maximum(likeness, problem.vectors @ draft.vector)
    while len(drafts) < wanted:
        row = int(likeness.argmin())
        drafts.append(extracted(problem, row))
        likeness = np.maximum(likeness, problem.vectors @ problem.vectors[row])
        likeness[row] = np.inf
    return drafts
