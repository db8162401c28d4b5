"""The order of the data: a function of the seed and the step, so there is no state to lose."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from centrosum.arrays import Integers
from centrosum.errors import InputError
from centrosum.training.shards import Text

_MOST_HELD_OUT = 2000


class Pool(NamedTuple):
    """Rows that an epoch holds `weight` times each."""

    rows: Integers
    weight: float

    @property
    def draws(self) -> int:
        return max(1, round(len(self.rows) * self.weight)) if len(self.rows) else 0


def hold_out(
    texts: Sequence[Text], identities: Integers, share: float
) -> tuple[list[Pool], Integers]:
    """Training pools, and domain rows to validate on, chosen by the hash of their words.

    With a share of 0, nothing is held back and validation rereads training rows.
    """
    spans = list(pairwise(np.cumsum([0, *(text.rows for text in texts)]).tolist()))
    domain = sum(text.rows * text.weight for text in texts if not text.generic)
    chosen = []
    for text, (start, end) in zip(texts, spans, strict=True):
        if not text.generic:
            most = _MOST_HELD_OUT * text.rows * text.weight / domain
            wanted = math.ceil(min(most, text.rows * (share or 1)))
            chosen.append(start + np.argsort(identities[start:end], kind="stable")[:wanted])
    validation = np.concatenate(chosen)
    kept = ~np.isin(identities, identities[validation] if share else [])
    pools = [
        Pool(start + np.flatnonzero(kept[start:end]), text.weight)
        for text, (start, end) in zip(texts, spans, strict=True)
    ]
    if not len(pools[0].rows):
        raise InputError(f"{texts[0].name}: too few distinct sentences to hold some out")
    return pools, validation


class Order:
    """Every epoch shuffles the pools together and cuts them into batches of similar lengths."""

    def __init__(
        self,
        pools: Sequence[Pool],
        lengths: NDArray[np.int32],
        batch_size: int,
        buckets: int,
        seed: int,
    ) -> None:
        self._pools, self._lengths, self._buckets, self._seed = pools, lengths, buckets, seed
        self.examples = sum(pool.draws for pool in pools)
        self.steps_per_epoch = math.ceil(self.examples / batch_size)
        # Sizes differ by one at most, so no example is dropped or repeated to fill a batch.
        self._edges = np.arange(self.steps_per_epoch + 1) * self.examples // self.steps_per_epoch
        self._epoch = -1

    @property
    def tokens_per_step(self) -> float:
        """On average, with each sentence's end mark."""
        pools = [pool for pool in self._pools if pool.draws]
        tokens = sum(pool.draws * (self._lengths[pool.rows].mean() + 1) for pool in pools)
        return float(tokens / self.steps_per_epoch)

    def rows(self, step: int) -> Integers:
        """The whole batch of a step, shortest first."""
        epoch, place = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch:
            self._shuffle(epoch)
        batch = self._batches[place]
        return self._rows[self._edges[batch] : self._edges[batch + 1]]

    def _shuffle(self, epoch: int) -> None:
        random = np.random.default_rng([self._seed, epoch])
        parts = []
        for pool in (pool for pool in self._pools if pool.draws):
            whole, extra = divmod(pool.draws, len(pool.rows))
            parts += [*[pool.rows] * whole, random.choice(pool.rows, extra, replace=False)]
        rows = np.concatenate(parts)
        random.shuffle(rows)
        for start, end in pairwise([*self._edges[:: self._buckets], len(rows)]):
            window = rows[start:end]
            window[:] = window[np.argsort(self._lengths[window], kind="stable")]
        self._epoch, self._rows = epoch, rows
        self._batches = random.permutation(self.steps_per_epoch)
