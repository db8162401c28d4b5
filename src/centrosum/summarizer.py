"""The public `Summarizer`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from centrosum import options
from centrosum.briefs import brief
from centrosum.briefs.genre import guess_genre
from centrosum.budget import Budget
from centrosum.encoders.base import Encoder
from centrosum.errors import InputError
from centrosum.figures.coded import Coded, Codes
from centrosum.figures.count import Records
from centrosum.figures.questions import name_of, question_groups, questions
from centrosum.figures.table import Asked, Table
from centrosum.model.folder import Models
from centrosum.model.settings import ModelSettings
from centrosum.readers import as_documents
from centrosum.study.given_codebook import GivenCodebook
from centrosum.study.start import found_study, given_study, matching
from centrosum.study.study import Study
from centrosum.summary import Summary
from centrosum.system.cores import single_threaded_blas
from centrosum.text.document import Document
from centrosum.text.language import check_language
from centrosum.text.sentences import Sentences
from centrosum.themes import choose
from centrosum.themes.build import build_codebook
from centrosum.themes.cluster import Clusters, find_clusters
from centrosum.themes.codebook import Codebook
from centrosum.themes.estimate import sample_size
from centrosum.themes.query import about
from centrosum.themes.statements import Statement, state
from centrosum.themes.units import Units
from centrosum.themes.weights import Weights


class Summarizer:
    """Loads its models once, then summarizes any number of groups.

    It pickles as its settings, without `progress`, and loads its models once in each process.

    Args:
        mode: "abstractive" or "extractive". By default abstractive, where the other options allow.
        encoder: An encoder's name, or a sentence-transformers model or folder.
        selector: How sentences or clusters are chosen; by default, by themes.
        checkpoint: A trained decoder's folder. It reads the vectors of its own encoder.
        decoding: "grounded" holds the decoder to its cluster's words; "plain" lets it run free.
        clusters: The number of clusters for k-means.
        bandwidth: The bandwidth for mean shift.
        beam: The width of the decoder's beam; 1 is greedy.
        language: A code such as "de". Beyond English, summaries are extractive.
        document_vector: "average" of the sentence vectors, or the vector of the whole "text".
        summary_vector: The same choice, for selectors that embed candidate summaries.
        seed: For clustering and sampling. The same input and options give the same summary.
        progress: Called with a stage's name, the work done and the work in all.
        cache: Keep the encoder's vectors on disk, and reuse them. It never changes a summary.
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
        cache: bool = True,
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
        self._seed, self._progress, self.weights = seed, progress, Weights()
        folder, writes = None if checkpoint is None else Path(checkpoint), self._method.abstractive
        english, selects = self._language == "en", self._method.selector is not None
        self._settings = ModelSettings(encoder, folder, writes, english, beam, cache, selects)
        self._models = self._settings.open()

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
        where: str | Sequence[str] | None = None,
        rating_column: str | None = None,
        compare_by: str | None = None,
        date_order: str | None = None,
        themes: Any = None,
        encoding: str | None = None,
        genre: str | None = None,
        weight_column: str | None = None,
        nps: bool = False,
        rating_map: str | Mapping[str, float] | None = None,
        indicators: bool = False,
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
            where: Conditions that a row must meet, such as "stars<=2".
            rating_column: The column from which each theme gets its mean rating.
            compare_by: A column, or "date:month", for each of whose values the themes are counted.
            date_order: "dmy", "mdy" or "ymd", where the dates do not show it.
            themes: A codebook to code by: a file, a table, a list of statements or a `Summary`.
            encoding: That of text files, such as "cp1250", where it is misread.
            genre: "feedback" or "prose", where that is guessed wrongly.
            weight_column: The column by which shares, ratings and tests are weighted.
            nps: Also give the Net Promoter Score of `rating_column`, which runs from 0 to 10.
            rating_map: The numbers of worded ratings: a dict, or "Poor=1,Fair=2,Good=3".
            indicators: Give the coded rows a column of 0 and 1 for each theme.
        """
        return self.study(
            documents,
            words=words,
            sentences=sentences,
            query=query,
            lines=lines,
            text_column=text_column,
            group=group,
            with_map=with_map,
            exact=exact,
            where=where,
            rating_column=rating_column,
            compare_by=compare_by,
            date_order=date_order,
            themes=themes,
            encoding=encoding,
            genre=genre,
            weight_column=weight_column,
            nps=nps,
            rating_map=rating_map,
            indicators=indicators,
        ).summary

    def study(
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
        exact: bool = True,
        where: str | Sequence[str] | None = None,
        rating_column: str | None = None,
        compare_by: str | None = None,
        date_order: str | None = None,
        themes: Any = None,
        encoding: str | None = None,
        genre: str | None = None,
        weight_column: str | None = None,
        nps: bool = False,
        rating_map: str | Mapping[str, float] | None = None,
        indicators: bool = False,
    ) -> Study:
        """What `summarize` computes its result from. It takes the same arguments.

        Only a study that is `exact` can be edited and saved, so here that is the default.
        """
        budget = options.budget(words, sentences)
        asked = Asked(
            where, rating_column, compare_by, date_order, weight_column, nps, rating_map, indicators
        )
        options.require_query(query)
        chosen_genre = options.genre(genre)
        codebook = None if themes is None else GivenCodebook.of(themes)
        column, *others = questions(text_column)
        if others:
            raise InputError("several text columns give a summary each: call summarize_groups")
        table = _read(documents, asked, column, None, encoding)
        given = codebook and codebook.for_group(name_of((group, table)))
        everything = self._split(table.documents, lines)
        records, models = Records.of(table, everything), self._models
        with single_threaded_blas() if models.reader.encoder.is_repeatable else nullcontext():
            units = self._units(everything, exact or given is not None)
            is_estimate = units.is_sample
            chosen_genre, notes = (chosen_genre, ()) if chosen_genre else guess_genre(units)
            notes += self._method.notes
            if query is not None:
                units = about(units, query, partial(self._report, "Counting"))
            study = Study(records, units, given or Codebook(), chosen_genre, group, notes)
            study = replace(
                study,
                is_estimate=is_estimate,
                with_map=with_map,
                settings=self._settings,
                progress=partial(self._report, "Counting"),
            )
            if query is not None:
                study = matching(study, query)
            decode_and_check = partial(state, units, decoder=models.decoder)
            if given is not None:
                return given_study(study, models.decoder, budget)
            clusters = find_clusters(units)
            statements = self._choose(study, clusters, decode_and_check, budget)
            subjects = clusters.subjects if chosen_genre == "feedback" else None
            study = replace(study, codebook=build_codebook(units, statements, subjects))
            return found_study(study, statements if self._method.selector else None, budget)

    def _units(self, sentences: Sentences, exact: bool) -> Units:
        """In an order that follows from their text, so that the rows' order changes nothing."""
        sentences = sentences.take(sentences.by_content())
        size = len(sentences.texts) if exact or self._method.selector else sample_size(sentences)
        return Units.read(
            sentences, size, self._models.reader, self.weights, partial(self._report, "Encoding")
        )

    def _choose(
        self, study: Study, clusters: Clusters, stated: choose.State, budget: Budget
    ) -> list[Statement]:
        units, method, is_prose = study.units, self._method, study.genre == "prose"
        if not len(units):
            return []
        strata = study.records.parts
        if method.selector is not None:
            from centrosum.research import papers

            length = (
                brief.natural_length(units) if is_prose else choose.natural_length(units, clusters)
            )
            natural = Budget(sentences=method.clusters or length)
            limit = natural if budget == Budget() else budget
            chosen = papers.select(
                units, self._models.decoder, method, limit, limit is natural, self._seed
            )
        elif is_prose or budget.words:
            limit = Budget(sentences=brief.natural_length(units)) if budget == Budget() else budget
            chosen = brief.brief(
                units, clusters, stated if self._models.decoder else None, limit, is_prose
            )
        else:
            chosen = choose.choose(units, clusters, stated, budget.sentences, strata)
        return choose.top_up(units, chosen, budget.sentences or 0)

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._progress is not None:
            self._progress(stage, done, total)

    def summarize_groups(
        self,
        documents: Any,
        *,
        group_by: str | Sequence[str] | None = None,
        words: int | None = None,
        sentences: int | None = None,
        query: str | None = None,
        lines: bool = False,
        text_column: str | Sequence[str] | None = None,
        with_map: bool = False,
        exact: bool = False,
        where: str | Sequence[str] | None = None,
        rating_column: str | None = None,
        compare_by: str | None = None,
        date_order: str | None = None,
        themes: Any = None,
        encoding: str | None = None,
        genre: str | None = None,
        weight_column: str | None = None,
        nps: bool = False,
        rating_map: str | Mapping[str, float] | None = None,
        indicators: bool = False,
    ) -> Iterator[Summary]:
        """Summarize a table once for each value of `group_by`, in first-seen order.

        With several columns, a group's name is its values, joined by " / ". Several text columns
        are as many questions, each with its own summaries, and need no `group_by`.
        """
        columns = [group_by] if isinstance(group_by, str) else list(group_by or ())
        if not columns and not isinstance(text_column, list | tuple):
            raise InputError("group_by names no column")
        asked = Asked(
            where, rating_column, compare_by, date_order, weight_column, nps, rating_map, indicators
        )
        codebook = None if themes is None else GivenCodebook.of(themes)
        texts, first = questions(text_column), next(iter(columns), None)
        if len(texts) > 1 and isinstance(documents, Iterator):
            documents = list(documents)
        groups = question_groups(
            texts, lambda text: _read(documents, asked, text, first, encoding).groups(columns[1:])
        )
        for name, table in (each for each in groups if each[1].has_text):
            if not table.has_words(self._language, lines):
                notes, coded = ("not summarized: no text to summarize",), Coded(table, Codes())
                yield Summary((), 0, name, notes=notes, coded=coded, question=table.question)
                continue
            yield self.summarize(
                table,
                words=words,
                sentences=sentences,
                query=query,
                lines=lines,
                group=name,
                with_map=with_map,
                exact=exact,
                themes=codebook,
                genre=genre,
            )

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "_models"}
        folder = self._settings.checkpoint and self._settings.checkpoint.absolute()
        return state | {"_settings": replace(self._settings, checkpoint=folder), "_progress": None}

    @cached_property
    def _models(self) -> Models:
        """A copy's, opened on first use: a scheduler unpickles tasks that it never runs."""
        return self._settings.open_once()

    def _split(self, sources: Sequence[Document], lines: bool) -> Sentences:
        sentences = Sentences.split(sources, self._language, lines)
        if not sentences.texts:
            where = next((source.source for source in sources), None) or "the input"
            raise InputError(f"{where}: no text to summarize")
        if self._expects_english:
            check_language(sentences.texts, self._language)
        return sentences


def suits_workers(summarizer: Summarizer) -> bool:
    """Whether a copy in another process is small, and sure to give the same summaries."""
    return summarizer._models.reader.encoder.is_repeatable and summarizer._method.selector is None


def _read(
    data: Any, asked: Asked, text_column: str | None, group_by: str | None, encoding: str | None
) -> Table:
    if encoding is not None:
        data = as_documents(
            data, text_column=text_column, group_by=group_by, encoding=encoding, keep_records=True
        )
    return Table.of(data, asked, text_column, group_by)
