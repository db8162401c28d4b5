"""What a summarizer returns."""

from collections.abc import Iterable, Sequence
from dataclasses import InitVar, dataclass, field
from textwrap import shorten
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from centrosum import notebook
from centrosum.errors import InputError

Kind = Literal["decoded", "extracted", "composed"]
Sentiment = Literal["positive", "negative", "neutral", "mixed"]
ThemeId = int | str
"""A number from 1, unless a codebook names its themes otherwise."""
Genre = Literal["feedback", "prose"]
News = Literal["good", "bad"]
Measure = Literal["rating", "nps"]
GENRE_NOTE = "read as "
"""Opens the note that says which genre was guessed."""
THEME_COLUMNS = ("theme_ids", "theme_label", "theme_text", "subject_ids", "coded_units", "in_base")


@dataclass(frozen=True, slots=True)
class Evidence:
    """A sentence or clause: `text` is the slice `start:end` of its cell or extracted text."""

    text: str
    source: str | None
    row: int | None
    start: int
    end: int
    page: int | None = None
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Share:
    """A theme's records among those with one value. `share` is of that value's, from 0 to 1."""

    value: str
    documents: int
    share: float


@dataclass(frozen=True, slots=True)
class Audit:
    """A theme's `share`, corrected by `checked` random records, and its 95% interval.

    `precision` and `recall` are the automatic coding's, where the sample holds any to judge by.
    """

    share: float
    low: float
    high: float
    checked: int
    precision: float | None = None
    recall: float | None = None


@dataclass(frozen=True, slots=True)
class SummarySentence:
    """A theme: its statement, the sentences (`support`) and records (`documents`) that are in it.

    `evidence` holds the closest of them, best first. `counterpart` is the theme that takes the
    other side on the same subject. `examples` are what a codebook keeps of it, and `members` a
    longer list than `evidence`, for a report. `rating` is the mean of its records' ratings, where
    any has one. `comparison` has an entry for each of `Summary.comparison.values`, in that order.
    `subject` is the id of one of `Summary.subjects`, and `share` is of `input_documents`. A
    `verdict` theme holds bare praise or blame. A codebook also keeps `rules`, by which the model
    knows its units, and `cells`, the user's own columns. `impact` is the mean rating of all records
    less that of the records outside the theme, so it is negative where the theme drags the rating
    down. `nps` is the Net Promoter Score of its records. With weights, all of these are weighted
    but `support` and `documents`.
    """

    text: str
    kind: Kind
    support: int
    evidence: tuple[Evidence, ...] = field(repr=False)
    id: ThemeId = 0
    label: str = ""
    sentiment: Sentiment = "neutral"
    documents: int = 0
    counterpart: ThemeId | None = None
    examples: tuple[str, ...] = field(default=(), repr=False, compare=False)
    members: tuple[Evidence, ...] = field(default=(), repr=False, compare=False)
    rating: float | None = None
    comparison: tuple[Share, ...] = field(default=(), repr=False)
    subject: ThemeId | None = None
    share: float = 0.0
    verdict: bool = False
    rules: tuple[str, ...] = field(default=(), repr=False, compare=False)
    cells: tuple[tuple[str, str], ...] = field(default=(), repr=False, compare=False)
    impact: float | None = field(default=None, kw_only=True)
    nps: float | None = field(default=None, kw_only=True)
    audit: Audit | None = field(default=None, kw_only=True)


@dataclass(frozen=True, slots=True)
class SummarySubject:
    """A heading over themes. `documents` counts each record once, whether in a theme or not."""

    id: ThemeId
    label: str
    documents: int
    share: float = 0.0
    rating: float | None = None
    comparison: tuple[Share, ...] = field(default=(), repr=False)
    rules: tuple[str, ...] = field(default=(), repr=False, compare=False)
    impact: float | None = field(default=None, kw_only=True)
    nps: float | None = field(default=None, kw_only=True)
    sentiment: Sentiment = field(default="neutral", kw_only=True)


@dataclass(frozen=True, slots=True)
class ComparedValue:
    """A product, segment or period, and how many records with text have it.

    `rating` and `nps` rest on `rated_documents` of them. With weights, they are as precise as
    `effective_documents` unweighted ones. The input's dates cover only part of a `partial` period.
    """

    value: str
    input_documents: int
    rating: float | None = None
    nps: float | None = None
    rated_documents: int | None = None
    effective_documents: float | None = None
    partial: bool = False


