"""What the terminal and the page both say of a summary, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from centrosum.summary import (
    Change,
    Comparison,
    RatingChange,
    Summary,
    SummarySentence,
    SummarySubject,
    ThemeId,
)

Counted = SummarySentence | SummarySubject

_CHANGES_TOLD = 5
_LEAST_COST = 0.01
_SIDES = {"negative": "Complaints", "positive": "Praise"}


class Section(NamedTuple):
    heading: str
    themes: Sequence[SummarySentence]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(share: float) -> str:
    """Never 0% for something, or 100% for less than all."""
    rounded = f"{share:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded) if 0 < share < 1 else rounded


def without_folders(title: str) -> str:
    """A report is sent on, and its readers have no use for its author's folders."""
    return ", ".join(PurePath(part).name or part for part in title.split(", "))


def example(theme: SummarySentence) -> str | None:
    """A close member beside the statement: the first that says more, or else the longest."""
    others = [each.text for each in theme.evidence if theme.text.casefold() != each.text.casefold()]
    return max(others, key=lambda text: min(len(text), len(theme.text) + 10), default=None)


def name(theme: SummarySentence) -> str:
    return theme.label or theme.text


@dataclass(frozen=True)
class Findings:
    summary: Summary

    @property
    def noun(self) -> str:
        """What was counted: outside a table or a list, that is sentences."""
        rows = [each.row for theme in self.summary.sentences for each in theme.evidence]
        return "sentence" if rows and not any(rows) else "record"

    @property
    def is_prose(self) -> bool:
        """Whether the sentences are a document's summary, to be read in their order."""
        neutral = all(theme.sentiment == "neutral" for theme in self.summary.sentences)
        return (
            self.summary.genre != "feedback"
            and neutral
            and self.noun == "sentence"
            and self.summary.comparison is None
        )

    def share(self, records: int) -> float:
        return records / max(self.summary.input_documents, 1)

    def length(self, theme: SummarySentence) -> float:
        """Of its bar, from 0 to 1. The group's largest theme fills the track."""
        themes = (*self.summary.sentences, *self.summary.new_themes)
        return self._length(theme, themes)

    def _length(self, one: Counted, among: Sequence[Counted]) -> float:
        return self.summary.share_of(one) / (max(map(self.summary.share_of, among)) or 1)

    @property
    def sections(self) -> list[Section]:
        """Complaints, praise, the rest, verdicts and new themes, each in the summary's order."""
        themes = [theme for theme in self.summary.sentences if not theme.verdict]
        sided = [Section(h, [t for t in themes if t.sentiment == s]) for s, h in _SIDES.items()]
        rest = [theme for theme in themes if theme.sentiment not in _SIDES]
        sections = [
            *sided,
            Section("Mixed and neutral" if len(rest) < len(themes) else "Themes", rest),
            Section("Overall verdicts", [each for each in self.summary.sentences if each.verdict]),
            Section("New themes", self.summary.new_themes),
        ]
        return [section for section in sections if section.themes]

    def themes_under(self, subject: SummarySubject) -> list[SummarySentence]:
        return [theme for theme in self.summary.sentences if theme.subject == subject.id]

    def subject_length(self, subject: SummarySubject) -> float:
        return self._length(subject, self.summary.subjects)

    @property
    def drags(self) -> list[SummarySentence]:
        """The themes that cost the most rating. A bare verdict only repeats the rating."""
        themes = (t for t in self.summary.sentences if not t.verdict and t.sentiment != "positive")
        costly = (theme for theme in themes if (theme.impact or 0) <= -_LEAST_COST)
        return sorted(costly, key=lambda theme: theme.impact or 0)

    @property
    def overall(self) -> list[str]:
        """The figures of all records, and how they are weighted."""
        summary = self.summary
        said = [] if summary.rating is None else [f"mean rating {summary.rating:.1f}"]
        said += [] if summary.nps is None else [f"NPS {summary.nps:z.0f}"]
        if summary.weight_column is not None:
            base = f"effective base {summary.effective_documents or 0:,.0f}"
            said.append(f"shares and means weighted by {summary.weight_column}, {base}")
        return said

    @property
    def unanswered(self) -> str:
        """Of the records in no theme: those that answer "Nothing", and other non-answers."""
        nothing = self.summary.nothing_answers
        others = self.summary.non_answers - nothing
        share = "" if self.summary.weight_column else f" ({percent(self.share(nothing))})"
        parts = [f"{nothing:,}{share} saying “Nothing”"] * bool(nothing)
        return " and ".join([*parts, *[count(others, "non-answer")] * bool(others)])

    @property
    def pairs(self) -> list[tuple[SummarySentence, SummarySentence]]:
        """The complaint and the praise of each subject that has both, the most discussed first."""
        by_id = {theme.id: theme for theme in self.summary.sentences}
        pairs = [
            (theme, by_id[theme.counterpart])
            for theme in self.summary.sentences
            if theme.sentiment == "negative" and theme.counterpart in by_id
        ]
        return sorted(pairs, key=lambda pair: -pair[0].documents - pair[1].documents)


