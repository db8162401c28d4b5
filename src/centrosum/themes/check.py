"""What stands for a cluster: a sentence of the decoder's that passes the check, or else a quote.

Logistic models weigh the measures. `benchmarks/fit_check.py` fits them, to model-labelled
statements from validation inputs, and writes `check.json`.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Floats, best_first
from centrosum.themes.cluster import Cluster
from centrosum.themes.measures import Measures, Origin, Witnesses
from centrosum.themes.space import Placed, Space
from centrosum.themes.statement import Statement, quote_merits

FITTED = Path(__file__).with_name("check.json")
_QUOTES = 5
_SEVERAL = 3


class Written(NamedTuple):
    words: Sequence[str]
    origin: Origin


class Candidate(NamedTuple):
    placed: Placed
    is_decoded: bool
    measures: Measures
    is_borne_out: bool = True


def candidates(
    space: Space, clusters: Sequence[Cluster], drafts: Sequence[Sequence[Written]]
) -> list[list[Candidate]]:
    """For each cluster, its drafts and its best quotes, measured."""
    witnesses = [Witnesses(space, cluster) for cluster in clusters]
    texts = [w.spelled([d.words for d in some]) for w, some in zip(witnesses, drafts, strict=True)]
    everything = space.place([text for some in texts for text in some])
    each = (everything.take(row) for row in np.arange(len(everything.texts))[:, None])
    found = []
    for cluster, heard, some in zip(clusters, witnesses, drafts, strict=True):
        rows = cluster.members
        merits = space.all.own[rows] @ cluster.centroid + quote_merits(space, rows)
        quotes = map(space.all.take, rows[best_first(merits)[:_QUOTES], None])
        found.append([Candidate(quote, False, heard.measure(quote, Origin())) for quote in quotes])
        for draft, placed in zip(some, each, strict=False):
            on_its_side = placed.traits.leaning[0] * cluster.leaning > -space.weights.other_side / 2
            is_borne_out = on_its_side and heard.bearers(placed) >= min(_SEVERAL, len(rows))
            measures = heard.measure(placed, draft.origin)
            # A comparison that is turned round has the same words, and the same vector.
            is_borne_out &= "than" not in draft.words or measures.in_order > 0
            found[-1].append(Candidate(placed, True, measures, is_borne_out))
    return found


def statements(space: Space, cluster: Cluster, options: Sequence[Candidate]) -> list[Statement]:
    """Those that may stand, best first. There is always a quote among them."""
    weights, scored = space.weights, []
    for option in options:
        kind = "decoded" if option.is_decoded else "extracted"
        usable, wrong = (chance(f"{kind} {name}", option.measures) for name in ("usable", "wrong"))
        merit = usable - weights.wrong_cost * wrong + weights.written_lead * option.is_decoded
        is_sound = wrong <= weights.most_wrong and option.measures.surprise <= weights.most_surprise
        if not option.is_decoded or (option.is_borne_out and is_sound):
            text, own = option.placed.texts[0], option.placed.own[0]
            scored.append(
                (
                    merit,
                    Statement(
                        text, "decoded" if option.is_decoded else "extracted", own, cluster, usable
                    ),
                )
            )
    return [statement for _, statement in sorted(scored, key=lambda pair: -pair[0])]


def chance(model: str, measures: Measures) -> float:
    """That a statement is usable, or wrong: broken or false."""
    weights = _fitted()[model]
    return float(0.5 + 0.5 * np.tanh((weights[0] + weights[1:] @ measures) / 2))


@cache
def _fitted() -> dict[str, Floats]:
    stored = json.loads(FITTED.read_bytes())
    names = ("constant", *Measures._fields)
    return {
        model: np.array([found.get(name, 0) for name in names]) for model, found in stored.items()
    }
