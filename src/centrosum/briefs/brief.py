"""A summary of a document, or of so many words, from whole sentences and decoded statements."""

import math
from collections.abc import Sequence

import numpy as np

from centrosum.arrays import Flags, Floats, Integers, Vectors, best_first, distinct
from centrosum.briefs import consensus
from centrosum.briefs.importance import importance
from centrosum.budget import Budget
from centrosum.encoders.heads import STORY
from centrosum.text import english
from centrosum.text.tokens import content_stems, words
from centrosum.themes.choose import MOST_THEMES, State, ranked
from centrosum.themes.cluster import Cluster, Clusters
from centrosum.themes.statements import Statement
from centrosum.themes.units import Units

_CANDIDATES = 600
_AUDIENCE = 1500
_MOST_FOR_PROSE = 10
_MANY_RECORDS = 60
_WORDS_PER_THEME = 4
_LAST_RESORT = 1000.0
_NO_CLUSTER = -1


def natural_length(units: Units) -> int:
    """How many sentences a document gets where no length is given."""
    sentences = units.sentences.counts[distinct(units.owners)].sum()
    return min(round(0.7 * math.sqrt(sentences)), _MOST_FOR_PROSE)


def brief(
    units: Units, clusters: Clusters, state: State | None, budget: Budget, prose: bool
) -> list[Statement]:
    """`state` is given where a decoder may write some of the lines."""
    whole = units.whole
    weights, centre = importance(whole, prose)
    largest, major = ([], 0) if prose else ranked(units, clusters)
    rows = np.flatnonzero(~whole.is_non_answer)
    if major and units.record_count >= _MANY_RECORDS:
        # Among many writers, a line goes to nothing that only one or two have said.
        members = np.concatenate([each.members for each in (*largest[:major], *clusters.verdicts)])
        rows = np.flatnonzero(np.isin(whole.owners, units.owners[members]))
    if not len(rows):
        return []
    if len(rows) > _CANDIDATES:
        promise = consensus.promise(whole.texts, weights, budget)[rows]
        rows = np.sort(rows[best_first(promise)[:_CANDIDATES]])
    length = consensus.target_words(budget)
    stated = state(largest[: min(1 + length // _WORDS_PER_THEME, MOST_THEMES)]) if state else []
    decoded = [each for some in stated for each in some if each.kind == "decoded"]
    offer = _Offer(units, prose, [] if prose else [*largest, *clusters.verdicts], rows, decoded)
    merits, reach = offer.merits(weights, centre), offer.reach(weights, length)
    field = consensus.Field(offer.texts, merits, reach, offer.repeats, *offer.echo)
    return [offer.statement(pick) for pick in consensus.choose(field, whole.texts, weights, budget)]


class _Offer:
    """The sentences at `rows`, then the `decoded` ones. Gains are those of `consensus`."""

    def __init__(
        self,
        units: Units,
        prose: bool,
        clusters: Sequence[Cluster],
        rows: Integers,
        decoded: Sequence[Statement],
    ) -> None:
        self._whole, self._prose, self._rows = (whole := units.whole), prose, rows
        self._clusters, self._decoded, self._weights = clusters, decoded, units.weights
        said = units.place([each.text for each in decoded])
        self.texts = [*(whole.texts[row] for row in rows.tolist()), *said.texts]
        self._wordings = np.concatenate([whole.wordings[rows], said.wordings])
        self._points = np.concatenate([whole.theme_vectors[rows], said.theme_vectors])
        self._leanings = np.concatenate([whole.leanings[rows], said.leanings])
        self._gists = [frozenset(content_stems(text)) for text in self.texts]
        # A sentence that makes several points speaks for the largest of them.
        homes = np.full(len(units.sentences.texts), _NO_CLUSTER)
        for index, cluster in reversed([*enumerate(clusters)]):
            homes[units.owners[cluster.members]] = index
        own = (clusters.index(each.cluster) for each in decoded)
        self._homes = np.array([*homes[whole.owners[rows]], *own])

    @property
    def echo(self) -> tuple[float, float]:
        """The cost of a word that is used again, and the greatest share of such in a sentence.

        One document returns to its subject; several on one story repeat each other.
        """
        weights, documents = self._weights, self._whole.sentences.documents
        if not self._prose:
            return weights.echo_cost, weights.most_echo
        return 0.0, weights.most_news_echo if documents[0] != documents[-1] else 1.0

    def merits(self, importance: Floats, centre: Vectors) -> Floats:
        weights, quotes = self._weights, len(self._rows)
        said = [words(text) for text in self.texts]
        sizes = np.array([max(len(row), 1) for row in said])
        gains = weights.central_word_gain * self._whole.cosines(self._wordings, centre).astype(
            float
        )
        if self._prose:
            gains[:quotes] += (
                weights.well_placed_word_gain * np.log(importance / importance.mean())[self._rows]
            )
        merits = sizes * (gains - weights.word_cost)
        merits[quotes:] += weights.written_gain
        if self._whole.reader.points is not None:
            merits[:quotes] -= self._blemishes(said[:quotes])
        return np.asarray(merits)

    def _blemishes(self, said: list[list[str]]) -> Floats:
        """The cost of falling short of a clean, impersonal English statement."""
        weights, prose, found = self._weights, self._prose, self._whole.meanings.take(self._rows)
        flaws = np.array(
            [(t.split()[0].islower() or t[-1].isalnum()) / 2 for t in self.texts[: len(said)]]
        )
        if prose:
            flaws += [english.points_away(row) for row in said]
        else:
            flaws += found.kinds[:, STORY] / 2 + weights.unclear * (1 - found.clarity)
        strangers = english.FIRST_SINGULAR | english.HE_OR_SHE
        strangers |= english.SECOND_PERSON if prose else english.FIRST_PLURAL
        cost = weights.prose_flaw_cost if prose else weights.flaw_cost
        return np.asarray(
            cost * flaws * [len(row) + 6 for row in said]
            + [weights.personal_word_cost * sum(word in strangers for word in row) for row in said]
            + [_LAST_RESORT * english.is_dangling(row, not prose) for row in said]
        )

    def reach(self, importance: Floats, length: int) -> Vectors:
        whole, heard = self._whole, slice(_AUDIENCE)
        agreement = whole.cosines(self._wordings, whole.wordings[heard])
        if not self._prose:
            against = np.outer(self._leanings, whole.leanings[heard]).clip(max=0)
            alike = (
                whole.cosines(self._points, whole.theme_vectors[heard])
                - self._weights.common_ground
            )
            agreement = (agreement + alike + self._weights.opposition * against) / 2
        gains = length * self._weights.reach_gain * importance[heard] / importance[heard].sum()
        return np.asarray(((agreement - 0.2) / 0.4).clip(0, 1) * gains, np.float32)

    def repeats(self, pick: int) -> Flags:
        weights, said = self._weights, self._gists[pick]
        # One word alone does not use up its topic.
        shared = [
            gist <= said or len(said & gist) / max(2, min(len(said), len(gist)))
            for gist in self._gists
        ]
        cosines = self._whole.cosines(self._wordings, self._wordings[pick])
        most = weights.same_prose_meaning if self._prose else weights.same_meaning
        alike = (cosines > most) | (np.array(shared) > weights.same_words)
        if self._prose:
            return np.asarray(alike)
        opposed = self._leanings * self._leanings[pick] < -0.15
        at_home = (self._homes == self._homes[pick]) & (self._homes != _NO_CLUSTER)
        return np.asarray((alike & ~opposed) | at_home)

    def statement(self, pick: int) -> Statement:
        if pick >= len(self._rows):
            return self._decoded[pick - len(self._rows)]
        home = self._homes[pick]
        return Statement(
            self.texts[pick], "extracted", None if home == _NO_CLUSTER else self._clusters[home]
        )
