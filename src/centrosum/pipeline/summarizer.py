"""The public `Summarizer`."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from centrosum.arrays import Vectors, best_first, unit
from centrosum.decoder import search
from centrosum.encoders import DEFAULT_ENCODER, load_encoder
from centrosum.encoders.base import Encoder
from centrosum.encoders.transformer import MULTILINGUAL
from centrosum.errors import InputError
from centrosum.files import shipped
from centrosum.pipeline import options
from centrosum.pipeline.clusters import Cluster, ranked_clusters, represent, top_up
from centrosum.pipeline.draft import Draft, extracted
from centrosum.pipeline.group import Group
from centrosum.pipeline.support import assign_themes, map_points, with_evidence
from centrosum.pipeline.writer import Writer, open_writer
from centrosum.readers import as_documents, group_documents
from centrosum.selection import CLUSTERERS, COMPOSERS, load_clusterer, load_composer, load_selector
from centrosum.selection.problem import Budget, Problem
from centrosum.summary import Summary
from centrosum.text.language import check_language

_ENCODED_PER_REPORT = 1024


class Summarizer:
    def __init__(
        self,
        mode: str | None = None,
        *,
        encoder: str | Encoder | None = None,
        selector: str | None = None,
        checkpoint: str | Path | None = None,
        decoding: str = "grounded",
        clusters: int | None = None,
        bandwidth: float | None = None,
        beam: int | None = None,
        language: str | None = None,
        document_vector: str = "average",
        summary_vector: str = "average",
        seed: int = 0,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        self._language = (language or "en").lower().replace("_", "-").split("-")[0]
        self._method = options.resolve(
            mode,
            selector,
            encoder.name if isinstance(encoder, Encoder) else encoder,
            checkpoint is not None,
            decoding,
            self._language,
            clusters,
            bandwidth,
            beam,
        )
        options.require_choice("document vector", document_vector, ("average", "text"))
        options.require_choice("summary vector", summary_vector, ("average", "text"))
        self._expects_english = language is None and encoder is None
        self._plain, self._beam = decoding == "plain", beam
        self._clusters, self._bandwidth, self._seed = clusters, bandwidth, seed
        self._document_vector, self._summary_vector = document_vector, summary_vector
        self._progress = progress or (lambda stage, done, total: None)
        self._writer: Writer | None = None
        if self._method.abstractive or checkpoint is not None:
            writer = open_writer(Path(checkpoint or shipped("checkpoints", "default")), encoder)
            self._writer = writer if self._method.abstractive else None
            encoder = writer.encoder
        encoder = encoder or (DEFAULT_ENCODER if self._language == "en" else MULTILINGUAL)
        self._encoder = encoder if isinstance(encoder, Encoder) else load_encoder(encoder)

    def summarize_groups(
        self, documents: Any, *, group_by: str, text_column: str | None = None, **settings: Any
    ) -> Iterator[Summary]:
        read = as_documents(documents, text_column=text_column, group_by=group_by)
        for name, members in group_documents(read):
            yield self.summarize(members, group=name, **settings)

    def summarize(
        self,
        documents: Any,
        *,
        words: int | None = None,
        sentences: int | None = None,
        query: str | None = None,
        lines: bool = False,
        text_column: str | None = None,
        group: str | None = None,
        with_map: bool = False,
    ) -> Summary:
        options.require_count("words", words)
        options.require_count("sentences", sentences)
        if words is not None and sentences is not None:
            raise InputError("give a length in words or in sentences, not both")
        sources = list(as_documents(documents, text_column=text_column))
        split = Group.split(sources, self._language, lines)
        if not split.texts:
            where = group or next((source.source for source in sources), None) or "the input"
            raise InputError(f"{where}: no text to summarize")
        if self._expects_english:
            check_language(split.texts, self._language)
        total = int(split.counts.sum())
        vectors = self._encode(split.texts)
        if query:
            closeness = vectors @ self._encoder.encode([query])[0]
            rows = np.flatnonzero(closeness > 0.35)
            if not len(rows):
                return Summary((), total, group, notes=(f"nothing matches the query '{query}'",))
            split, vectors = split.take(rows), vectors[rows]
        budget = Budget(words, sentences)
        if words is None and sentences is None:
            count = max(1, min(10, round(math.log2(len(split.texts)))))
            budget = Budget(sentences=self._clusters or count)
        problem = self._problem(split, vectors, budget)
        drafts = self._draft(problem, open_ended=words is None and sentences is None)
        if sentences:
            drafts = top_up(problem, drafts)
        themes = assign_themes(problem, drafts)
        written = [
            with_evidence(split, problem, draft, np.flatnonzero(themes == index))
            for index, draft in enumerate(drafts)
        ]
        return Summary(
            tuple(written[index] for index in best_first([0] * len(written))),
            total,
            group,
            notes=() if written else (f"no sentence fits in {words} words",),
            points=map_points(problem, themes) if with_map else (),
        )

    def _encode(self, texts: Sequence[str]) -> Vectors:
        parts = []
        for start in range(0, len(texts), _ENCODED_PER_REPORT):
            self._progress("Encoding", start, len(texts))
            parts.append(self._encoder.encode(texts[start : start + _ENCODED_PER_REPORT]))
        self._progress("Encoding", len(texts), len(texts))
        return np.concatenate(parts)

    def _problem(self, group: Group, vectors: Vectors, budget: Budget) -> Problem:
        document_vector = unit(group.counts @ vectors)
        if self._document_vector == "text":
            document_vector = self._encoder.encode([" ".join(group.texts)])[0]
        as_text = self._summary_vector == "text"
        return Problem(
            group.texts,
            vectors,
            np.array([len(text.split()) for text in group.texts]),
            group.counts,
            group.documents,
            group.positions,
            document_vector,
            budget,
            self._encoder.encode if as_text else None,
            self._encoder.additive(group.texts) if as_text else None,
            self._clusters,
            self._bandwidth,
            self._seed,
        )

    def _draft(self, problem: Problem, open_ended: bool) -> list[Draft]:
        selector = self._method.selector or ("kmeans" if self._writer else "consensus")
        if selector in CLUSTERERS:
            clusters = ranked_clusters(problem, load_clusterer(selector)(problem))
            if open_ended and self._bandwidth:
                problem = replace(problem, budget=Budget(sentences=len(clusters)))
            write = self._decode if self._writer else None
            return represent(problem, clusters, write, fall_back=not self._plain)
        if selector in COMPOSERS:
            repeated = np.repeat(np.array(problem.texts, object), problem.counts).tolist()
            texts = load_composer(selector)(repeated, problem.budget)
            return [
                Draft(text, "composed", self._encoder.encode([text])[0], None) for text in texts
            ]
        return [extracted(problem, row) for row in load_selector(selector)(problem)]

    def _decode(self, clusters: Sequence[Cluster]) -> list[list[Draft]]:
        assert self._writer is not None
        centroids = np.stack([cluster.centroid for cluster in clusters])
        texts = search.beam(
            self._writer.runtime, self._writer.vocabulary, centroids, self._beam or 1, self._plain
        )
        return [
            [Draft(text, "decoded", vector, None)]
            for text, vector in zip(texts, self._encoder.encode(texts), strict=True)
        ]
