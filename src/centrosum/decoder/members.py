"""What the decoder sees of a cluster beside its centroid: which tokens its members use."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first
from centrosum.text.tokens import stem

MOST_MEMBERS = 24
FEATURES = 9
_MOST_OFFERED = 96
_MOST_TOKENS = 48
_WINDOW = 4


class Forms:
    """Which tokens are inflections of one word."""

    def __init__(self, tokens: Sequence[str]) -> None:
        firsts: dict[str, int] = {}
        self.roots = np.array([*map(firsts.setdefault, map(stem, tokens), range(len(tokens)))])
        self._by_root = np.argsort(self.roots, kind="stable")
        self._starts = np.searchsorted(self.roots[self._by_root], np.arange(len(tokens) + 1))

    def of(self, roots: Integers) -> Integers:
        """Every token that has one of these roots."""
        starts, sizes = self._starts[roots], self._starts[roots + 1] - self._starts[roots]
        offsets = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return np.asarray(self._by_root[np.repeat(starts, sizes) + offsets])


class Members:
    """The tokens on offer for copying, `ids`, and how the members use each."""

    def __init__(self, sentences: Sequence[Sequence[int]], forms: Forms, start: int) -> None:
        self._forms = forms
        rows = [[start, *sentence[:_MOST_TOKENS]] for sentence in sentences]
        tokens = np.fromiter(chain.from_iterable(rows), np.int64)
        owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        self._roots, places = np.unique(forms.roots[tokens], return_inverse=True)
        uses = np.zeros((len(rows), len(self._roots)), np.float32)
        uses[owners, places] = 1

        offered = forms.of(self._roots)
        offered = offered[offered != start]
        exact = np.zeros((len(rows), len(offered)), bool)
        members, columns = np.nonzero(tokens[:, None] == offered)
        exact[owners[members], columns] = True
        columns = np.searchsorted(self._roots, forms.roots[offered])
        kept = best_first(uses.sum(axis=0)[columns] + exact.any(axis=0) / 2)[:_MOST_OFFERED]
        self.ids: Integers = offered[kept]
        self._offered_roots = forms.roots[self.ids]
        columns, users = columns[kept], uses.sum(axis=0)
        fixed = (
            exact[:, kept].mean(axis=0),
            users[columns] / len(rows),
            np.log(users[columns]) / 2,
            np.full(len(kept), len(rows) ** -0.5),
        )
        self._fixed = np.stack(fixed, axis=1).astype(np.float32)

        # A row for each root that may come before, and a last one of zeros for all other tokens.
        pairs = np.zeros((3, len(users) + 1, len(users)), np.float32)
        for gap in range(1, _WINDOW + 1):
            within = owners[gap:] == owners[:-gap]
            np.add.at(pairs[min(gap - 1, 1)], (places[:-gap][within], places[gap:][within]), 1)
        pairs[2, :-1] = uses.T @ uses
        pairs = pairs[:, :, columns]
        given = np.append(users, 1).astype(np.float32)[:, None]
        after = (pairs[0] / given, pairs[0] / len(rows), pairs[1] / len(rows), pairs[2] / given)
        self._after = np.sqrt(np.stack(after, axis=2).clip(0, 1))

    def features(self, written: Integers, since: int = 0) -> Vectors:
        """(..., time, offered, FEATURES), for the token that follows each of `written[since:]`."""
        roots = self._forms.roots[written]
        used = np.logical_or.accumulate(roots[..., None] == self._offered_roots, axis=-2)
        roots, used = roots[..., since:], used[..., since:, :]
        rows = np.searchsorted(self._roots, roots)
        rows[self._roots[np.minimum(rows, len(self._roots) - 1)] != roots] = len(self._roots)
        found = np.empty((*used.shape, FEATURES), np.float32)
        found[..., :4], found[..., 4:-1], found[..., -1] = self._fixed, self._after[rows], used
        return found
