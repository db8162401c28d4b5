"""Whether a statement that the decoder wrote may stand for its cluster.

A logistic model weighs what is measured here. `benchmarks/fit_check.py` fits it to model-labelled
statements from validation inputs.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Floats
from centrosum.text.english import is_negation
from centrosum.text.tokens import STOP_WORDS, TOKEN, capitalize, stem, words
from centrosum.themes.cluster import Cluster
from centrosum.themes.space import Placed, Space
from centrosum.themes.statement import Statement
from centrosum.themes.traits import FILLER, STORY, VERDICT, WHOLE

_WITNESSES = 60
_BEARS_OUT = 0.45
_SEVERAL = 3
_PAIR_WITHIN = 3


class Written(NamedTuple):
    words: Sequence[str]
    surprises: Sequence[float]


class Measures(NamedTuple):
    surprise: float
    """The decoder's, per token."""
    worst_surprise: float
    length: float
    centred: float
    """Its cosine to the centroid."""
    reach: float
    """The share of members that are near it."""
    cosine: float
    """Its mean cosine to the members, by the encoder alone."""
    rarest_word: float
    """The share of members that use its least used word."""
    mean_word: float
    unused_words: float
    together: float
    """The share of members that use its two rarest words together."""
    joined: float
    """The share of its word pairs that some member puts side by side."""
    rarest_pair: float
    side_gap: float
    negation_gap: float
    whole: float
    statement: float
    no_point: float
    verdict_gap: float
    size: float
    cohesion: float


class Verdict(NamedTuple):
    statement: Statement
    measures: Measures
    is_borne_out: bool


def examine(
    space: Space, clusters: Sequence[Cluster], drafts: Sequence[Sequence[Written]]
) -> list[list[Verdict]]:
    witnesses = [_Witnesses(space, cluster) for cluster in clusters]
    texts = [w.spelled(d.words) for w, some in zip(witnesses, drafts, strict=True) for d in some]
    placed, rows = space.place(texts), iter(range(len(texts)))
    return [
        [heard.examine(draft, placed.take(np.array([next(rows)]))) for draft in some]
        for heard, some in zip(witnesses, drafts, strict=True)
    ]


def passed(space: Space, verdicts: Sequence[Verdict]) -> list[Statement]:
    """Those that may stand, best first."""
    weights = space.weights
    scores = np.array([np.dot(weights.check, (1, *v.measures)) for v in verdicts])
    return [
        verdicts[index].statement
        for index in np.argsort(-scores, kind="stable")
        if verdicts[index].is_borne_out
        and scores[index] >= weights.pass_mark
        and verdicts[index].measures.surprise <= weights.most_surprise
    ]


class _Witnesses:
    """An even sample of a cluster's members, taken apart into words."""

    def __init__(self, space: Space, cluster: Cluster) -> None:
        self._space, self._cluster = space, cluster
        self._rows = cluster.core(1, _WITNESSES)
        self._placed = space.all.take(self._rows)
        said = [words(text) for text in self._placed.texts]
        self._stems = [{*map(stem, row)} for row in said]
        self._negated = np.array([any(map(is_negation, row)) for row in said])
        self._pairs = Counter(
            pair
            for roots in ([stem(word) for word in row] for row in said)
            for gap in range(1, _PAIR_WITHIN + 1)
            for pair in {*map(frozenset, zip(roots, roots[gap:], strict=False))}
        )

    def spelled(self, written: Sequence[str]) -> str:
        """With the capitals that the members give each word, other than at a sentence's start."""
        spellings = Counter(
            token.replace("’", "'")
            for text in self._placed.texts
            if not (text.isupper() or text.istitle())
            for place, token in enumerate(TOKEN.findall(text))
            if place or token[1:] != token[1:].lower()
        )
        usual: dict[str, str] = {}
        for spelling in sorted(spellings, key=lambda token: (-spellings[token], token.swapcase())):
            usual.setdefault(spelling.lower(), spelling)
        cased = (w if w in STOP_WORDS and w != "i" else usual.get(w, w) for w in written)
        return capitalize(" ".join(cased)) + "."

    def examine(self, draft: Written, placed: Placed) -> Verdict:
        cluster, members, traits = self._cluster, self._placed, placed.traits
        said = words(placed.texts[0])
        roots = [stem(word) for word in said if word not in STOP_WORDS] or [""]
        uses = np.array([[root in stems for stems in self._stems] for root in roots])
        shares: Floats = uses.mean(axis=1)
        used = np.flatnonzero(shares)
        rarest = used[np.argsort(shares[used], kind="stable")]
        speakers = uses[rarest[0]] if len(used) else np.ones(len(self._rows), bool)
        pairs = [self._pairs[frozenset(pair)] for pair in pairwise(map(stem, said))] or [0]
        leaning = float(traits.leaning[0])
        near = self._space.likeness(
            members.own, members.traits.leaning, placed.own, traits.leaning
        )[:, 0]
        cosines = members.vectors @ placed.vectors[0]
        measures = Measures(
            surprise=float(np.mean(draft.surprises)),
            worst_surprise=max(draft.surprises),
            length=np.log(len(said)),
            centred=float(placed.own[0] @ cluster.centroid),
            reach=float(np.mean(near >= _BEARS_OUT)),
            cosine=float(cosines.mean()),
            rarest_word=float(np.sqrt(shares[rarest[0]])) if len(used) else 0.0,
            mean_word=float(shares.mean()),
            unused_words=float(len(roots) - len(used)),
            together=float(np.sqrt(uses[rarest[:2]].all(axis=0).mean())),
            joined=float(np.mean(np.array(pairs) > 0)),
            rarest_pair=float(np.sqrt(min(1, min(pairs) / len(self._rows)))),
            side_gap=abs(leaning - cluster.leaning),
            negation_gap=abs(any(map(is_negation, said)) - float(self._negated[speakers].mean())),
            whole=float(traits.form[0, WHOLE]),
            statement=float(np.log(traits.statement[0] + 1e-3)),
            no_point=float(members.traits.kind[:, [STORY, FILLER]].sum(axis=1).mean()),
            verdict_gap=abs(float(traits.kind[0, VERDICT]) - cluster.is_verdict),
            size=np.log(len(cluster.members)),
            cohesion=float((members.own @ cluster.centroid).mean()),
        )
        bearers = self._space.writers[self._rows][np.maximum(near, cosines) >= _BEARS_OUT].sum()
        is_borne_out = bearers >= min(_SEVERAL, len(self._rows) - 1) > 0 and (
            leaning * cluster.leaning > -self._space.weights.other_side / 2
        )
        statement = Statement(placed.texts[0], "decoded", placed.own[0], cluster)
        return Verdict(statement, measures, bool(is_borne_out))
