"""What stands for a cluster: a sentence of the decoder's that passes the check, or a quote."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from centrosum.arrays import best_first
from centrosum.summary import Kind
from centrosum.themes.chances import chances
from centrosum.themes.cluster import Cluster
from centrosum.themes.measures import Measures, Origin, Witnesses
from centrosum.themes.space import Placed, Space
from centrosum.themes.statement import Statement, quote_merits

_QUOTES = 5
_SEVERAL = 3


class Written(NamedTuple):
    words: Sequence[str]
    origin: Origin


class Candidate(NamedTuple):
    placed: Placed
    kind: Kind
    measures: Measures


def candidates(
    space: Space, clusters: Sequence[Cluster], drafts: Sequence[Sequence[Written]]
) -> list[list[Candidate]]:
    """For each cluster, its best quotes and the drafts that its members bear out, measured."""
    witnesses = [Witnesses(space, cluster) for cluster in clusters]
    texts = [w.spelled([d.words for d in some]) for w, some in zip(witnesses, drafts, strict=True)]
    everything = space.place([text for some in texts for text in some])
    each = (everything.take(row) for row in np.arange(len(everything.texts))[:, None])
    found = []
    for cluster, heard, some in zip(clusters, witnesses, drafts, strict=True):
        rows = cluster.members
        merits = space.all.own[rows] @ cluster.centroid + quote_merits(space, rows)
        quotes = map(space.all.take, rows[best_first(merits)[:_QUOTES], None])
        options = [Candidate(one, "extracted", heard.measure(one, Origin())) for one in quotes]
        for draft, placed in zip(some, each, strict=False):
            on_its_side = placed.traits.leaning[0] * cluster.leaning > -space.weights.other_side / 2
            if on_its_side and heard.bearers(placed) >= min(_SEVERAL, len(rows)):
                measures = heard.measure(placed, draft.origin)
                # A comparison that is turned round has the same words, and the same vector.
                if "than" not in draft.words or measures.in_order > 0:
                    options.append(Candidate(placed, "decoded", measures))
        found.append(options)
    return found


def statements(space: Space, cluster: Cluster, options: Sequence[Candidate]) -> list[Statement]:
    """Those that may stand, best first. There is always a quote among them."""
    weights, scored = space.weights, []
    lead = weights.written_lead * len(cluster.members) / (len(cluster.members) + weights.quotable)
    for kind in dict.fromkeys(option.kind for option in options):
        placed, _, measures = zip(*(each for each in options if each.kind == kind), strict=True)
        texts = [each.texts[0] for each in placed]
        usable, wrong = (chances(f"{kind} {name}", measures, texts) for name in ("usable", "wrong"))
        merits = usable - weights.wrong_cost * wrong + lead * (kind == "decoded")
        merits += [weights.detail_gain * each.centred for each in measures]
        for index, text in enumerate(texts):
            is_likely = measures[index].surprise <= weights.most_surprise
            if kind == "extracted" or (is_likely and wrong[index] <= weights.most_wrong):
                scored.append((merits[index], Statement(text, kind, placed[index].own[0], cluster)))
    return [statement for _, statement in sorted(scored, key=lambda pair: -pair[0])]