@dataclass(frozen=True)
class Compared:
    comparison: Comparison

    @property
    def heading(self) -> str:
        if self.comparison.periods:
            return "What changed"
        return f"What differs by {self.comparison.column}"

    @property
    def told(self) -> Sequence[Change]:
        """One change of each theme, so that one theme does not fill the list."""
        return _one_each(self.comparison.changes)

    @property
    def subjects_told(self) -> Sequence[Change]:
        return _one_each(self.comparison.subject_changes)

    @property
    def ratings_told(self) -> Sequence[RatingChange]:
        changes = sorted(self.comparison.rating_changes, key=lambda change: not change.latest)
        first = {change.measure: change for change in reversed(changes)}
        return [change for change in changes if first[change.measure] is change]

    @property
    def dates(self) -> str:
        """The range of the dates, and the periods that they cover only in part."""
        comparison = self.comparison
        if comparison.first_date is None:
            return ""
        partial = " and ".join(each.value for each in comparison.values if each.partial)
        covered = f", which covers only part of {partial}" if partial else ""
        return f"The dates run from {comparison.first_date} to {comparison.last_date}{covered}."

    @property
    def untold(self) -> str:
        """What follows the changes that are told, if anything does."""
        comparison = self.comparison
        if len(comparison.values) < 2:
            return "There is nothing to compare: that takes records in two values or periods."
        if not comparison.all_changes:
            return "No difference is larger than chance would explain."
        more = len(comparison.changes) - len(self.told)
        said = [f"And {more:,} more, marked in the table."] * bool(more)
        last = comparison.values[-1].value
        is_told = any(each.pooled or each.value == last for each in comparison.all_changes)
        if comparison.periods and not is_told:
            said.append(f"In {last}, nothing changed by more than chance would explain.")
        return " ".join(said)

    def mark(self, counted: Counted, value: str) -> str:
        is_theme = isinstance(counted, SummarySentence)
        changes = self.comparison.changes if is_theme else self.comparison.subject_changes
        return next((arrow(c) for c in changes if (c.id, c.value) == (counted.id, value)), "")

    def shown(self, most: int) -> range:
        """The places of the latest periods or the first values, where not all of them fit."""
        places = range(len(self.comparison.values))
        return places[-most:] if self.comparison.periods else places[:most]

    def left_out(self, most: int) -> str:
        total = len(self.comparison.values)
        which = f"latest {most} of {total:,} periods"
        if not self.comparison.periods:
            which = f"first {most} of {total:,} values"
        return f"These are the {which}; a workbook has them all." if total > most else ""


def _one_each(changes: Sequence[Change]) -> list[Change]:
    """What reaches the last period comes first, and then the largest."""
    first: dict[ThemeId, Change] = {}
    for change in sorted(changes, key=lambda change: not change.latest):
        first.setdefault(change.id, change)
    return list(first.values())[:_CHANGES_TOLD]


def arrow(change: Change | RatingChange) -> str:
    return "▲" if change.is_higher else "▼"
