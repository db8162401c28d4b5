"""A study: everything that a user sees is computed from it."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from centrosum.arrays import Integers, best_first, distinct
from centrosum.encoders.base import Encoder
from centrosum.errors import InputError
from centrosum.figures.count import Records
from centrosum.model.reader import Progress
from centrosum.model.settings import ModelSettings
from centrosum.options import require_count
from centrosum.study import edits, learning, reshape, sample
from centrosum.study.answered import with_answers
from centrosum.study.edits import Answer, Edit
from centrosum.study.kept import Kept
from centrosum.study.offer import offered
from centrosum.study.rows import Rows, theme_ids, theme_named
from centrosum.study.view import RecordView, view
from centrosum.summary import Genre, Summary, SummarySentence, ThemeId, joined_name
from centrosum.system.cores import single_threaded_blas
from centrosum.themes import report
from centrosum.themes.codebook import Codebook
from centrosum.themes.coding import NONE, Coding, code, with_rules
from centrosum.themes.estimate import extend
from centrosum.themes.units import Units

RowThemes = Mapping[int, Iterable[ThemeId]]


@dataclass(frozen=True)
class Memory:
    """What a study, and all that edits make of it, have met in this process."""

    drawn: set[int] = field(default_factory=set)
    """Rows that `draw` gave."""
    offered: set[int] = field(default_factory=set)
    """Rows that `offer` gave. They are no random sample."""
    states: set[tuple[int, int]] = field(default_factory=set)
    """States of its file. Saving over any other could lose someone's edits."""


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """One group's records, their units, and the codebook that codes them.

    An edit gives a new study. Themes are named by their ids, and records by their rows, from 1.
    """

    records: Records
    units: Units
    """Those that match the query, if there was one."""
    codebook: Codebook
    """With the edits, and all that was learned from them."""
    genre: Genre
    group: str | None = None
    notes: tuple[str, ...] = ()
    proposed: Codebook = field(default_factory=Codebook)
    """New themes, found among the units that a given codebook leaves over."""
    lists_by_size: bool = True
    """Otherwise the themes are listed as the codebook has them."""
    placed: Integers | None = None
    """Each unit's theme, from a selector's own clusters. -1 leaves it to the codebook."""
    matched: int | None = None
    is_estimate: bool = False
    with_map: bool = False
    progress: Progress | None = None
    settings: ModelSettings | None = None
    edits: tuple[Edit, ...] = ()
    unedited: Codebook | None = None
    kept: Kept | None = None
    numbering: Rows | None = None
    """Where a filter has left out some of the rows."""
    memory: Memory = field(default_factory=Memory)

    def rename(self, theme: ThemeId, text: str) -> "Study":
        """Give a theme another statement. It keeps its records."""
        return self._with(edits.Rename(theme_named(self.codebook, theme).id, _statement(text)))

    def merge(self, themes: Iterable[ThemeId]) -> "Study":
        """Into the first, which keeps its id and its statement."""
        if len(ids := theme_ids(self.codebook, themes)) < 2:
            raise InputError("a merge needs two different themes or more")
        return self._with(edits.Merge(ids))

    def split(self, theme: ThemeId) -> "Study":
        """In two. The half that is further from its statement becomes a new theme."""
        decoder = self.settings.open_once().decoder if self.settings else None
        answered = {record: self.rows.numbers[record] for record in self._answers}
        named = theme_named(self.codebook, theme)
        with single_threaded_blas():
            return self._with(reshape.split(self.coding, named, self._next_id, answered, decoder))

    def ignore(self, theme: ThemeId) -> "Study":
        """Take a theme out of the codebook."""
        return self._with(edits.Ignore(theme_named(self.codebook, theme).id))

    def move(self, theme: ThemeId, subject: ThemeId | None) -> "Study":
        """Under the subject with this id or label, under a new one, or under none."""
        above = None if subject is None else reshape.subject_named(self._all_subjects, subject)
        return self._with(edits.Move(theme_named(self.codebook, theme).id, above))

    def add(self, text: str) -> "Study":
        """A new theme, from its statement. It comes last in `codebook.themes`."""
        return self._with(reshape.add(self.coding, _statement(text), self._next_id))

    def correct(self, codes: RowThemes) -> "Study":
        """Give rows all of their themes. Records that are like them are recoded too."""
        given = self.rows.codes(codes, self.codebook)
        return self._with(edits.Correct(given)) if given else self

    def offer(self, count: int = 10) -> list[int]:
        """The rows whose correction would teach most."""
        require_count("count", count)
        with single_threaded_blas():
            records = offered(self.automatic, self._answers.keys(), count)
        rows = [self.rows.numbers[record] for record in records]
        self.memory.offered.update(rows)
        return rows

    def draw(self, count: int = 100, seed: int = 0) -> list[int]:
        """Random rows to check, among those that have no answer yet."""
        require_count("count", count)
        rows = sample.draw(self.rows.numbers, self.answers.keys(), count, seed)
        self.memory.drawn.update(rows)
        return rows

    def audit(self, codes: RowThemes) -> "Study":
        """Give rows from `draw` all of their themes. Nothing is learned from them."""
        given = self.rows.codes(codes, self.codebook)
        # The default draw is known also to a process that did not make it.
        usual = sample.draw(self.rows.numbers, self.answers.keys(), len(given), 0)
        drawn = self.memory.drawn.union(usual if {*usual} == {*dict(given)} else ())
        chosen = self.memory.offered.union(self.answers)
        return self._with(sample.check(given, drawn, chosen)) if given else self

    def undo(self) -> "Study":
        """As it was before the last edit."""
        if not self.edits:
            raise InputError("there is no edit to undo")
        return self.after(len(self.edits) - 1)

    def after(self, count: int) -> "Study":
        """As it was after its first `count` edits."""
        return self if count >= len(self.edits) else self._replayed(self.edits[:count])

    def save(self, path: str | os.PathLike[str]) -> None:
        from centrosum.study.store import save_study

        self._require_exact()
        save_study(Path(path), self)

    @staticmethod
    def open(
        path: str | os.PathLike[str],
        group: str | None = None,
        encoder: str | Encoder | None = None,
    ) -> "Study":
        """`group` names one of several in the file, and `encoder` one that has moved since."""
        from centrosum.study.store import Store

        return Store(path, group, encoder).current()

    def record(self, row: int) -> RecordView:
        """A row's own cells, its themes, and where its units lie."""
        return view(self.coding, self.rows.record(row), row, self.answers.get(row))

    def rows_in(self, theme: ThemeId | None) -> list[int]:
        """A theme's rows, the clearest first. With None, the rows that are in no theme."""
        records, themes = self.coding.pairs
        if theme is None:
            found = np.setdiff1d(np.arange(len(self.records)), records)
        else:
            is_own = themes == self.codebook.themes.index(theme_named(self.codebook, theme))
            found = records[is_own][best_first(self.coding.fits[self.coding.grounds[1][is_own]])]
        return [self.rows.numbers[record] for record in found.tolist()]

    @property
    def name(self) -> str | None:
        return joined_name(self.records.table.question, self.group)

    @property
    def origin(self) -> Codebook:
        return self.unedited or self.codebook

    @cached_property
    def rows(self) -> Rows:
        return self.numbering or Rows.of(self.records)

    @cached_property
    def answers(self) -> Mapping[int, Answer]:
        """By row: those that were corrected or checked."""
        return edits.answers_in(self.edits)

    @cached_property
    def _answers(self) -> dict[int, Answer]:
        return self.rows.by_record(self.answers) if self.answers else {}

    @property
    def _next_id(self) -> int:
        return edits.next_id(self.origin, self.edits)

    @property
    def _all_subjects(self) -> Codebook:
        """With those that have lost all their themes."""
        made = (e.subject for e in self.edits if isinstance(e, edits.Move) and e.subject)
        return Codebook((), (*self.origin.subjects, *made))

    def _require_exact(self) -> None:
        if self.units.is_sample:
            raise InputError("this study has read only a sample; make it with exact=True")

    def _with(self, edit: Edit) -> "Study":
        self._require_exact()
        return self._replayed((*self.edits, edit))

    def _replayed(self, log: tuple[Edit, ...]) -> "Study":
        codebook = origin = self.origin
        with single_threaded_blas():
            if log:
                ruled = replace(origin, themes=tuple(with_rules(self.units, origin.themes)))
                edited = edits.replay(ruled, log)
                answers = self.rows.by_record(edited.answers)
                taught = {record: each for record, each in answers.items() if not each.is_sampled}
                codebook = learning.learn(self.units, edited.codebook, taught)
        return replace(self, codebook=codebook, edits=log, unedited=origin)

    @cached_property
    def _coded(self) -> tuple[Coding, tuple[str, ...]]:
        placed = None if edits.recodings(self.edits) else self.placed
        with single_threaded_blas():
            coding = code(self.units, self.codebook, placed)
        if not self.units.is_sample:
            return self.kept.over(coding, self.edits) if self.kept else coding, ()
        coding, note = extend(coding, self.progress or (lambda done, total: None))
        return coding, (note,)

    @property
    def automatic(self) -> Coding:
        """By the codebook alone, also for the rows that a person answered for."""
        return self._coded[0]

    @cached_property
    def coding(self) -> Coding:
        places = {theme.id: at for at, theme in enumerate(self.codebook.themes)}
        wanted = {r: [places[name] for name in each.themes] for r, each in self._answers.items()}
        return with_answers(self.automatic, wanted)

    @cached_property
    def summary(self) -> Summary:
        with single_threaded_blas():
            return self._summary()

    def _summary(self) -> Summary:
        coding, records, sided = self.coding, self.records, self.genre == "feedback"
        order = (
            report.by_size(coding) if self.lists_by_size else np.arange(len(self.codebook.themes))
        )
        themes = records.measured(report.report_themes(coding, sided, self.with_map), coding.pairs)
        themes = sample.audited(themes, self.automatic, self._answers, records.weights)
        subjects = records.measured(report.report_subjects(coding, sided), coding.subject_pairs)
        non_answers, nothing_answers = coding.non_answers
        coded_records = distinct(coding.pairs[0])
        return Summary(
            tuple(themes[at] for at in order),
            records.sentence_count,
            group=self.group,
            support_estimated=self.is_estimate,
            notes=(
                *records.table.notes,
                *self.notes,
                *self._coded[1],
                *report.pasted_notes(coding),
                *sample.notes(self.edits, self.answers),
            ),
            points=report.map_points(coding, order) if self.with_map else (),
            input_documents=len(records),
            uncoded_documents=len(records) - len(coded_records),
            non_answers=non_answers,
            matched_documents=self.matched,
            rating=records.mean("rating"),
            comparison=records.comparison(themes, subjects, coding),
            new_themes=self._new_themes(),
            coded=records.coded(coding, order),
            subjects=tuple(sorted(subjects, key=lambda subject: -subject.documents)),
            nothing_answers=nothing_answers,
            genre=self.genre,
            question=records.table.question,
            nps=records.mean("nps"),
            rating_column=records.table.asked.rating_column,
            rated_documents=records.rated,
            weight_column=records.table.asked.weight_column,
            effective_documents=records.effective,
            uncoded_share=1 - records.share(coded_records),
        )

    def _new_themes(self) -> tuple[SummarySentence, ...]:
        if not self.proposed.themes:
            return ()
        coding = code(left_over(self.coding), self.proposed)
        return tuple(
            self.records.measured(report.report_themes(coding, True, self.with_map), coding.pairs)
        )


def _statement(text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError("a theme needs a statement, such as 'Invoices fail to send.'")
    return " ".join(text.split())


def left_over(coding: Coding) -> Units:
    return coding.units.take(np.flatnonzero(coding.themes[: len(coding.units)] == NONE))
