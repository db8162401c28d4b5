"""A statement for a cluster, and the theme that it becomes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from centrosum.arrays import Integers, Vectors, unit
from centrosum.summary import Kind
from centrosum.themes.cluster import Cluster
from centrosum.themes.space import Space
from centrosum.themes.theme import Theme
from centrosum.themes.traits import FILLER, STORY, WHOLE

EXAMPLES = 12
_HERDED_FROM = 400


@dataclass(frozen=True, eq=False)
class Statement:
    text: str
    kind: Kind
    own: Vectors
    cluster: Cluster

    def as_theme(self, space: Space, merged: Sequence[Cluster] = ()) -> Theme:
        """`merged` are other clusters that make the same point."""
        others = (text for cluster in merged for text in examples(space, cluster, EXAMPLES // 2))
        return Theme(self.text, (*examples(space, self.cluster), *others), self.kind)


def quote_merits(space: Space, rows: Integers) -> Vectors:
    """How well each sentence would read alone on a slide, whatever it is about."""
    weights, traits = space.weights, space.all.traits.take(rows)
    texts = [space.all.texts[row] for row in rows.tolist()]
    lengths = np.array([text.count(" ") + 1 for text in texts])
    return np.asarray(
        weights.quote_whole * traits.form[:, WHOLE]
        + weights.quote_statement * np.log(traits.statement + 1e-3)
        - weights.quote_length * np.log(lengths.clip(8))
        - weights.quote_case * np.array([text.isupper() or text.islower() for text in texts])
        - weights.quote_story * (traits.kind[:, STORY] + traits.kind[:, FILLER]),
        np.float32,
    )


def examples(space: Space, cluster: Cluster, count: int = EXAMPLES) -> tuple[str, ...]:
    """Members whose mean comes nearest to the centroid, so that a few stand for all."""
    rows = cluster.members[:_HERDED_FROM]
    places = space.all.places[rows]
    chosen: list[int] = []
    total = np.zeros_like(cluster.centroid)
    for _ in range(min(count, len(rows))):
        cosines = unit(total + places) @ cluster.centroid
        cosines[chosen] = -np.inf
        chosen.append(int(cosines.argmax()))
        total += places[chosen[-1]]
    return tuple(space.all.texts[row] for row in rows[chosen])