@dataclass(frozen=True, slots=True)
class Change:
    """A difference that chance does not explain, and `text`, a sentence that tells it.

    The theme `id` has `share` of the records of `value`, and `baseline` of those of `against`:
    an earlier period, another value, or None for all the others together. `p_value` is
    corrected for the number of tests. A `pooled` change sets the period `value` and all later ones
    against all earlier ones, and `against` then reads "before 2026-03". More complaints or less
    praise is bad `news`, and a theme that takes no side has None. A change is `latest` if `share`
    takes in the last period; the `text` of an earlier one also gives the last period's share.
    """

    text: str
    id: ThemeId
    value: str
    against: str | None
    share: float
    baseline: float
    p_value: float
    pooled: bool = False
    news: News | None = None
    latest: bool = False

    @property
    def is_higher(self) -> bool:
        return self.share > self.baseline


@dataclass(frozen=True, slots=True)
class RatingChange:
    """As a `Change`, but of the `mean` rating or the Net Promoter Score. Higher is good news."""

    text: str
    measure: Measure
    value: str
    against: str | None
    mean: float
    baseline: float
    p_value: float
    pooled: bool = False
    news: News | None = None
    latest: bool = False

    @property
    def is_higher(self) -> bool:
        return self.mean > self.baseline


@dataclass(frozen=True, slots=True)
class Comparison:
    """One set of themes, counted for each value of `column`.

    `values` run in time if they are `periods`, in their natural order if they are `ordered`, and
    otherwise from the largest down. A period with no records is left out. `changes` are the marked
    differences of themes, largest first. The ids of `subject_changes` are those of subjects.
    `missing` records have no usable value, and are in none of `values`. Where values are
    `overlapping`, a record may have several. The records of periods run from `first_date` to
    `last_date`, such as "2026-03-31".
    """

    column: str
    values: tuple[ComparedValue, ...]
    periods: bool = False
    changes: tuple[Change, ...] = ()
    missing: int = 0
    subject_changes: tuple[Change, ...] = ()
    rating_changes: tuple[RatingChange, ...] = ()
    ordered: bool = False
    overlapping: bool = False
    first_date: str | None = None
    last_date: str | None = None

    def change(self, theme: ThemeId, value: str) -> Change | None:
        """What marks this cell of a table of themes by value, if anything does."""
        return next((c for c in self.changes if (c.id, c.value) == (theme, value)), None)

    @property
    def all_changes(self) -> tuple[RatingChange | Change, ...]:
        """Those of ratings, themes and subjects. What reaches the last period comes first."""
        found: list[RatingChange | Change] = [*self.rating_changes, *self.changes]
        return tuple(sorted([*found, *self.subject_changes], key=lambda each: not each.latest))


@dataclass(frozen=True, slots=True)
class MapPoint:
    """An input sentence in two dimensions; `theme` indexes `Summary.sentences`, or is None."""

    x: float
    y: float
    theme: int | None
    text: str


class _Rows(Protocol):
    def frame(self, summary: "Summary") -> Any: ...


