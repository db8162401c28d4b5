"""One summary in the report: its base, and its subjects with their themes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from centrosum.figures.coded import Coded, Codes
from centrosum.output.report.dated import Dated, dated
from centrosum.output.wording import Counted, Findings
from centrosum.summary import Summary, SummarySentence, SummarySubject


class Branch(NamedTuple):
    """Themes under their subject, or else under a plain heading."""

    heading: str
    themes: Sequence[SummarySentence]
    subject: SummarySubject | None = None


@dataclass(frozen=True, eq=False)
class Part:
    """`index` is its place among the report's summaries."""

    index: int
    summary: Summary

    @cached_property
    def coded(self) -> Coded | None:
        return self.summary.coded if isinstance(self.summary.coded, Coded) else None

    @cached_property
    def dated(self) -> Dated | None:
        return dated(self.coded) if self.coded else None

    @cached_property
    def noun(self) -> str:
        return "answer" if self.summary.question else Findings(self.summary).noun

    @cached_property
    def is_brief(self) -> bool:
        """A brief picks a document's key sentences, and is not meant to cover the others."""
        summary = self.summary
        return Findings(summary).is_prose or (summary.genre == "prose" and not summary.comparison)

    @cached_property
    def themes(self) -> tuple[SummarySentence, ...]:
        return (*self.summary.sentences, *self.summary.new_themes)

    @cached_property
    def specific(self) -> list[SummarySentence]:
        """Without the bare verdicts, from the largest down."""
        themes = (theme for theme in self.summary.sentences if not theme.verdict)
        return sorted(themes, key=self.share, reverse=True)

    def share(self, counted: Counted) -> float:
        return self.summary.share_of(counted)

    def reach(self, counted: Counted) -> float:
        """How far its bar, or its audited interval, runs."""
        audit = counted.audit if isinstance(counted, SummarySentence) else None
        return max(self.share(counted), audit.high if audit else 0)

    @cached_property
    def scale(self) -> float:
        """The share that fills a bar of the outline."""
        counted: list[Counted] = [*self.themes, *self.summary.subjects]
        return max(map(self.reach, counted), default=0) or 1

    def opens(self, counted: Counted) -> str:
        """How the page's script knows its records."""
        if isinstance(counted, SummarySubject):
            return f"{self.index} subject {self.summary.subjects.index(counted)}"
        return f"{self.index} theme {[id(theme) for theme in self.themes].index(id(counted))}"

    @cached_property
    def outline(self) -> list[Branch]:
        """Subjects from the largest down, the themes under none, and then the bare verdicts."""
        summary = self.summary
        if self.is_brief:
            branches = [Branch("", summary.sentences), Branch("New themes", summary.new_themes)]
            return [branch for branch in branches if branch.themes]
        if not summary.subjects:
            return [Branch(*section) for section in Findings(summary).sections]
        under = [
            Branch(each.label, [theme for theme in self.specific if theme.subject == each.id], each)
            for each in sorted(summary.subjects, key=self.share, reverse=True)
        ]
        rest = [
            Branch("Other themes", [t for t in self.specific if summary.subject_of(t) is None]),
            Branch("Overall verdicts", [theme for theme in summary.sentences if theme.verdict]),
            Branch("New themes", summary.new_themes),
        ]
        return [*under, *(branch for branch in rest if branch.themes)]

    @cached_property
    def by_impact(self) -> list[SummarySentence]:
        """What drags the rating most comes first. A bare verdict only repeats the rating."""
        themes = (theme for theme in self.specific if theme.impact is not None)
        return sorted(themes, key=lambda theme: theme.impact or 0)

    @cached_property
    def only_on_subjects(self) -> int:
        """The records that are on a subject, but in no theme."""
        codes = self.coded.codes if self.coded else Codes()
        return len(np.setdiff1d(codes.subject_records, codes.records))

    def only_on(self, subject: SummarySubject) -> int:
        """Its records that are in none of its themes."""
        codes, themes = self.coded.codes if self.coded else Codes(), self.summary.sentences
        under = [at for at, theme in enumerate(themes) if theme.subject == subject.id]
        on = codes.subject_records[codes.subjects == self.summary.subjects.index(subject)]
        return len(np.setdiff1d(on, codes.records[np.isin(codes.themes, under)]))

    @property
    def textless(self) -> int:
        """The table's rows that are not among its records."""
        documents = self.coded.table.documents if self.coded else ()
        if not documents or any(each.row is None for each in documents):
            return 0
        return len(documents) - self.summary.input_documents

    @property
    def cautions(self) -> Sequence[str]:
        """The notes that change what a figure means, such as a filter. They stand at the top."""
        notes = self.summary.notes
        if self.coded is None or not self.summary.sentences:
            return notes
        table = self.coded.table
        narrowing = [*map(str, table.asked.conditions), "the query '"]
        return [n for n in notes if n in table.warnings or any(each in n for each in narrowing)]
