"""Whether a group is feedback or running prose."""

import numpy as np

from centrosum.arrays import Floats, distinct, unit
from centrosum.encoders.heads import COMPLAINT, PRAISE
from centrosum.summary import GENRE_NOTE, Genre
from centrosum.text import english
from centrosum.text.tokens import words
from centrosum.themes.units import Units

_PROSE_SENTENCES = 6
_FLOW = 0.03
_DOUBT = 0.2
_CHATTER_AGAINST_FLOW = 0.15
_LOOKED_AT = 3000
_MANY_DOCUMENTS, _LONG_DOCUMENT = 30, 40
_CELL_SENTENCES, _JUDGING = 15, 0.3
_NOTES = {
    "feedback": f"{GENRE_NOTE}feedback, and coded by theme; --genre prose would pick key sentences",
    "prose": f"{GENRE_NOTE}prose, for its key sentences; --genre feedback would count themes",
}


def guess_genre(units: Units) -> tuple[Genre, tuple[str, ...]]:
    """And a note, where the documents are long enough for it to be in doubt."""
    sentences = units.sentences
    documents = distinct(sentences.documents)
    sources = [sentences.sources[index] for index in documents[:_LOOKED_AT]]
    if any(source.turns for source in sources):
        return "prose", (_NOTES["prose"],)
    sizes = np.bincount(sentences.documents[sentences.first])
    usual = np.median(sizes[sentences.documents[sentences.first]])
    if usual < _PROSE_SENTENCES:
        return "feedback", ()
    is_many = len(documents) >= _MANY_DOCUMENTS and usual < _LONG_DOCUMENT
    are_cells = usual < _CELL_SENTENCES and all(source.row for source in sources)
    is_feedback = (
        is_many or (are_cells and judging(units).mean() > _JUDGING) or not _flows(units.whole)
    )
    genre: Genre = "feedback" if is_feedback else "prose"
    return genre, (_NOTES[genre],)


def _flows(whole: Units) -> bool:
    """Whether its sentences follow on from each other, and report more than they judge."""
    sentences = whole.sentences
    follows = np.flatnonzero(
        (np.diff(sentences.documents) == 0) & (np.diff(sentences.positions) == 1)
    )
    before, after = sentences.rows[follows], sentences.rows[follows + 1]
    known = (before != after) & (np.maximum(before, after) < len(whole))
    centred = unit(whole.wordings - whole.wordings.mean(axis=0))
    # Centring alone leaves any two of n vectors at a cosine of -1 / (n - 1).
    flow = (centred[before[known]] * centred[after[known]]).sum() / max(known.sum(), 1) + 1 / (
        len(whole) - 1
    )
    said = [words(text) for text in whole.texts[:_LOOKED_AT]]
    personal = np.array([not english.FIRST_SINGULAR.isdisjoint(row) for row in said])
    reported = np.array([not {"said", "says", "according"}.isdisjoint(row) for row in said])
    # Bad news reads as a complaint, so a side says less than the first person does.
    chatter = np.mean(2 * personal + judging(whole)[:_LOOKED_AT] / 2 - 2 * (reported & ~personal))
    # Few sentences measure flow roughly, and a short text is more often an article than a list.
    return bool(flow + _DOUBT / np.sqrt(len(whole)) - _CHATTER_AGAINST_FLOW * chatter > _FLOW)


def judging(units: Units) -> Floats:
    """The probability that each praises or complains."""
    return np.asarray(units.meanings.sides[:, [PRAISE, COMPLAINT]].sum(axis=1), float)
