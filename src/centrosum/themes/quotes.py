"""The member that best speaks for a cluster."""

from typing import NamedTuple

import numpy as np

from centrosum.arrays import Flags, Floats, Integers, best_first
from centrosum.encoders.heads import POINT
from centrosum.text import english
from centrosum.text.tokens import words
from centrosum.themes.cluster import Cluster, centroid
from centrosum.themes.units import Units

_CANDIDATES = 150
_CLEAR_CLAUSE, _CLAUSE_WORDS = 0.2, 3


class QuoteMeasures(NamedTuple):
    """An entry for each candidate."""

    centred: Floats
    """The cosine from its point to the cluster's."""
    outright: Floats
    """The cosine from its own words to the cluster's point: whether it says it, or implies it."""
    point: Floats
    long: Floats
    untidy: Floats
    cohesion: Floats
    """The members' mean cosine to their centroid."""


def measure_quotes(units: Units, rows: Integers, members: Integers) -> QuoteMeasures:
    found, texts = units.meanings, [units.texts[row] for row in rows.tolist()]
    lengths = np.array([len(words(text)) for text in texts])
    middle = centroid(found.points, members)
    measures = (
        found.points[rows] @ middle,
        found.wordings[rows] @ middle,
        found.kinds[rows, POINT],
        np.log(lengths.clip(8) / 8),
        [text.isupper() or not text[0].isupper() for text in texts],
        np.full(len(rows), (found.points[members] @ middle).mean()),
    )
    return QuoteMeasures(*(np.asarray(each, np.float64) for each in measures))


def quote_merits(units: Units, rows: Integers, members: Integers) -> Floats:
    """The log-odds that each of `rows` would be a specific statement for `members`."""
    measures = measure_quotes(units, rows, members)
    return np.asarray(units.weights.quote_base + np.dot(units.weights.quote, measures))


def stands_alone(units: Units, rows: Integers) -> Flags:
    """A short or unclear clause may owe its point to the rest of its sentence, such as an "if"."""
    is_long = [len(words(units.texts[row])) >= _CLAUSE_WORDS for row in rows.tolist()]
    is_clear = units.meanings.clarity[rows] >= _CLEAR_CLAUSE
    return np.asarray(units.is_whole[rows] | (is_clear & np.array(is_long, bool)))


def best_quotes(units: Units, cluster: Cluster) -> tuple[Integers, Floats]:
    """Members and their merits, best first."""
    rows = cluster.members
    if cluster.is_verdict and (is_bare := (units.is_verdict & units.is_whole)[rows]).any():
        rows = rows[is_bare]
    rows = rows[:_CANDIDATES]
    merits, said = quote_merits(units, rows, cluster.members), (units.texts[row] for row in rows)
    dangling = [english.is_dangling(words(text), about_one_thing=True) for text in said]
    # Merits were judged beside the members, where a quote that needs its context seems clear.
    unclear = 1 - units.meanings.clarity[rows] + dangling + ~stands_alone(units, rows)
    order = best_first(merits - units.weights.unclear_quote * unclear)
    return rows[order], merits[order]
