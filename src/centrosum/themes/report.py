"""A coding, told as a summary's subjects and themes."""

from collections.abc import Iterator, Sequence

import numpy as np

from centrosum.arrays import Flags, Integers, best_first, unit
from centrosum.encoders.heads import COMPLAINT, PRAISE, REQUEST
from centrosum.summary import Evidence, MapPoint, Sentiment, SummarySentence, SummarySubject
from centrosum.themes.cluster import TAKES_A_SIDE
from centrosum.themes.codebook import OVERALL
from centrosum.themes.coding import Coding
from centrosum.themes.label import theme_labels
from centrosum.themes.units import Units

MOST_MEMBERS = 200
_EVIDENCE = 5
_PASTED, _PASTED_SHARE = 5, 0.2
"""A text is pasted if so many records hold it, and they are this share of its theme's."""
_SHORT_ANSWER = 3
"""Many may give an answer of so few words without pasting it."""
_MAP_POINTS = 300
_JUDGING, _CLEARLY = 0.45, 0.7


def report_themes(coding: Coding, sided: bool, with_members: bool) -> list[SummarySentence]:
    """In the codebook's order."""
    units, themes = coding.units, coding.codebook.themes
    members = [coding.members(index) for index in range(len(themes))]
    sides = [_sentiment(units, rows) if sided else "neutral" for rows in members]
    verdicts = verdict_themes(coding) & sided
    unnamed = [at for at, theme in enumerate(themes) if not (theme.label or verdicts[at])]
    parts = (
        [members[at] for at in unnamed],
        [themes[at].text for at in unnamed],
        [sides[at] for at in unnamed],
    )
    labels = dict(zip(unnamed, theme_labels(units, *parts), strict=True))
    counterparts = _counterparts(coding, members, sides)
    return [
        SummarySentence(
            theme.text,
            theme.kind,
            coding.support(at),
            _evidence(coding, members[at]),
            id=theme.id,
            label=theme.label or labels.get(at, OVERALL),
            sentiment=sides[at],
            documents=int(coding.documents[at]),
            counterpart=themes[counterparts[at]].id if at in counterparts else None,
            examples=theme.examples,
            members=tuple(_passages(coding, members[at][: MOST_MEMBERS * with_members]).values()),
            subject=theme.subject,
            verdict=bool(verdicts[at]),
            rules=tuple(map(str, theme.rules)),
            cells=theme.cells,
        )
        for at, theme in enumerate(themes)
    ]


def report_subjects(coding: Coding, sided: bool) -> list[SummarySubject]:
    """In the codebook's order."""
    units, held = coding.units, coding.subjects[: len(coding.units)]
    return [
        SummarySubject(
            each.id,
            each.label,
            int(coding.subject_documents[at]),
            rules=tuple(map(str, each.rules)),
            sentiment=_sentiment(units, np.flatnonzero(held == at)) if sided else "neutral",
        )
        for at, each in enumerate(coding.codebook.subjects)
    ]


def verdict_themes(coding: Coding) -> Flags:
    """Whether each theme is made of bare verdicts."""
    themes, count = coding.themes[: len(coding.units)], len(coding.codebook.themes)
    votes = np.where(coding.units.is_verdict, 1, -1)[themes >= 0]
    is_marked = np.array([theme.label == OVERALL for theme in coding.codebook.themes], bool)
    return np.asarray(is_marked | (np.bincount(themes[themes >= 0], votes, count) > 0))


def by_size(coding: Coding) -> Integers:
    """The specific themes from the largest down, and then the bare verdicts."""
    return np.lexsort((-coding.documents, verdict_themes(coding)))


def by_position(coding: Coding) -> Integers:
    """As a document runs. Several documents on one story all open with the news."""
    sentences = coding.units.sentences
    best = [
        coding.owners[coding.members(at)[:1]].sum() for at in range(len(coding.codebook.themes))
    ]
    first = sentences.first[np.array(best, np.int64)]
    return np.lexsort((sentences.documents[first], sentences.positions[first]))


