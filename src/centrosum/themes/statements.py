"""What stands for a cluster: a sentence decoded from its centroid, or else a quote."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from centrosum.arrays import Integers, Vectors, unit
from centrosum.decoder.statements import Draft
from centrosum.model.folder import Decoder
from centrosum.summary import Kind
from centrosum.themes.check import Members, check
from centrosum.themes.cluster import Cluster
from centrosum.themes.quotes import best_quotes, stands_alone
from centrosum.themes.units import Units

_SAMPLES = ((0.3, 8), (0.8, 16))
"""The nearest share of a cluster, and how many members are drawn from it."""
_DRAFTS_KEPT = 3


@dataclass(frozen=True, eq=False)
class Statement:
    """A line of a summary, before it is counted."""

    text: str
    kind: Kind
    cluster: Cluster | None = None
    """The units that it speaks for. Without any, it takes those that lie near it."""
    vector: Vectors | None = None
    chance: float = 1.0
    """That it is specific, and true of most of its cluster."""


def state(
    units: Units, clusters: Sequence[Cluster], decoder: Decoder | None
) -> list[list[Statement]]:
    """For each cluster, the drafts that pass the check and its best quote, the best first."""
    quotes = [quote(units, cluster) for cluster in clusters]
    if decoder is None:
        return [[each] for each in quotes]
    drafts = decode(units, clusters, decoder)
    members = [Members(units, cluster) for cluster in clusters]
    said = units.place(
        [text for some, own in zip(drafts, members, strict=True) for text in own.spelled(some)]
    )
    found, start = [], 0
    for cluster, own, some, quoted in zip(clusters, members, drafts, quotes, strict=True):
        rows, start = np.arange(start, start + len(some)), start + len(some)
        passed = [
            Statement(said.texts[row], "decoded", cluster, said.theme_vectors[row], chance)
            for row, chance in check(decoder.check, own, some, said, rows)
        ]
        lead = units.weights.decoded_lead
        found.append(
            sorted([*passed, quoted], key=lambda s: -s.chance - lead * (s.kind == "decoded"))
        )
    return found


def quote(units: Units, cluster: Cluster) -> Statement:
    rows, merits = best_quotes(units, cluster)
    chance = float(0.5 + 0.5 * np.tanh(merits[0] / 2))
    row, sentence = rows[0], units.sentences.texts[units.owners[rows[0]]]
    text = units.texts[row] if stands_alone(units, rows[:1]).all() else sentence
    return Statement(text, "extracted", cluster, units.theme_vectors[row], chance)


def decode(units: Units, clusters: Sequence[Cluster], decoder: Decoder) -> list[list[Draft]]:
    """Each cluster is decoded from two centroids: of its middle, and of most of it."""
    samples = [
        (index, np.array(rows))
        for index, cluster in enumerate(clusters)
        for rows in dict.fromkeys(tuple(cluster.core(*each).tolist()) for each in _SAMPLES)
        if len(rows) > 1 and not cluster.is_verdict
    ]
    found: list[dict[tuple[str, ...], Draft]] = [{} for _ in clusters]
    if samples:
        centroids = unit([decoder_vectors(units, rows, decoder).sum(axis=0) for _, rows in samples])
        members = [[units.texts[row] for row in rows] for _, rows in samples]
        for (index, _), drafts in zip(samples, decoder.write(centroids, members), strict=True):
            for draft in drafts[:_DRAFTS_KEPT]:
                earlier = found[index].get(draft.words, draft)
                found[index][draft.words] = min(earlier, draft, key=lambda d: sum(d.surprises))
    return [list(drafts.values()) for drafts in found]


def decoder_vectors(units: Units, rows: Integers, decoder: Decoder) -> Vectors:
    """Those of the encoder that it was trained on, whichever one found the themes."""
    if decoder.encoder is units.reader.points:
        return units.meanings.points[rows]
    if decoder.encoder is units.reader.other and units.reading.vectors is not None:
        return units.reading.vectors[rows]
    return decoder.encoder.encode([units.texts[row] for row in rows.tolist()])
