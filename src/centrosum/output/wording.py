"""What the terminal and the page both say of a summary, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from centrosum.summary import Change, Comparison, Summary, SummarySentence, SummarySubject, ThemeId

_CHANGES_TOLD = 5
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
        return theme.documents / max(1, *(each.documents for each in themes))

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
        return subject.documents / max(1, *(each.documents for each in self.summary.subjects))

    @property
    def unanswered(self) -> str:
        """Of the records in no theme: those that answer "Nothing", and other non-answers."""
        nothing = self.summary.nothing_answers
        others = self.summary.non_answers - nothing
        parts = [f"{nothing:,} ({percent(self.share(nothing))}) saying “Nothing”"] * bool(nothing)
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
        """The largest change of each theme, so that one theme does not fill the list."""
        largest: dict[ThemeId, Change] = {}
        for change in self.comparison.changes:
            largest.setdefault(change.id, change)
        return list(largest.values())[:_CHANGES_TOLD]

    @property
    def untold(self) -> str:
        """What follows the changes that are told, if anything does."""
        comparison = self.comparison
        if len(comparison.values) < 2:
            return "There is nothing to compare: that takes records in two values or periods."
        if not comparison.changes:
            return "No difference is larger than chance would explain."
        more = len(comparison.changes) - len(self.told)
        return f"And {more:,} more, marked in the table." if more else ""

    def mark(self, theme: SummarySentence, value: str) -> str:
        change = self.comparison.change(theme.id, value)
        return "" if change is None else arrow(change)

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


def arrow(change: Change) -> str:
    return "▲" if change.is_higher else "▼"
