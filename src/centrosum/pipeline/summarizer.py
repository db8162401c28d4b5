"""The public `Summarizer`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from centrosum.arrays import Vectors
from centrosum.encoders import DEFAULT_ENCODER
from centrosum.encoders.base import Encoder
from centrosum.encoders.fingerprint import fingerprint
from centrosum.encoders.transformer import MULTILINGUAL
from centrosum.errors import InputError
from centrosum.files import shipped
from centrosum.pipeline import options, two_stages
from centrosum.pipeline.drafting import Drafter, top_up
from centrosum.pipeline.group import Group
from centrosum.pipeline.query import matches, rough_matches
from centrosum.pipeline.support import arrange, map_points, with_evidence
from centrosum.pipeline.writer import open_encoder, open_writer
from centrosum.readers import as_documents, group_documents
from centrosum.selection.problem import Budget, Problem
from centrosum.selection.stance import praise_direction
from centrosum.selection.survey import Survey
from centrosum.selection.themes import natural_length
from centrosum.summary import Summary
from centrosum.text.language import check_language

_ENCODED_PER_REPORT = 1024


class Summarizer:
    """Loads its models once, then summarizes any number of groups.

    Args:
        mode: "abstractive" or "extractive". By default abstractive, where the other options allow.
        encoder: An encoder's name, or a sentence-transformers model or folder.
        selector: How sentences or clusters are chosen; by default, by consensus.
        checkpoint: A trained decoder's folder. It brings its own encoder.
        decoding: "grounded" holds the decoder to the input's wording; "plain" lets it run free.
        clusters: The number of clusters for k-means.
        bandwidth: The bandwidth for mean shift.
        beam: The width of the decoder's beam; 1 is greedy.
        language: A code such as "de". Beyond English, summaries are extractive.
        document_vector: "average" of the sentence vectors, or the vector of the whole "text".
        summary_vector: The same choice, for selectors that embed candidate summaries.
        seed: For clustering and sampling. The same input and options give the same summary.
        progress: Called with a stage's name, the work done and the work in all.
    """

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
        method = options.resolve(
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
        self._expects_english = language is None and encoder is None and checkpoint is None
        self._clusters, self._bandwidth, self._seed = clusters, bandwidth, seed
        self._document_vector, self._summary_vector = document_vector, summary_vector
        self._progress = progress or (lambda stage, done, total: None)
        writer = None
        if method.abstractive or checkpoint is not None:
            writer = open_writer(Path(checkpoint or shipped("checkpoints", "default")), encoder)
            encoder = writer.encoder
        default = DEFAULT_ENCODER if self._language == "en" else MULTILINGUAL
        self._encoder = open_encoder(encoder or default)
        self._unrelated = fingerprint(self._encoder).unrelated
        self._praise = praise_direction(self._encoder.encode)
        writer = writer if method.abstractive else None
        self._drafter = Drafter(self._encoder, method.selector, writer, decoding == "plain", beam)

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
        """Summarize all of `documents` together.

        Args:
            documents: A text, a `Path`, a list of those or dicts, or a table.
            words: A ceiling on whitespace-separated words.
            sentences: An exact number of sentences. With neither, the length follows the input.
            query: Summarize only what is said about this.
            lines: Take each line as one sentence, as it stands.
            text_column: The column that holds the text, where that is not obvious.
            group: A name for the summary.
            with_map: Also place a sample of the input in two dimensions, as `Summary.points`.
        """
        budget = options.budget(words, sentences)
        if query is not None and not query.strip():
            raise InputError("the query is empty")
        split = self._split(documents, text_column, lines)
        summary = Summary((), int(split.counts.sum()), group)
        if query and len(split.texts) > two_stages.LARGE:
            split = split.take(rough_matches(split.texts, query, self._encoder))
        background = None
        if len(split.texts) > two_stages.LARGE and self._drafter.selector is None:
            report = partial(self._progress, "Clustering")
            split, background = two_stages.make_shortlist(
                split, self._encoder, budget, self._seed, report
            )
            summary = replace(summary, support_estimated=True)
        problem = self._problem(split, self._encode(split.texts), budget)
        if query:
            rows = matches(problem, query, self._encoder.encode([query])[0])
            if not len(rows):
                return replace(summary, notes=(f"nothing matches the query '{query}'",))
            split, background = split.take(rows), None
            problem = self._problem(split, problem.vectors[rows], budget)
        return self._write(summary, split, Survey(problem, background), with_map)

    def summarize_groups(
        self,
        documents: Any,
        *,
        group_by: str,
        words: int | None = None,
        sentences: int | None = None,
        query: str | None = None,
        lines: bool = False,
        text_column: str | None = None,
        with_map: bool = False,
    ) -> Iterator[Summary]:
        """Summarize a table once for each value of the column `group_by`, in first-seen order."""
        read = as_documents(documents, text_column=text_column, group_by=group_by)
        for name, members in group_documents(read):
            yield self.summarize(
                members,
                words=words,
                sentences=sentences,
                query=query,
                lines=lines,
                group=name,
                with_map=with_map,
            )

    def _split(self, documents: Any, column: str | None, lines: bool) -> Group:
        sources = list(as_documents(documents, text_column=column))
        group = Group.split(sources, self._language, lines)
        if not group.texts:
            where = next((source.source for source in sources), None) or "the input"
            raise InputError(f"{where}: no text to summarize")
        if self._expects_english:
            check_language(group.texts, self._language)
        return group

    def _encode(self, texts: Sequence[str]) -> Vectors:
        parts = []
        for start in range(0, len(texts), _ENCODED_PER_REPORT):
            self._progress("Encoding", start, len(texts))
            parts.append(self._encoder.encode(texts[start : start + _ENCODED_PER_REPORT]))
        self._progress("Encoding", len(texts), len(texts))
        return np.concatenate(parts)

    def _problem(self, group: Group, vectors: Vectors, budget: Budget) -> Problem:
        problem = replace(
            group.problem(vectors, budget),
            clusters=self._clusters,
            bandwidth=self._bandwidth,
            seed=self._seed,
            english=self._language == "en",
            unrelated=self._unrelated,
            praise=self._praise,
        )
        if self._document_vector == "text":
            whole = self._encoder.encode([" ".join(problem.with_duplicates())])[0]
            problem = replace(problem, document_vector=whole)
        if self._summary_vector == "text":
            additive = self._encoder.additive(group.texts)
            problem = replace(problem, embed=self._encoder.encode, additive=additive)
        return problem

    def _write(self, summary: Summary, group: Group, survey: Survey, with_map: bool) -> Summary:
        asked = survey.problem.budget
        open_ended = asked == Budget()
        if open_ended:
            length = Budget(sentences=self._clusters or natural_length(survey))
            survey.problem = replace(survey.problem, budget=length)
        problem = survey.problem
        drafts = self._drafter.draft(survey, open_ended)
        if asked.sentences:
            drafts = top_up(problem, drafts)
        if not drafts:
            return replace(summary, notes=(f"no sentence fits in {asked.words} words",))
        drafts, themes = arrange(survey, drafts)
        written = tuple(
            with_evidence(group, problem, draft, np.flatnonzero(themes == index))
            for index, draft in enumerate(drafts)
        )
        points = map_points(problem, themes) if with_map else ()
        return replace(summary, sentences=written, points=points)
