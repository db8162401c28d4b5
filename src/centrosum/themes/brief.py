"""The candidates for a summary of a document, or of so many words: quotes and statements."""

import math
from collections.abc import Sequence

import numpy as np

from centrosum.arrays import Flags, Floats, Integers, Vectors
from centrosum.text import english
from centrosum.text.tokens import content_stems, words
from centrosum.themes.cluster import Cluster
from centrosum.themes.space import Space
from centrosum.themes.statement import Statement
from centrosum.themes.theme import Theme
from centrosum.themes.traits import STORY, WHOLE

CANDIDATES = 600
_AUDIENCE = 1500
_MOST_FOR_PROSE = 10
_LAST_RESORT = 1000.0
_NO_CLUSTER = -1


def natural_length(space: Space) -> int:
    """How many sentences a document gets where no length is given."""
    return min(round(0.7 * math.sqrt(len(space.sentences.rows))), _MOST_FOR_PROSE)


class Brief:
    """The sentences at `rows`, then `written`. Gains are those of `selection.consensus`."""

    def __init__(
        self,
        space: Space,
        prose: bool,
        clusters: Sequence[Cluster],
        rows: Integers,
        written: Sequence[Statement],
    ) -> None:
        self._space, self._prose, self._rows = space, prose, rows
        self._clusters, self._written = clusters, written
        quoted = space.all.take(rows)
        self._placed = quoted + space.place([statement.text for statement in written])
        self.texts = self._placed.texts
        self._gists = [frozenset(content_stems(text)) for text in self.texts]
        homes = np.full(len(space), _NO_CLUSTER)
        for index, cluster in enumerate(clusters):
            homes[cluster.members] = index
        self._homes = np.array([*homes[rows], *(clusters.index(each.cluster) for each in written)])

    @property
    def echo(self) -> tuple[float, float]:
        """The cost of a word that is used again, and the greatest share of such in a sentence.

        One document returns to its subject; several on one story repeat each other.
        """
        weights, documents = self._space.weights, self._space.sentences.documents
        if not self._prose:
            return weights.echo_cost, weights.most_echo
        return 0.0, weights.most_news_echo if documents[0] != documents[-1] else 1.0

    def merits(self, importance: Floats, centre: Vectors) -> Floats:
        space, weights, quotes = self._space, self._space.weights, len(self._rows)
        said = [words(text) for text in self.texts]
        sizes = np.array([max(len(row), 1) for row in said])
        gains = weights.central_word_gain * space.cosines(self._placed.vectors, centre).astype(
            float
        )
        if self._prose:
            gains[:quotes] += (
                weights.well_placed_word_gain * np.log(importance / importance.mean())[self._rows]
            )
        merits = sizes * (gains - weights.word_cost)
        merits[quotes:] += weights.written_gain
        if "words" in space.model.weights:
            merits[:quotes] -= self._blemishes(said[:quotes])
        return np.asarray(merits)

    def _blemishes(self, said: list[list[str]]) -> Floats:
        """The cost of falling short of a clean, impersonal statement."""
        weights, prose, traits = (
            self._space.weights,
            self._prose,
            self._space.all.traits.take(self._rows),
        )
        flaws = 1 - traits.form[:, WHOLE].astype(float)
        flaws += [english.points_away(row) for row in said] if prose else traits.kind[:, STORY] / 2
        flaws += [(t.split()[0].islower() or t[-1].isalnum()) / 2 for t in self.texts[: len(said)]]
        strangers = english.FIRST_SINGULAR | english.HE_OR_SHE
        strangers |= english.SECOND_PERSON if prose else english.FIRST_PLURAL
        cost = weights.prose_flaw_cost if prose else weights.flaw_cost
        return np.asarray(
            cost * flaws * [len(row) + 6 for row in said]
            + [weights.personal_word_cost * sum(word in strangers for word in row) for row in said]
            + [_LAST_RESORT * english.is_dangling(row, not prose) for row in said]
        )

    def reach(self, importance: Floats, length: int) -> Vectors:
        space, placed, heard = self._space, self._placed, slice(_AUDIENCE)
        sides = (placed.traits.leaning, space.all.traits.leaning[heard] * (not self._prose))
        alike = space.likeness(placed.own, sides[0], space.all.own[heard], sides[1])
        agreement = (alike + space.cosines(placed.vectors, space.all.vectors[heard])) / 2
        gains = length * space.weights.reach_gain * importance[heard] / importance[heard].sum()
        return np.asarray(((agreement - 0.2) / 0.4).clip(0, 1) * gains, np.float32)

    def repeats(self, pick: int) -> Flags:
        space, placed, weights = self._space, self._placed, self._space.weights
        said = self._gists[pick]
        # One word alone does not use up its topic.
        shared = [
            gist <= said or len(said & gist) / max(2, min(len(said), len(gist)))
            for gist in self._gists
        ]
        cosines = space.cosines(placed.vectors, placed.vectors[pick])
        most = weights.same_prose_meaning if self._prose else weights.same_meaning
        alike = (cosines > most) | (np.array(shared) > weights.same_words)
        if self._prose:
            return np.asarray(alike)
        opposed = placed.traits.leaning * placed.traits.leaning[pick] < -weights.other_side / 2
        at_home = (self._homes == self._homes[pick]) & (self._homes != _NO_CLUSTER)
        return np.asarray((alike & ~opposed) | at_home)

    def theme(self, pick: int) -> Theme:
        """A quote speaks for its cluster only if it is near the middle of it."""
        if pick >= len(self._rows):
            return self._written[pick - len(self._rows)].as_theme(self._space)
        text, own, space = self.texts[pick], self._placed.own[pick], self._space
        if self._homes[pick] != _NO_CLUSTER:
            cluster = self._clusters[self._homes[pick]]
            if cluster.is_verdict or own @ cluster.centroid >= space.weights.speaks_for:
                return Statement(text, "extracted", own, cluster).as_theme(space)
        return Theme(text, (text,), "extracted")
