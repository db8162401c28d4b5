"""One record as a reviewer reads it."""

from dataclasses import dataclass

import numpy as np

from centrosum.readers.columns import cell_text
from centrosum.study.edits import Answer
from centrosum.summary import ThemeId
from centrosum.themes.coding import NONE, Coding


@dataclass(frozen=True, slots=True)
class UnitView:
    """The slice `start:end` of its record's text. One in two themes is listed for each."""

    start: int
    end: int
    theme: ThemeId | None
    subject: ThemeId | None


@dataclass(frozen=True, slots=True)
class RecordView:
    """`cells` are the row's own columns, by name. `themes` has the best first."""

    row: int
    text: str
    source: str | None
    cells: tuple[tuple[str, str], ...]
    themes: tuple[ThemeId, ...]
    units: tuple[UnitView, ...]
    is_corrected: bool
    is_sampled: bool


def view(coding: Coding, record: int, row: int, answer: Answer | None) -> RecordView:
    units, sentences = coding.units, coding.units.sentences
    themes, subjects = coding.codebook.themes, coding.codebook.subjects
    first, end = np.searchsorted(sentences.records, [record, record + 1])
    document = sentences.sources[sentences.documents[first]]
    # In running text, a record is one sentence.
    start, stop = map(int, (0, len(document.text)) if document.row else sentences.spans[first])
    occurrences, entries = coding.links
    found = set()
    for link in range(*np.searchsorted(occurrences, [first, end])):
        occurrence, entry = occurrences[link], entries[link]
        unit, theme, subject = coding.unit_of(entry), coding.themes[entry], coding.subjects[entry]
        place = (
            sentences.evidence(occurrence)
            if unit == NONE
            else units.evidence(occurrence, units.reading.spans[unit])
        )
        found.add((place.start - start, place.end - start, theme, subject))
    own = coding.pairs[1][slice(*np.searchsorted(coding.pairs[0], [record, record + 1]))]
    cells = document.record
    return RecordView(
        row,
        document.text[start:stop],
        document.source,
        tuple(zip(cells.names, map(cell_text, cells.cells), strict=True)) if cells else (),
        tuple(themes[at].id for at in own),
        tuple(
            UnitView(a, b, themes[t].id if t >= 0 else None, subjects[s].id if s >= 0 else None)
            for a, b, t, s in sorted(found)
        ),
        answer is not None and not answer.is_sampled,
        answer is not None and answer.is_sampled,
    )