@dataclass(frozen=True, repr=False)
class Summary:
    """The summary of one group.

    `input_sentences` counts before duplicates are merged, and `input_documents` counts records
    with text. `uncoded_documents` of them are in no theme, and `non_answers` of those say nothing.
    `support_estimated` is true where a large group's counts rest on cheaper vectors. `notes` are
    things the reader should be told, such as a query that matched nothing. `points` is a sample of
    the input, for a map. `rating` is the mean over all records that have one. `new_themes` were
    found in what a codebook left over: they are proposals, so no coded row carries their ids, and
    they do not lower `uncoded_documents`. `nothing_answers` of the non-answers say "Nothing".
    `question` is the text column, where there are several, and `name` joins it to `group`.
    `rating` and `nps`, the Net Promoter Score, rest on `rated_documents` of `rating_column`. With a
    `weight_column`, shares and means are weighted and counts are not, so never divide a count:
    `uncoded_share` is given, and `effective_documents` unweighted records would be as precise.
    """

    sentences: tuple[SummarySentence, ...]
    input_sentences: int
    group: str | None = None
    support_estimated: bool = False
    notes: tuple[str, ...] = ()
    points: tuple[MapPoint, ...] = field(default=(), repr=False, compare=False)
    input_documents: int = 0
    uncoded_documents: int = 0
    non_answers: int = 0
    matched_documents: int | None = None
    rating: float | None = None
    comparison: Comparison | None = None
    new_themes: tuple[SummarySentence, ...] = ()
    question: str | None = field(default=None, kw_only=True)
    if TYPE_CHECKING:
        coded: _Rows | None = None
    else:
        # The input's rows are kept, but as no field, so that `dataclasses.asdict` leaves them out.
        coded: InitVar[_Rows | None] = None

        def __post_init__(self, coded: _Rows | None) -> None:
            object.__setattr__(self, "coded", coded)

    subjects: tuple[SummarySubject, ...] = ()
    nothing_answers: int = 0
    genre: Genre | None = None
    nps: float | None = field(default=None, kw_only=True)
    rating_column: str | None = field(default=None, kw_only=True)
    rated_documents: int | None = field(default=None, kw_only=True)
    weight_column: str | None = field(default=None, kw_only=True)
    effective_documents: float | None = field(default=None, kw_only=True)
    uncoded_share: float | None = field(default=None, kw_only=True)

    @property
    def name(self) -> str | None:
        """What tells it from the other summaries of one input, such as "cons / Kettle"."""
        return joined_name(self.question, self.group)

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def share_of(self, counted: SummarySentence | SummarySubject) -> float:
        """Its `share`, also in results that were stored without one."""
        if self.weight_column is not None:
            return counted.share
        return counted.documents / max(self.input_documents, 1)

    @property
    def share_in_no_theme(self) -> float:
        if self.weight_column is not None and self.uncoded_share is not None:
            return self.uncoded_share
        return self.uncoded_documents / max(self.input_documents, 1)

    def subject_of(self, theme: SummarySentence) -> SummarySubject | None:
        return next((each for each in self.subjects if each.id == theme.subject), None)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        name = "" if self.name is None else f" of {self.name[:40]!r}"
        counts = f"{len(self.sentences)} themes in {self.input_documents:,} records"
        return f"<Summary{name}: {counts}, {shorten(self.text, 80, placeholder='...')!r}>"

    def _repr_html_(self) -> str:
        total = f"{self.input_documents:,} records, {self.uncoded_documents:,} in no theme"
        if self.nothing_answers:
            total += f", {self.nothing_answers:,} saying “Nothing” included"
        if self.nps is not None:
            total += f"; NPS {self.nps:z.0f}"
        if self.weight_column is not None:
            total += f"; shares and means weighted by {self.weight_column}"
        parts: list[str | notebook.Columns] = [f"{self.name}: {total}" if self.name else total]
        if self.comparison:
            parts += [change.text for change in self.comparison.all_changes]
        if subjects := ", ".join(f"{each.label} ({each.documents:,})" for each in self.subjects):
            parts.append(f"Subjects: {subjects}")
        parts.append(self._columns(self.sentences))
        if self.new_themes:
            parts += ["New themes, among what was left over", self._columns(self.new_themes)]
        return notebook.as_html([*parts, *(f"Note: {note}" for note in self.notes)])

    def to_frame(self, new: bool = False) -> Any:
        """A pandas frame with a row for each theme, or for each of `new_themes`."""
        themes = self.new_themes if new else self.sentences
        names = {"question": self.question, "group": self.group}
        first = {key: [name] * len(themes) for key, name in names.items() if name is not None}
        return notebook.as_frame({**first, **self._columns(themes)})

    def _columns(self, themes: Sequence[SummarySentence]) -> notebook.Columns:
        """The released columns come first, since programs may take them by position."""

        def fields(*names: str) -> dict[str, list[object]]:
            return {name: [getattr(theme, name) for theme in themes] for name in names}

        columns = fields("id", "label", "text", "sentiment", "documents")
        columns["share"] = [self.share_of(theme) for theme in themes]
        if self.rating is not None:
            columns |= fields("rating")
        for at, each in enumerate(self.comparison.values if self.comparison else ()):
            shares = (theme.comparison[at].share if theme.comparison else None for theme in themes)
            columns[f"share {each.value}"] = list(shares)
        if self.subjects:
            columns["subject"] = [
                subject and subject.label for subject in map(self.subject_of, themes)
            ]
        if self.rating is not None:
            columns |= fields("impact")
        if self.nps is not None:
            columns |= fields("nps")
        if any(theme.audit for theme in self.sentences):
            for name in Audit.__match_args__:
                columns[f"audit_{name}"] = [t.audit and getattr(t.audit, name) for t in themes]
        return columns

    def coded_frame(self) -> Any:
        """A pandas frame of the input's rows and their themes, on the caller's own index."""
        if self.coded is None:
            raise InputError("only a summary that a Summarizer returned has coded rows")
        return self.coded.frame(self)


def joined_name(question: str | None, group: str | None) -> str | None:
    return " / ".join(part for part in (question, group) if part) if question else group


class CodedRows(NamedTuple):
    """Every record of every group, in input order. `rows` may be read only once.

    A row has the user's own cells, as text or as a workbook's numbers, dates and None, and then
    one for each of `THEME_COLUMNS`. The question and the indicators follow, where there are any.
    """

    header: tuple[str, ...]
    rows: Iterable[tuple[object, ...]]
