"""A study: everything that a user sees is computed from it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from centrosum.arrays import Integers, distinct
from centrosum.figures.count import Records
from centrosum.model.reader import Progress
from centrosum.summary import Genre, Summary, SummarySentence
from centrosum.system.cores import single_threaded_blas
from centrosum.themes import report
from centrosum.themes.codebook import Codebook
from centrosum.themes.coding import NONE, Coding, code
from centrosum.themes.estimate import extend
from centrosum.themes.units import Units


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """One group's records, their units, and the codebook that codes them."""

    records: Records
    units: Units
    """Those that match the query, if there was one."""
    codebook: Codebook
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

    @cached_property
    def _coded(self) -> tuple[Coding, tuple[str, ...]]:
        coding = code(self.units, self.codebook, self.placed)
        if not self.units.is_sample:
            return coding, ()
        coding, note = extend(coding, self.progress or (lambda done, total: None))
        return coding, (note,)

    @property
    def coding(self) -> Coding:
        return self._coded[0]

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


def left_over(coding: Coding) -> Units:
    return coding.units.take(np.flatnonzero(coding.themes[: len(coding.units)] == NONE))
