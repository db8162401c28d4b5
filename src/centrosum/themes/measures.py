"""What can be measured of a statement against the members of its cluster."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from centrosum.text.english import FIRST_PLURAL, FIRST_SINGULAR, is_dangling, is_negation
from centrosum.text.tokens import STOP_WORDS, TOKEN, capitalize, stem, words
from centrosum.themes.cluster import Cluster
from centrosum.themes.space import Placed, Space
from centrosum.themes.traits import DANGLING, FILLER, QUESTION, STORY, VERDICT, WHOLE, phrases

NEAR = 0.45
_WITNESSES = 60
_CLOSEST = 5
_TAKES_A_SIDE = 0.2


class Origin(NamedTuple):
    """How the decoder came by a statement. All are 0 for a quote."""

    surprise: float = 0.0
    """Minus its log-probability per token."""
    worst_surprise: float = 0.0
    views: float = 0.0
    """The share of the cluster's samples from which it was written."""


class Measures(NamedTuple):
    surprise: float
    worst_surprise: float
    views: float

    # The statement by itself
    length: float
    content_words: float
    whole: float
    dangling: float
    statement: float
    story: float
    personal: float
    has_name: float
    is_joined: float
    new_pairs: float
    """Word pairs that neither the written statements nor the members hold."""
    new_triples: float

    # Against the members
    centred: float
    reach: float
    """The share of members that are near it."""
    cosine: float
    closest: float
    rarest_word: float
    """The share of members that use its least used word."""
    mean_word: float
    commonest_word: float
    unused_words: float
    together: float
    """The share of members that use its two rarest words together."""
    in_order: float
    """The share that put its content words in the same order."""
    echoed_pairs: float
    side_gap: float
    allies: float
    """The share of members on its side."""
    opponents: float
    both_sides: float
    """How far it takes no side where the members take both."""
    question_gap: float
    verdict_gap: float
    negation_gap: float

    # The cluster by itself
    size: float
    cohesion: float
    no_point: float
    dispute: float


def of_cluster(space: Space, cluster: Cluster) -> tuple[float, ...]:
    """The last of the `Measures`."""
    rows = cluster.core(1, _WITNESSES)
    traits = space.all.traits.take(rows)
    return (
        float(np.log(len(cluster.members))),
        float((space.all.own[rows] @ cluster.centroid).mean()),
        float(traits.kind[:, [STORY, FILLER]].sum(axis=1).mean()),
        float(traits.leaning.std()),
    )


class Witnesses:
    """An even sample of a cluster's members, taken apart into words."""

    def __init__(self, space: Space, cluster: Cluster) -> None:
        self._space, self._cluster = space, cluster
        self._rows = cluster.core(1, _WITNESSES)
        self._members = members = space.all.take(self._rows)
        said = [words(text) for text in members.texts]
        self._places = [{stem(w): at for at, w in reversed([*enumerate(row)])} for row in said]
        self._negated = np.array([any(map(is_negation, row)) for row in said])
        self._pairs = Counter[tuple[str, ...]](
            pair for row in said for pair in {*pairwise(("^", *row, "$"))}
        )
        self._of_itself = of_cluster(space, cluster)

    def spelled(self, drafts: Sequence[Sequence[str]]) -> list[str]:
        """With the capitals that the members give each word, other than at a sentence's start."""
        spellings = Counter(
            token.replace("’", "'")
            for text in self._members.texts
            if not (text.isupper() or text.istitle())
            for place, token in enumerate(TOKEN.findall(text))
            if place or token[1:] != token[1:].lower()
        )
        usual: dict[str, str] = {}
        for spelling in sorted(spellings, key=lambda token: (-spellings[token], token.swapcase())):
            # One writer's capital on an everyday word does not make it a name.
            if spellings[spelling] > 2 or not self._space.model.is_familiar([spelling.lower()]):
                usual.setdefault(spelling.lower(), spelling)
        cased = ([w if w in STOP_WORDS else usual.get(w, w) for w in draft] for draft in drafts)
        return [capitalize(" ".join(draft)) + "." for draft in cased]

    def bearers(self, placed: Placed) -> int:
        """How many writers say something near it."""
        cosines = self._space.cosines(self._members.vectors, placed.vectors[0])
        near = np.maximum(self._members.own @ placed.own[0], cosines) >= NEAR
        return len(self._space.sentences.records_with(self._rows[near]))

    def measure(self, placed: Placed, origin: Origin) -> Measures:
        """`placed` holds one text."""
        return Measures(*origin, *self._by_itself(placed), *self._against(placed), *self._of_itself)

    def _by_itself(self, placed: Placed) -> list[float]:
        text, traits, model = placed.texts[0], placed.traits, self._space.model
        said = words(text)
        pairs, triples = phrases(said, lambda word: model.is_familiar([word]))
        found: tuple[Any, ...] = (
            np.log(len(said) + 1),
            np.log(1 + sum(word not in STOP_WORDS for word in said)),
            traits.form[0, WHOLE],
            max(traits.form[0, DANGLING], is_dangling(said, about_one_thing=True)),
            np.log(traits.statement[0] + 1e-3),
            traits.kind[0, STORY] + traits.kind[0, FILLER],
            not (FIRST_SINGULAR | FIRST_PLURAL).isdisjoint(said),
            any(word[0].isupper() and len(word) > 1 for word in text.split()[1:]),
            "and" in said or "but" in said or "," in text,
            sum(not (self._pairs[pair] or model.is_familiar(pair)) for pair in pairs),
            np.mean([not model.is_familiar(triple) for triple in triples] or [True]),
        )
        return [float(value) for value in found]

    def _against(self, placed: Placed) -> list[float]:
        cluster, members, traits = self._cluster, self._members, placed.traits
        said = words(placed.texts[0])
        roots = [stem(word) for word in said if word not in STOP_WORDS] or [""]
        places = np.array([[row.get(root, -1) for row in self._places] for root in roots])
        uses = places >= 0
        shares = uses.mean(axis=1)
        used = np.flatnonzero(shares)
        rarest = used[np.argsort(shares[used], kind="stable")] if len(used) else np.zeros(1, int)
        in_order = uses[used[:-1]] & (np.diff(places[used], axis=0) > 0)
        near = self._space.likeness(members.own, members.traits.leaning, placed.own, traits.leaning)
        cosines = self._space.cosines(members.vectors, placed.vectors[0])
        closest = np.argsort(-cosines, kind="stable")[:_CLOSEST]
        leaning, sides = traits.leaning[0], members.traits.leaning
        found: tuple[Any, ...] = (
            placed.own[0] @ cluster.centroid,
            np.mean(near >= NEAR),
            cosines.mean(),
            cosines[closest].mean(),
            np.sqrt(shares[rarest[0]]),
            shares.mean(),
            shares.max(),
            len(roots) - len(used),
            np.sqrt(uses[rarest[:2]].all(axis=0).mean()),
            np.sqrt(in_order.mean(axis=1).min(initial=shares.max())),
            np.mean([self._pairs[pair] > 0 for pair in pairwise(said)] or [False]),
            abs(leaning - cluster.leaning),
            np.mean(leaning * sides > _TAKES_A_SIDE),
            np.mean(leaning * sides < -_TAKES_A_SIDE),
            (1 - abs(leaning)) * min(np.mean(side * sides > _TAKES_A_SIDE) for side in (1, -1)),
            abs(traits.side[0, QUESTION] - members.traits.side[:, QUESTION].mean()),
            abs(traits.kind[0, VERDICT] - cluster.is_verdict),
            abs(any(map(is_negation, said)) - self._negated[closest].mean()),
        )
        return [float(value) for value in found]
