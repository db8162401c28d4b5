"""Beam search for a cluster's statement, in whole words that its members use."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first
from centrosum.decoder.members import MOST_MEMBERS, Forms, Members
from centrosum.decoder.runtime import Runtime, Tokens
from centrosum.decoder.vocabulary import Vocabulary
from centrosum.text.tokens import STOP_WORDS, stem, tokenize

BEAM = 5
_MOST_TOKENS = 14
_FEWEST_WORDS = 2
_SHORTEST_ROOT = 4
_SEVERAL = 6
"""From so many members up, a word must be used by two of them."""
_HOPELESS = 20.0


class Draft(NamedTuple):
    words: tuple[str, ...]
    """In lower case, without the full stop."""
    surprises: tuple[float, ...]
    """Minus the log-probability of each token, the full stop included."""


@dataclass(slots=True)
class _Node:
    """A prefix tree of the tokens that spell the permitted words."""

    word: str | None = None
    following: dict[int, "_Node"] = field(default_factory=dict)

    def copy(self) -> "_Node":
        return _Node(self.word, self.following.copy())


class _Hypothesis(NamedTuple):
    ids: tuple[int, ...]
    surprises: tuple[float, ...]
    words: tuple[str, ...]
    node: _Node


class StatementWriter:
    def __init__(self, runtime: Runtime, vocabulary: Vocabulary, common: Iterable[str]) -> None:
        self.runtime, self.vocabulary = runtime, vocabulary
        self.spelled = vocabulary.tokens
        self.forms = Forms(self.spelled)
        self.spell = lru_cache(maxsize=1 << 16)(vocabulary.encode)
        self.common = sorted({*common} or STOP_WORDS)
        self.stop = self.spell(".")[0]
        self.common_tree, self.common_ids = self.tree(_Node(), self.common)

    def tree(self, known: _Node, words: Iterable[str]) -> tuple[_Node, set[int]]:
        """`known` with these words added, and their tokens. `known` stays as it is."""
        root, used = known.copy(), set()
        for word in words:
            if self.vocabulary.unknown not in (ids := self.spell(word)):
                used.update(ids)
                node = root
                for token in ids:
                    node.following[token] = node = node.following.get(token, _Node()).copy()
                node.word = max(word, node.word or "")
        return root, used

    def write(
        self, centroids: Vectors, members: Sequence[Sequence[str]], width: int = BEAM
    ) -> list[list[Draft]]:
        """Each centroid's finished drafts, likeliest first. All advance in one batch."""
        searches = [_Search(self, texts[:MOST_MEMBERS], width) for texts in members]
        ids = np.unique(np.concatenate([search.ids for search in searches]))
        tokens = self.runtime.tokens(ids)
        for search in searches:
            search.begin(tokens.take(np.searchsorted(ids, search.ids)))
        state = self.runtime.start(centroids)
        for _ in range(_MOST_TOKENS):
            last = [each.ids[-1] for search in searches for each in search.alive]
            if not last:
                break
            state, features = self.runtime.step(
                state, tokens.embeddings[np.searchsorted(ids, last)]
            )
            asked, kept, start = self.runtime.ask(features), [], 0
            for search in searches:
                if size := len(search.alive):
                    kept += [start + row for row in search.advance(asked[start : start + size])]
                    start += size
            state = state.take(np.array(kept, np.int64))
        return [sorted(s.finished, key=lambda draft: np.mean(draft.surprises)) for s in searches]


class _Search:
    """One cluster's beam. Its softmax covers the members' tokens and the common words."""

    def __init__(self, writer: StatementWriter, texts: Sequence[str], width: int) -> None:
        self._writer, self._width = writer, width
        start, spell = writer.vocabulary.start, writer.spell
        said = [tokenize(text) for text in texts]
        sentences = [[token for word in words for token in spell(word)] for words in said]
        self._members = Members(sentences, writer.forms, start)
        users = Counter(root for words in said for root in {*map(stem, words)})
        least = 2 if len(texts) >= _SEVERAL else 1
        inflected = [writer.spelled[token] for token in self._members.ids]
        offered = {*inflected, *(word for words in said for word in words)}
        shared = (word for word in offered if word[:1].isalpha() and users[stem(word)] >= least)
        self._root, used = writer.tree(writer.common_tree, shared)
        used |= {start, writer.stop, *self._members.ids.tolist(), *writer.common_ids}
        self.ids: Integers = np.array(sorted(used))
        self._offered = np.searchsorted(self.ids, self._members.ids)
        self.alive = [_Hypothesis((start,), (), (), self._root)]
        self.finished: list[Draft] = []

    def begin(self, table: Tokens) -> None:
        """`table` has a row for each of `ids`."""
        runtime, offered = self._writer.runtime, table.take(self._offered)
        self._table = table
        self._offer = runtime.offer(offered) if runtime.shape.pointer_size else None

    def advance(self, asked: Vectors) -> list[int]:
        """Extend the beam by one token, and return the parent of each hypothesis that is left."""
        surprises = -self._log_probabilities(asked)
        totals = (surprises + np.array([[sum(each.surprises)] for each in self.alive])).ravel()
        alive: list[_Hypothesis] = []
        parents = []
        last = min(12 * self._width, len(totals)) - 1
        best = np.flatnonzero(totals <= np.partition(totals, last)[last])
        for option in best[best_first(-totals[best])][: last + 1].tolist():
            row, column = divmod(option, len(self.ids))
            if len(alive) + len(self.finished) >= self._width or totals[option] > _HOPELESS:
                break
            longer = self._extended(self.alive[row], int(self.ids[column]), surprises[row, column])
            if longer is not None:
                alive.append(longer)
                parents.append(row)
        self.alive = alive
        return parents

    def _log_probabilities(self, asked: Vectors) -> Vectors:
        output = self._table.output
        logits = asked[:, : output.shape[1]] @ output.T + self._table.bias
        if self._offer is not None:
            usage = self._members.features(np.array([each.ids for each in self.alive]), -1)[:, 0]
            copied = self._writer.runtime.point(asked, self._offer, usage)
            logits[:, self._offered] = np.logaddexp(logits[:, self._offered], copied)
        logits -= logits.max(axis=1, keepdims=True)
        return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))

    def _extended(self, parent: _Hypothesis, token: int, surprise: float) -> _Hypothesis | None:
        surprises, words = (*parent.surprises, float(surprise)), parent.words
        node = parent.node.following.get(token)
        if node is None and (word := parent.node.word) is not None:
            if word not in ("the", "to", "of") and any(_echoes(word, each) for each in words):
                return None
            words, node = (*words, word), self._root.following.get(token)
            if token == self._writer.stop and len(words) >= _FEWEST_WORDS:
                self.finished.append(Draft(words, surprises))
        return None if node is None else _Hypothesis((*parent.ids, token), surprises, words, node)


def _echoes(word: str, earlier: str) -> bool:
    """As in "the help is helpful"."""
    short, long = sorted((stem(word), stem(earlier)), key=len)
    return short == long or (len(short) >= _SHORTEST_ROOT and long.startswith(short))
