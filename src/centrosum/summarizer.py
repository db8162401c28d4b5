"""The public `Summarizer`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from centrosum import options
from centrosum.encoders import DEFAULT_ENCODER
from centrosum.encoders.base import Encoder
from centrosum.encoders.transformer import MULTILINGUAL
from centrosum.errors import InputError
from centrosum.files import shipped
from centrosum.flow import Flow
from centrosum.models import open_models
from centrosum.readers import as_documents, group_documents
from centrosum.summary import Summary
from centrosum.text.language import check_language
from centrosum.text.sentences import Sentences
from centrosum.themes.report import report
from centrosum.themes.weights import Weights


class Summarizer:
    """Loads its models once, then summarizes any number of groups.

    Args:
        mode: "abstractive" or "extractive". By default abstractive, where the other options allow.
        encoder: An encoder's name, or a sentence-transformers model or folder.
        selector: How sentences or clusters are chosen; by default, by themes.
        checkpoint: A trained decoder's folder. It brings its own encoder.
        decoding: "grounded" holds the decoder to its cluster's words; "plain" lets it run free.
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
            (document_vector, summary_vector),
        )
        self._expects_english = language is None and encoder is None and checkpoint is None
        self._seed, self._progress = seed, progress or (lambda stage, done, total: None)
        writes, english = self._method.abstractive, self._language == "en"
        folder = None
        if writes or checkpoint is not None:
            folder = Path(checkpoint or shipped("checkpoints", "default"))
        else:
            encoder = encoder or (DEFAULT_ENCODER if english else MULTILINGUAL)
        self._models = open_models(encoder, folder, writes, english, beam)
        self.weights = Weights()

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
        exact: bool = False,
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
            with_map: Also place a sample of the input in two dimensions, as `Summary.points`,
                and list each theme's `members`.
            exact: Encode every sentence of a large group, instead of estimating its counts.
        """
        budget = options.budget(words, sentences)
        if query is not None and not query.strip():
            raise InputError("the query is empty")
        flow = self._flow(exact)
        everything = self._split(documents, text_column, lines)
        clustered = flow.cluster(everything)
        notes, matched, estimated = [], None, clustered.is_sample
        if query:
            matching = flow.matching(clustered, query)
            matched, total = matching.record_count, everything.record_count
            if not matched:
                notes = [f"nothing matches the query '{query}'"]
                return Summary(
                    (), len(everything.rows), group, False, tuple(notes), (), total, total, 0, 0
                )
            clustered = replace(flow.cluster(matching), prose=clustered.prose)
            notes.append(f"{matched:,} of {total:,} records match the query '{query}'")
        themes, members = flow.choose(clustered, budget)
        coding, caveats = flow.assign(clustered, themes, members)
        coding = flow.ordered(clustered, coding)
        summary = report(coding, clustered.space, not clustered.prose, with_map)
        if not themes:
            notes.append(
                f"no sentence fits in {words} words" if words else "there are only non-answers"
            )
        unmatched = everything.record_count - summary.input_documents
        return replace(
            summary,
            group=group,
            input_sentences=len(everything.rows),
            input_documents=everything.record_count,
            uncoded_documents=summary.uncoded_documents + unmatched,
            matched_documents=matched,
            support_estimated=estimated,
            notes=(*notes, *caveats, *summary.notes),
        )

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
        exact: bool = False,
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
                exact=exact,
            )

    def _flow(self, exact: bool) -> Flow:
        encode = self._models.remembering(partial(self._progress, "Encoding"))
        return Flow(
            self._models, self._method, self.weights, self._seed, exact, encode, self._progress
        )

    def _split(self, documents: Any, column: str | None, lines: bool) -> Sentences:
        sources = list(as_documents(documents, text_column=column))
        sentences = Sentences.split(sources, self._language, lines)
        if not sentences.texts:
            where = next((source.source for source in sources), None) or "the input"
            raise InputError(f"{where}: no text to summarize")
        if self._expects_english:
            check_language(sentences.texts, self._language)
        return sentences
