"""A coding, told as a summary."""

from collections.abc import Iterator

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first, unit
from centrosum.summary import Evidence, MapPoint, Sentiment, Summary, SummarySentence
from centrosum.themes.cluster import PASTED, PASTED_SHARE, PLAIN_LEANING
from centrosum.themes.coding import Coding
from centrosum.themes.label import label
from centrosum.themes.space import Space
from centrosum.themes.traits import COMPLAINT, MIXED, PRAISE, REQUEST

MOST_MEMBERS = 200
_EVIDENCE = 5
_LABELLED_FROM = 150
_MAP_POINTS = 300
_TAKES_A_SIDE, _CLEARLY = 0.45, 0.7


def report(coding: Coding, space: Space, sided: bool, with_members: bool) -> Summary:
    """The space's sentences are the first of the coding's."""
    sentences, ids = coding.sentences, coding.ids
    members = [coding.members(index) for index in range(len(ids))]
    read = [rows[rows < len(space)] for rows in members]
    sides = [_sentiment(space, rows) if sided else "neutral" for rows in read]
    counterparts = _counterparts(space, read, sides)
    labels: list[str] = []
    lines = []
    for index, (theme, rows) in enumerate(zip(coding.themes, members, strict=True)):
        texts = [sentences.texts[row] for row in rows[:_LABELLED_FROM]]
        taken = [name for name, side in zip(labels, sides, strict=False) if side == sides[index]]
        is_verdict = sided and len(read[index]) and space.is_verdict[read[index]].mean() > 0.5
        labels.append(
            theme.label or ("overall" if is_verdict else label(space, theme.text, texts, taken))
        )
        line = SummarySentence(
            theme.text,
            theme.kind,
            int(sentences.counts[rows].sum()),
            _evidence(coding, rows),
            id=ids[index],
            label=labels[index],
            sentiment=sides[index],
            documents=int(coding.documents[index]),
            counterpart=ids[counterparts[index]] if index in counterparts else None,
            examples=theme.examples,
            members=tuple(
                map(sentences.evidence, sentences.first[rows[: MOST_MEMBERS * with_members]])
            ),
        )
        lines.append(line)
    return Summary(
        tuple(lines),
        len(sentences.rows),
        notes=tuple(_pasted(coding, members)),
        points=_map(space, coding.assignment.themes) if with_members else (),
        input_documents=sentences.record_count,
        uncoded_documents=coding.uncoded,
        non_answers=coding.non_answers,
    )


def _evidence(coding: Coding, rows: Integers) -> tuple[Evidence, ...]:
    """The best sentences, no two from one record."""
    sentences, by_record = coding.sentences, dict[int, int]()
    for occurrence in sentences.first[rows[: 20 * _EVIDENCE]].tolist():
        by_record.setdefault(int(sentences.records[occurrence]), occurrence)
    return tuple(map(sentences.evidence, list(by_record.values())[:_EVIDENCE]))


def _sentiment(space: Space, rows: Integers) -> Sentiment:
    side = space.all.traits.side[rows].sum(axis=0) / max(len(rows), 1)
    judging = side[[PRAISE, COMPLAINT, MIXED]].sum() + side[REQUEST] / 2
    if judging < _TAKES_A_SIDE or not space.model.weights:
        return "neutral"
    # Votes, since a sum of unsure chances drifts towards an even split.
    leanings = space.all.traits.leaning[rows]
    praise, complaint = (np.count_nonzero(sign * leanings > PLAIN_LEANING) for sign in (1, -1))
    if praise == complaint or max(praise, complaint) < _CLEARLY * (praise + complaint):
        return "mixed"
    return "positive" if praise > complaint else "negative"


def _counterparts(space: Space, members: list[Integers], sides: list[Sentiment]) -> dict[int, int]:
    """Praise and complaint about one subject, the closest pairs first."""
    praise, complaint = (
        [i for i, s in enumerate(sides) if s == x] for x in ("positive", "negative")
    )
    if not (praise and complaint):
        return {}
    centres: Vectors = unit([space.all.vectors[rows].sum(axis=0) for rows in members])
    cosines = (centres[praise] @ centres[complaint].T).ravel()
    paired: dict[int, int] = {}
    for option in best_first(cosines)[: np.count_nonzero(cosines >= space.weights.same_subject)]:
        one, other = praise[option // len(complaint)], complaint[option % len(complaint)]
        if one not in paired and other not in paired:
            paired |= {one: other, other: one}
    return paired


def _pasted(coding: Coding, members: list[Integers]) -> Iterator[str]:
    writers, texts = coding.sentences.writers, coding.sentences.texts
    for name, rows, size in zip(coding.ids, members, coding.documents, strict=True):
        # A pasted text of several sentences is told of once.
        if writers[rows].max(initial=0) >= max(PASTED, PASTED_SHARE * size):
            row = rows[writers[rows].argmax()]
            share = f"{writers[row]:,} of its {size:,} records"
            yield f"theme {name}: {share} repeat one text, '{texts[row][:60]}'"


def _map(space: Space, themes: Integers) -> tuple[MapPoint, ...]:
    """A sample of the sentences, on their first two principal components."""
    rows = np.unique(np.linspace(0, len(space) - 1, _MAP_POINTS).round().astype(int))
    centred = space.all.places[rows] - space.all.places[rows].mean(axis=0)
    left, spread, _ = np.linalg.svd(centred, full_matrices=False)
    places = np.pad(left[:, :2] * spread[:2], ((0, 0), (0, 1))).astype(float).round(4).tolist()
    return tuple(
        MapPoint(x, y, None if themes[row] < 0 else int(themes[row]), space.all.texts[row])
        for row, (x, y, *_) in zip(rows, places, strict=True)
    )
