"""The member that best speaks for a cluster."""

from typing import NamedTuple

import numpy as np

from centrosum.arrays import Floats, Integers, best_first
from centrosum.encoders.heads import POINT
from centrosum.text import english
from centrosum.text.tokens import words
from centrosum.themes.cluster import Cluster, centroid
from centrosum.themes.units import Units

_CANDIDATES = 150


class QuoteMeasures(NamedTuple):
    """An entry for each candidate."""

    centred: Floats
    """The cosine from its point to the cluster's."""
    outright: Floats
    """The cosine from its own words to the cluster's point: whether it says it, or implies it."""
    clarity: Floats
    point: Floats
    long: Floats
    short: Floats
    part: Floats
    """It is a clause of a longer sentence."""
    personal: Floats
    dangling: Floats
    untidy: Floats


def measure_quotes(units: Units, rows: Integers, members: Integers) -> QuoteMeasures:
    found, texts = units.meanings, [units.texts[row] for row in rows.tolist()]
    said = [words(text) for text in texts]
    lengths = np.array([len(each) for each in said])
    middle = centroid(units, found.points, members)
    clarity = found.clarity[rows].clip(0.01, 0.99)
    measures = (
        found.points[rows] @ middle,
        found.wordings[rows] @ middle,
        np.log(clarity / (1 - clarity)),
        found.kinds[rows, POINT],
        np.log(lengths.clip(8) / 8),
        (4 - lengths).clip(0),
        ~units.is_whole[rows],
        [not english.FIRST_SINGULAR.isdisjoint(each) for each in said],
        [english.is_dangling(each, about_one_thing=True) for each in said],
        [text.isupper() or not text[0].isupper() for text in texts],
    )
    return QuoteMeasures(*(np.asarray(each, np.float64) for each in measures))


def quote_merits(units: Units, rows: Integers, members: Integers) -> Floats:
    """The log-odds that each of `rows` would be a specific statement for `members`."""
    measures = measure_quotes(units, rows, members)
    return np.asarray(units.weights.quote_base + np.dot(units.weights.quote, measures))


def best_quotes(units: Units, cluster: Cluster) -> tuple[Integers, Floats]:
    """Members and their merits, best first."""
    rows = cluster.members[:_CANDIDATES]
    merits = quote_merits(units, rows, cluster.members)
    order = best_first(merits)
    return rows[order], merits[order]
