"""A group's first screen: what is said most, what costs the most rating, and what changed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from centrosum.figures.dates import Days
from centrosum.output.report.dated import spelled
from centrosum.output.report.part import Part
from centrosum.output.wording import Counted, Findings
from centrosum.summary import Change, RatingChange, Summary, SummarySentence

LEADING = 5
_SIDES = {"negative": "Main complaints", "positive": "Main praise"}
_ONE_SIDED = 0.7


class Column(NamedTuple):
    heading: str
    part: Part
    themes: Sequence[SummarySentence]
    verdicts: Sequence[SummarySentence] = ()


class Story(NamedTuple):
    """A marked change of a theme or a subject, or else of the rating."""

    part: Part
    change: Change | RatingChange
    about: Counted | None = None


@dataclass(frozen=True)
class Sheet:
    """A group, with a part for each of its questions."""

    name: str | None
    parts: Sequence[Part]

    @cached_property
    def main(self) -> Part:
        """The question that most answered, which speaks for the ratings."""
        return max(self.parts, key=lambda part: part.summary.input_documents)

    @property
    def dates(self) -> str:
        compared = self.main.summary.comparison
        spans = [part.dated.span for part in self.parts if part.dated and part.dated.span]
        if not spans and compared and compared.first_date and compared.last_date:
            spans = [Days(*map(date.fromisoformat, (compared.first_date, compared.last_date)))]
        ends = [day for span in spans for day in span]
        return spelled(Days(min(ends), max(ends))) if ends else ""

    @cached_property
    def columns(self) -> list[Column]:
        """Each question beside the other, or else complaints beside praise."""
        parts = [part for part in self.parts if not part.is_brief]
        if len(self.parts) > 1:
            found = [Column(_heading(part), part, part.specific) for part in parts]
        else:
            found = [column for part in parts for column in _by_side(part)]
        # A filter or a codebook may leave a theme without records.
        found = [
            each._replace(themes=[theme for theme in each.themes[:LEADING] if theme.documents])
            for each in found
        ]
        return [each for each in found if each.themes or each.verdicts]

    @cached_property
    def scale(self) -> float:
        """The share that fills a bar of the columns."""
        reaches = (each.part.reach(theme) for each in self.columns for theme in each.themes)
        return max(reaches, default=0) or 1

    @cached_property
    def costs(self) -> list[tuple[Part, SummarySentence]]:
        costly = ((part, theme) for part in self.parts for theme in Findings(part.summary).drags)
        return sorted(costly, key=lambda pair: pair[1].impact or 0)[:LEADING]

    @cached_property
    def stories(self) -> list[Story]:
        """The latest first; then ratings before themes, and the largest first."""
        found = [story for part in self.parts for story in _stories(part)]
        if compared := self.main.summary.comparison:
            found += (Story(self.main, change) for change in compared.rating_changes)
        return sorted(found, key=_rank)

    @cached_property
    def headlines(self) -> list[Story]:
        """The first story of each theme or subject, and one of the ratings."""
        first: dict[int, Story] = {}
        for story in self.stories:
            if not any(_echoes(story, other) for other in self.stories):
                first.setdefault(id(story.about), story)
        return list(first.values())

    @property
    def cautions(self) -> list[str]:
        return self._noted((part, note) for part in self.parts for note in part.cautions)

    @property
    def notes(self) -> list[str]:
        notes = ((part, note) for part in self.parts for note in part.summary.notes)
        return self._noted((part, note) for part, note in notes if note not in part.cautions)

    def _noted(self, notes: Iterable[tuple[Part, str]]) -> list[str]:
        """One that holds for only some of the questions says for which."""
        found = (
            note
            if all(note in each.summary.notes for each in self.parts)
            else f"“{part.summary.question}”: {note}"
            for part, note in notes
        )
        return list(dict.fromkeys(found))


def sheets(summaries: Iterable[Summary]) -> list[Sheet]:
    groups: dict[str | int | None, list[Part]] = {}
    for index, summary in enumerate(summaries):
        name = summary.group if summary.question else index
        groups.setdefault(name, []).append(Part(index, summary))
    return [Sheet(parts[0].summary.group, parts) for parts in groups.values()]


def _by_side(part: Part) -> Iterator[Column]:
    for side, heading in _SIDES.items():
        themes = [theme for theme in part.specific if theme.sentiment == side]
        verdicts = [t for t in part.summary.sentences if t.verdict and t.sentiment == side]
        yield Column(heading, part, themes, verdicts[:1])
    rest = [theme for theme in part.specific if theme.sentiment not in _SIDES]
    # A theme that takes no side is not hidden behind smaller ones that do.
    leading = [theme for theme in rest if theme in part.specific[:LEADING]]
    yield Column("Main themes" if rest == part.specific else "Mixed and neutral", part, leading)


def _heading(part: Part) -> str:
    """A column's name, such as Q7, seldom says which side it asks for."""
    for side, heading in _SIDES.items():
        sided = sum(theme.documents for theme in part.specific if theme.sentiment == side)
        if sided > _ONE_SIDED * sum(theme.documents for theme in part.specific):
            return heading
    return "Main themes"


def _stories(part: Part) -> Iterator[Story]:
    if (compared := part.summary.comparison) is None:
        return
    themes = {theme.id: theme for theme in part.summary.sentences}
    subjects = {subject.id: subject for subject in part.summary.subjects}
    yield from (Story(part, change, themes[change.id]) for change in compared.changes)
    yield from (Story(part, change, subjects[change.id]) for change in compared.subject_changes)


def _echoes(story: Story, other: Story) -> bool:
    """Whether a subject moves just as one of its themes does, which says more."""
    return (
        isinstance(other.about, SummarySentence)
        and story.about is not None
        and story.about is other.part.summary.subject_of(other.about)
        and story.change.value == other.change.value
        and story.change.is_higher == other.change.is_higher
    )


def _rank(story: Story) -> tuple[float, ...]:
    compared, change = story.part.summary.comparison, story.change
    assert compared is not None
    # Counted from the end, since one question may lack periods that another has.
    values = [each.value for each in reversed(compared.values)]
    age = values.index(change.value) if compared.periods else 0
    if isinstance(change, RatingChange):
        return age, 0, change.measure != "nps", -abs(change.mean - change.baseline)
    is_verdict = isinstance(story.about, SummarySentence) and story.about.verdict
    return age, 1, is_verdict, not change.latest, -abs(change.share - change.baseline)