def _passages(coding: Coding, rows: Integers) -> dict[int, Evidence]:
    """By the first occurrence of their sentences."""
    occurrences = coding.first[rows].tolist()
    found: dict[int, Evidence] = {}
    for occurrence, row in zip(occurrences, rows.tolist(), strict=True):
        if occurrence not in found:
            found[occurrence] = coding.units.evidence(occurrence, coding.stretch(row))
    return found


def _evidence(coding: Coding, rows: Integers) -> tuple[Evidence, ...]:
    """The best units, no two from one record."""
    sentences, rows = coding.units.sentences, rows[: 20 * _EVIDENCE]
    records = sentences.records[coding.first[rows]]
    firsts = np.sort(np.unique(records, return_index=True)[1])[:_EVIDENCE]
    return tuple(_passages(coding, rows[firsts]).values())


def _sentiment(units: Units, rows: Integers) -> Sentiment:
    sides = units.meanings.sides[rows].sum(axis=0) / max(len(rows), 1)
    if sides[PRAISE] + sides[COMPLAINT] + sides[REQUEST] / 3 < _JUDGING:
        return "neutral"
    # Votes, since a sum of unsure chances drifts towards an even split.
    praise, complaint = (
        np.count_nonzero(sign * units.leanings[rows] > TAKES_A_SIDE) for sign in (1, -1)
    )
    if praise == complaint or max(praise, complaint) < _CLEARLY * (praise + complaint):
        return "mixed"
    return "positive" if praise > complaint else "negative"


def _counterparts(
    coding: Coding, members: Sequence[Integers], sides: Sequence[Sentiment]
) -> dict[int, int]:
    """Praise and complaint about one thing, the closest pairs first."""
    praise, complaint = (
        [at for at, s in enumerate(sides) if s == side] for side in ("positive", "negative")
    )
    if not (praise and complaint):
        return {}
    units = coding.units
    middles = unit([units.theme_vectors[rows].sum(axis=0) for rows in members])
    cosines = units.cosines(middles[praise], middles[complaint]).ravel()
    paired: dict[int, int] = {}
    for option in best_first(cosines)[: np.count_nonzero(cosines >= units.weights.counterpart)]:
        one, other = praise[option // len(complaint)], complaint[option % len(complaint)]
        themes = coding.codebook.themes
        if (
            one not in paired
            and other not in paired
            and themes[one].subject == themes[other].subject
        ):
            paired |= {one: other, other: one}
    return paired


def pasted_notes(coding: Coding) -> Iterator[str]:
    units = coding.units
    for at, (theme, size) in enumerate(zip(coding.codebook.themes, coding.documents, strict=True)):
        rows = coding.members(at)
        # A pasted text of several sentences is told of once.
        rows = rows[[units.texts[row].count(" ") >= _SHORT_ANSWER for row in rows.tolist()]]
        if units.writers[rows].max(initial=0) >= max(_PASTED, _PASTED_SHARE * size):
            row = rows[units.writers[rows].argmax()]
            share = f"{units.writers[row]:,} of its {size:,} records"
            yield f"theme {theme.id}: {share} repeat one text, '{units.texts[row][:60]}'"


def map_points(coding: Coding, order: Integers) -> tuple[MapPoint, ...]:
    """A sample of the units, on their first two principal components. `order` lists the themes."""
    units, listed = coding.units, dict(zip(order.tolist(), range(len(order)), strict=True))
    if not len(units):
        return ()
    rows = np.unique(np.linspace(0, len(units) - 1, _MAP_POINTS).round().astype(int))
    centred = units.theme_vectors[rows] - units.theme_vectors[rows].mean(axis=0)
    left, spread, _ = np.linalg.svd(centred, full_matrices=False)
    places = np.pad(left[:, :2] * spread[:2], ((0, 0), (0, 1))).astype(float).round(4).tolist()
    return tuple(
        MapPoint(x, y, listed.get(int(coding.themes[row])), units.texts[row])
        for row, (x, y, *_) in zip(rows, places, strict=True)
    )
