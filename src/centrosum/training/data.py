"""The decoder's DataModule: it encodes the text, and makes batches of it."""

from collections.abc import Sequence

import numpy as np
import torch

from centrosum.arrays import Integers
from centrosum.training import softmax
from centrosum.training.batches import Batch, blur, make_batch
from centrosum.training.config import TrainingConfig
from centrosum.training.encoding import ShardCache
from centrosum.training.order import Order, hold_out
from centrosum.training.pairs import Pairs
from centrosum.training.rounds import RoundData
from centrosum.training.shards import Text
from centrosum.training.space import Space
from centrosum.training.state import Progress
from centrosum.training.table import EncodedTable

_NOISE, _SOFTMAX = 1, 2


class SelfEncodedData(RoundData):
    def __init__(
        self, config: TrainingConfig, texts: Sequence[Text], space: Space, progress: Progress
    ) -> None:
        super().__init__(config, progress)
        self.texts, self.space = texts, space

    def prepare(self, rank: int = 0, ranks: int = 1) -> None:
        config, vocabulary = self.config, self.space.vocabulary
        self.rank, self.ranks = rank, ranks
        shards = [shard for text in self.texts for shard in text.shards]
        cache = ShardCache(self.space)
        cache.fill(shards, rank, ranks)
        self.table = EncodedTable([cache.open(shard) for shard in shards])
        self.pairs = None
        if config.objective == "statements":
            self.pairs = Pairs(self.texts, self.table, self.space, config)
            pools, held_out = self.pairs.pools, self.pairs.held_out
        else:
            pools, held_out = hold_out(self.texts, self.table.identities(), config.held_out)
        self.held_out = held_out[np.argsort(self.table.lengths[held_out], kind="stable")]
        self.order = Order(
            pools, self.table.lengths, config.batch_size, config.length_buckets, config.seed
        )
        weights = [text.weight for text in self.texts for _ in text.shards]
        self.token_counts = self.table.token_counts(weights, len(vocabulary))
        if self.pairs is not None:
            self.token_counts = self.pairs.token_counts()
        self.token_counts[vocabulary.end] = self.order.examples
        worthwhile = 0 < 1.5 * config.softmax_samples < len(vocabulary)
        self._sampler = (
            softmax.Sampler(self.token_counts, config.softmax_samples) if worthwhile else None
        )

    def part(self, step: int, part: int) -> Batch:
        config, rows = self.config, self.rows_of(step, part)
        batch = make_batch(self.table, self.space.vocabulary, rows)
        noise = np.random.default_rng([config.seed, step, _NOISE, part])
        if self.pairs is None:
            batch = batch._replace(vectors=torch.from_numpy(blur(self.table, rows, config, noise)))
        else:
            batch = self.pairs.with_clusters(batch, noise)
        if self._sampler is None:
            return batch
        shared = np.random.default_rng([config.seed, step, _SOFTMAX])
        return batch._replace(sample=self._sampler.draw(shared, batch.targets.numpy()))

    def unshaken(self, rows: Integers) -> Batch:
        batch = make_batch(self.table, self.space.vocabulary, rows)
        return batch if self.pairs is None else self.pairs.with_clusters(batch, None)
