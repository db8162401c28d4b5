"""The steps from a group's sentences to their coding. `Summarizer` takes them in order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from centrosum import papers
from centrosum.arrays import Integers, best_first
from centrosum.models import Encode, Models
from centrosum.options import Method
from centrosum.selection import consensus
from centrosum.selection.problem import Budget
from centrosum.text.sentences import Sentences
from centrosum.themes import brief, choose, estimate, genre
from centrosum.themes.assign import Assignment, assign, mentions
from centrosum.themes.cluster import Cluster, find_clusters
from centrosum.themes.coding import Coding
from centrosum.themes.space import Space
from centrosum.themes.theme import Theme
from centrosum.themes.weights import Weights

_WORDS_PER_THEME = 4
_STATEMENTS_OFFERED = 3


@dataclass(frozen=True)
class Clustered:
    """`space` holds the first of the `sentences`: all of them, or a large group's sample."""

    sentences: Sentences
    space: Space
    prose: bool
    clusters: Sequence[Cluster]

    @property
    def is_sample(self) -> bool:
        return len(self.space) < len(self.sentences.texts)


@dataclass(frozen=True)
class Flow:
    """For one group. `encode` remembers that group's vectors."""

    models: Models
    method: Method
    weights: Weights
    seed: int
    exact: bool
    encode: Encode
    progress: Callable[[str, int, int], None]

    def cluster(self, sentences: Sentences) -> Clustered:
        sentences = sample = sentences.take(sentences.by_content())
        if len(sentences.texts) > estimate.EXACT_UP_TO and not (self.exact or self.method.selector):
            sample = sentences.take(np.arange(estimate.SAMPLE))
        space = Space(sample, self.encode, self.models.traits, self.weights)
        return Clustered(sentences, space, genre.is_prose(space), find_clusters(space))

    def matching(self, group: Clustered, query: str) -> Sentences:
        """A query is a theme with no side and no examples."""
        found = assign(group.space, group.clusters, [Theme(query)], sided=False)
        near = self._extended(group, found)[0].themes == 0
        return group.sentences.take(np.flatnonzero(near | mentions(group.sentences.texts, query)))

    def choose(
        self, group: Clustered, budget: Budget, strata: Integers | None = None
    ) -> tuple[list[Theme], Integers | None]:
        """The themes and, from a selector that makes its own clusters, their members."""
        space, members = group.space, None
        if self.method.selector is not None:
            natural = Budget(sentences=self.method.clusters or self._natural_length(group))
            limit = natural if budget == Budget() else budget
            themes, members = papers.select(
                space, self.models, self.method, limit, limit is natural, self.seed
            )
        elif group.prose or budget.words:
            limit = Budget(sentences=brief.natural_length(space)) if budget == Budget() else budget
            themes = self._by_consensus(group, limit)
        else:
            write = partial(self.models.write, space)
            themes = choose.choose(space, group.clusters, write, budget.sentences, strata)
        return choose.top_up(space, themes, budget.sentences or 0), members

    def assign(
        self, group: Clustered, themes: Sequence[Theme], members: Integers | None = None
    ) -> tuple[Coding, list[str]]:
        """The coding, and what its reader should know."""
        found = assign(group.space, group.clusters, themes, sided=not group.prose)
        if members is not None:
            added = found.is_quoted & (found.themes > members.max())
            found = replace(found, themes=np.where(added, found.themes, members))
        found, notes = self._extended(group, found)
        return Coding(group.sentences, themes, found), notes

    def ordered(self, group: Clustered, coding: Coding) -> Coding:
        """Reviews by their number of records, and a document as it runs."""
        if not group.prose:
            return coding.reordered(best_first(coding.documents))
        sentences = group.sentences
        best = [coding.members(index)[:1].sum() for index in range(len(coding.themes))]
        first = sentences.first[np.array(best, np.int64)]
        # Several documents on one story all open with the news.
        return coding.reordered(
            np.lexsort((sentences.documents[first], sentences.positions[first]))
        )

    def _extended(self, group: Clustered, found: Assignment) -> tuple[Assignment, list[str]]:
        if not group.is_sample:
            return found, []
        cheap, report = self.models.cheap(group.space.all.texts), partial(self.progress, "Counting")
        found, note = estimate.extend(found, group.sentences.texts, cheap, report)
        return found, [note]

    def _natural_length(self, group: Clustered) -> int:
        if group.prose:
            return brief.natural_length(group.space)
        major = choose.ranked(group.space, group.clusters)[1]
        return max(min(major, choose.MOST_THEMES), choose.fewest_themes(group.space), 1)

    def _by_consensus(self, group: Clustered, budget: Budget) -> list[Theme]:
        space, texts = group.space, group.space.all.texts
        importance, centre = genre.importance(space, group.prose)
        clusters, major = ([], 0) if group.prose else choose.ranked(space, group.clusters)
        rows = np.flatnonzero(~space.is_filler)
        if major and space.sentences.record_count >= choose.MANY_RECORDS:
            # Among many writers, a line goes to nothing that only one or two have said.
            rows = np.sort(np.concatenate([cluster.members for cluster in clusters[:major]]))
        if not len(rows):
            return []
        if len(rows) > brief.CANDIDATES:
            promise = consensus.promise(texts, importance, budget)[rows]
            rows = np.sort(rows[best_first(promise)[: brief.CANDIDATES]])
        length = consensus.target_words(budget)
        largest = clusters[: min(1 + length // _WORDS_PER_THEME, choose.MOST_THEMES)]
        stated = self.models.write(space, largest) if self.models.writer else []
        written = [s for some in stated for s in some[:_STATEMENTS_OFFERED] if s.kind == "decoded"]
        offer = brief.Brief(space, group.prose, clusters, rows, written)
        merits, reach = offer.merits(importance, centre), offer.reach(importance, length)
        field = consensus.Field(offer.texts, merits, reach, offer.repeats, *offer.echo)
        return [offer.theme(pick) for pick in consensus.choose(field, texts, importance, budget)]
