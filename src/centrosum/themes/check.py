"""The check of a decoded statement against the members of its cluster."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Integers
from centrosum.decoder.check_model import CheckModel
from centrosum.decoder.statements import Draft
from centrosum.encoders.heads import POINT
from centrosum.text.english import is_negation
from centrosum.text.tokens import STOP_WORDS, TOKEN, capitalize, content_stems, stem, words
from centrosum.themes.cluster import Cluster, centroid
from centrosum.themes.units import Placed, Units

_SAMPLED = 40
_CLOSEST = 6
_AGREES = 0.6
"""The cosine from which a member makes a statement's point."""


class Measures(NamedTuple):
    surprise: float
    """The decoder's own: minus its log-probability per token."""
    worst_surprise: float
    length: float
    clarity: float
    point: float
    centred: float
    """The cosine from its point to the cluster's."""
    agreeing: float
    """The share of members that make its point."""
    wording: float
    """The cosine from its words to those of the closest members."""
    rarest_word: float
    """The share of members that use its least used word, among the words that any use."""
    commonest_word: float
    unused_words: float
    unheard_words: float
    """How many of those nobody in the whole group uses."""
    unused_subject: float
    """Whether the words that name its subject are all unused."""
    echoed_pairs: float
    """The share of its word pairs that some member has."""
    in_order: float
    """The share of members that put its words in the same order."""
    side_gap: float
    negation_gap: float
    size: float
    cohesion: float


class Members:
    """An even sample of a cluster's members, taken apart into words."""

    def __init__(self, units: Units, cluster: Cluster) -> None:
        self.units, self.cluster, self.rows = units, cluster, cluster.core(1, _SAMPLED)
        self._texts = [units.texts[row] for row in self.rows.tolist()]

    @cached_property
    def said(self) -> list[list[str]]:
        return [words(text) for text in self._texts]

    @cached_property
    def places(self) -> list[dict[str, int]]:
        """Where each member first uses each stem."""
        return [{stem(w): at for at, w in reversed([*enumerate(each)])} for each in self.said]

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return {pair for each in self.said for pair in pairwise(each)}

    def spelled(self, drafts: Sequence[Draft]) -> list[str]:
        """With the capitals that most members give each word, other than at a sentence's start."""
        spellings = Counter(
            token.replace("’", "'")
            for text in self._texts
            if not (text.isupper() or text.istitle())
            for place, token in enumerate(TOKEN.findall(text))
            if place or token[1:] != token[1:].lower()
        )
        usual: dict[str, str] = {}
        for spelling in sorted(spellings, key=lambda token: (-spellings[token], token.swapcase())):
            # One writer's capital does not make a word a name.
            if spellings[spelling] > 1:
                usual.setdefault(spelling.lower(), spelling)
        cased = ([w if w in STOP_WORDS else usual.get(w, w) for w in d.words] for d in drafts)
        return [capitalize(" ".join(each)) + "." for each in cased]


def check(
    model: CheckModel, members: Members, drafts: Sequence[Draft], said: Placed, rows: Integers
) -> Iterator[tuple[int, float]]:
    """The drafts that pass, as rows of `said`, each with its chance of being specific and true."""
    for draft, row in zip(drafts, rows.tolist(), strict=True):
        measures = measure(members, draft, said, row)
        if is_borne_out(members, draft, measures):
            good, wrong = model.chances(measures._asdict(), said.reading.states[row])
            if wrong <= model.most_wrong:
                yield row, good


def is_borne_out(members: Members, draft: Draft, measures: Measures) -> bool:
    """What every draft must meet, however likely the fitted models find it."""
    return (
        measures.surprise <= members.units.weights.most_surprise
        and measures.centred >= _AGREES
        and measures.side_gap < 1
        # A comparison that is turned round has the same words, and the same vector.
        and ("than" not in draft.words or measures.in_order > 0)
        and not replaces_their_word(members, draft)
    )


def replaces_their_word(members: Members, draft: Draft) -> bool:
    """Whether it says "too high" where members say "too low", or the like.

    Opposites lie close in every vector. But they follow the same words, so a word that no member
    uses is refused where a fifth of them put another word in its very place.
    """
    used = {root for places in members.places for root in places}
    for before, word in pairwise(draft.words):
        if word not in STOP_WORDS and stem(word) not in used:
            theirs = sum(
                any(one == before and other not in STOP_WORDS for one, other in pairwise(each))
                for each in members.said
            )
            if theirs >= max(1, len(members.said) // 5):
                return True
    return False


def measure(members: Members, draft: Draft, said: Placed, row: int) -> Measures:
    units, rows = members.units, members.rows
    theirs, own = units.meanings, said.meanings
    middle = centroid(theirs.points, members.cluster.members)
    cosines = theirs.points[rows] @ own.points[row]
    closest = np.argsort(-cosines, kind="stable")[:_CLOSEST]
    roots = [stem(word) for word in draft.words if word not in STOP_WORDS] or [""]
    places = np.array([[each.get(root, -1) for each in members.places] for root in roots])
    shares = (places >= 0).mean(axis=1)
    used = np.flatnonzero(shares)
    in_order = (places[used[:-1]] >= 0) & (np.diff(places[used], axis=0) > 0)
    name = {*content_stems(said.texts[row][slice(*said.reading.names[row])])}
    negated = np.mean([any(map(is_negation, members.said[at])) for at in closest])
    found = (
        np.mean(draft.surprises),
        max(draft.surprises),
        np.log(len(draft.words)),
        own.clarity[row],
        own.kinds[row, POINT],
        own.points[row] @ middle,
        np.mean(cosines >= _AGREES),
        (theirs.wordings[rows[closest]] @ own.wordings[row]).mean(),
        np.sqrt(shares[used].min(initial=shares.max())),
        shares.max(),
        len(roots) - len(used),
        sum(root not in units.stems for root in roots),
        bool(name) and all(name.isdisjoint(each) for each in members.places),
        np.mean([pair in members.pairs for pair in pairwise(draft.words)]),
        np.sqrt(in_order.mean(axis=1).min(initial=shares.max())),
        abs(said.leanings[row] - units.leanings[rows].mean()),
        abs(any(map(is_negation, draft.words)) - negated),
        np.log(len(members.cluster.members)),
        (theirs.points[rows] @ middle).mean(),
    )
    return Measures(*map(float, found))  # type: ignore[arg-type]
