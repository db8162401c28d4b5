"""What a query and a codebook change in the flow's steps, and the bookkeeping that follows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from centrosum.arrays import Integers
from centrosum.flow import Clustered, Flow
from centrosum.selection.problem import Budget
from centrosum.summary import Summary, SummarySentence
from centrosum.tables.codebook import Entry
from centrosum.tables.count import Pairs
from centrosum.text.sentences import Sentences
from centrosum.themes.assign import Assignment
from centrosum.themes.coding import Coding
from centrosum.themes.report import report
from centrosum.themes.theme import NO_THEME, Theme

_MOST_NEW_THEMES = 8
_NEW_THEME_RECORDS, _NEW_THEME_SHARE = 3, 0.01


@dataclass(frozen=True)
class Inquiry:
    """`group` holds what matches the query, or else `everything`."""

    flow: Flow
    everything: Sentences
    group: Clustered
    budget: Budget
    codebook: Sequence[Entry] | None
    is_estimate: bool
    query: str | None = None
    matched: int | None = None

    @classmethod
    def cluster(
        cls, flow: Flow, sentences: Sentences, budget: Budget, codebook: Sequence[Entry] | None
    ) -> Self:
        group = flow.cluster(sentences)
        return cls(flow, sentences, group, budget, codebook, group.is_sample)

    def about(self, query: str | None) -> Self:
        if query is None:
            return self
        matching, group = self.flow.matching(self.group, query), self.group
        if matching.texts:
            weights = replace(self.flow.weights, centring=self.flow.weights.query_centring)
            group = replace(
                replace(self.flow, weights=weights).cluster(matching), prose=group.prose
            )
        return replace(self, group=group, query=query, matched=matching.record_count)

    def choose(self, strata: Integers | None) -> tuple[list[Theme], Integers | None]:
        if self.codebook is not None:
            return [Theme(e.text, e.examples, id=e.id, label=e.label) for e in self.codebook], None
        return (
            ([], None) if self.matched == 0 else self.flow.choose(self.group, self.budget, strata)
        )

    def assign(self, themes: Sequence[Theme], members: Integers | None) -> tuple[Coding, list[str]]:
        """The coding, in the order in which it is shown, and what its reader should know."""
        flow, group = self.flow, self.group
        if self.matched == 0:
            size = len(group.sentences.texts)
            nowhere = Assignment(np.full(size, NO_THEME), np.zeros(size, np.float32))
            return Coding(group.sentences, themes, nowhere), []
        # Ties must not go by the themes' order, which is another in a saved codebook.
        order = list(range(len(themes)))
        if members is None:
            order.sort(key=lambda at: themes[at].text)
        coding, caveats = flow.assign(group, [themes[at] for at in order], members)
        coding = coding.reordered(np.argsort(order))
        return (flow.ordered(group, coding) if self.codebook is None else coding), caveats

    def report(self, coding: Coding, caveats: Sequence[str], with_map: bool) -> Summary:
        """Its totals are of the whole group, whatever the query."""
        summary = report(coding, self.group.space, not self.group.prose, with_map)
        total = self.everything.record_count
        return replace(
            summary,
            input_sentences=len(self.everything.rows),
            input_documents=total,
            uncoded_documents=summary.uncoded_documents + total - summary.input_documents,
            matched_documents=self.matched,
            support_estimated=self.is_estimate,
            notes=(*self._notes(coding), *caveats, *summary.notes),
        )

    def left_over(
        self, coding: Coding, strata: Integers | None, with_map: bool
    ) -> tuple[tuple[SummarySentence, ...], Pairs]:
        """New themes among the sentences that a codebook does not code, and their records."""
        rows = np.flatnonzero(coding.assignment.themes == NO_THEME)
        is_asked = self.codebook is not None and self.matched != 0 and not self.group.prose
        if not (is_asked and len(rows)):
            return (), (rows[:0], rows[:0])
        flow = replace(self.flow, method=replace(self.flow.method, selector=None))
        rest = replace(flow.cluster(coding.sentences.take(rows)), prose=False)
        found = flow.ordered(rest, flow.assign(rest, flow.choose(rest, Budget(), strata)[0])[0])
        least = max(_NEW_THEME_RECORDS, _NEW_THEME_SHARE * coding.sentences.record_count)
        count = min(_MOST_NEW_THEMES, int((found.documents >= least).sum()))
        first = 1 + max((name for name in coding.ids if isinstance(name, int)), default=0)
        themes = [replace(theme, id=first + at) for at, theme in enumerate(found.themes[:count])]
        kept = np.where(found.assignment.themes < count, found.assignment.themes, NO_THEME)
        found = Coding(found.sentences, themes, replace(found.assignment, themes=kept))
        return report(found, rest.space, True, with_map).sentences, found.pairs

    def _notes(self, coding: Coding) -> list[str]:
        if self.matched == 0:
            return [f"nothing matches the query '{self.query}'"]
        notes, words = [], self.budget.words
        if self.matched:
            share = f"{self.matched:,} of {self.everything.record_count:,} records"
            notes.append(f"{share} match the query '{self.query}'")
        if self.codebook is not None:
            notes += ["the codebook has no themes for this group"] * (not self.codebook)
            notes += ["a codebook is used whole, whatever the length"] * (self.budget != Budget())
        elif not coding.themes:
            is_long = words and not self.group.space.is_filler.all()
            notes += [
                f"no sentence fits in {words} words" if is_long else "there are only non-answers"
            ]
        return notes
