"""The DataModule: encodes the text, and gives each rank its share of every batch."""

import math
import signal
import sys
from collections.abc import Iterator, Sequence

import numpy as np
import pytorch_lightning as pl
import torch
from torch.utils.data import DataLoader, Dataset, Sampler

from centrosum.arrays import Integers
from centrosum.errors import InputError
from centrosum.training import softmax
from centrosum.training.batches import Batch, blur, make_batch
from centrosum.training.config import TrainingConfig
from centrosum.training.encoding import ShardCache
from centrosum.training.order import Order, hold_out
from centrosum.training.pairs import Pairs
from centrosum.training.shards import Text
from centrosum.training.space import Space
from centrosum.training.state import Progress
from centrosum.training.table import EncodedTable

_VALIDATION_BATCH = 64
_GPU_WORKERS = 4
_NOISE, _SOFTMAX = 1, 2


class SelfEncodedData(pl.LightningDataModule):
    """To Lightning, an epoch is a round: the steps from here to the next validation.

    Its own loop counters are never restored. `progress.step` alone says what comes next.
    """

    def __init__(
        self, config: TrainingConfig, texts: Sequence[Text], space: Space, progress: Progress
    ) -> None:
        super().__init__()
        self.config, self.texts, self.space, self.progress = config, texts, space, progress

    def setup(self, stage: str) -> None:
        assert self.trainer is not None
        self.prepare(self.trainer.global_rank, self.trainer.world_size)
        on_gpu = self.trainer.strategy.root_device.type == "cuda"
        # Forked workers share the mapped files; spawned ones would each be sent a copy.
        workers = _GPU_WORKERS if on_gpu and sys.platform == "linux" else 0
        self._loader = DataLoader(
            _Parts(self),
            batch_size=None,
            sampler=_Round(self),
            pin_memory=on_gpu,
            num_workers=workers,
            persistent_workers=bool(workers),
            multiprocessing_context="fork" if workers else None,
            worker_init_fn=_leave_signals_to_the_trainer,
        )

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
        if self.order.examples < config.parts:
            raise InputError(
                f"{self.order.examples} sentences cannot be cut in {config.parts} parts"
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
        """A step's batch is cut by length for accumulation, and each cut is dealt out to ranks."""
        config = self.config
        cut, rank = divmod(part, self.ranks)
        rows = np.array_split(self.order.rows(step), config.accumulation)[cut][rank :: self.ranks]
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

    def train_dataloader(self) -> DataLoader[Batch]:
        return self._loader

    def val_dataloader(self) -> DataLoader[Batch]:
        """Ranks get equally many batches, empty if need be: no sentence is counted twice."""
        each = math.ceil(len(self.held_out) / (_VALIDATION_BATCH * self.ranks))
        mine = np.array_split(self.held_out, each * self.ranks)[self.rank :: self.ranks]
        return DataLoader([self.unshaken(rows) for rows in mine], batch_size=None)  # type: ignore[arg-type]

    def unshaken(self, rows: Integers) -> Batch:
        batch = make_batch(self.table, self.space.vocabulary, rows)
        return batch if self.pairs is None else self.pairs.with_clusters(batch, None)

    def round_end(self) -> int:
        every = self.config.validate_every
        return min(self.config.max_steps, (self.progress.step // every + 1) * every)


class _Round(Sampler[tuple[int, int]]):
    def __init__(self, data: SelfEncodedData) -> None:
        self._data = data

    def __len__(self) -> int:
        data = self._data
        return (data.round_end() - data.progress.step) * data.config.accumulation

    def __iter__(self) -> Iterator[tuple[int, int]]:
        data = self._data
        steps = range(data.progress.step, data.round_end())
        parts = range(data.rank, data.config.parts, data.ranks)
        return ((step, part) for step in steps for part in parts)


class _Parts(Dataset[Batch]):
    def __init__(self, data: SelfEncodedData) -> None:
        self._data = data

    def __getitem__(self, index: tuple[int, int]) -> Batch:
        return self._data.part(*index)


def _leave_signals_to_the_trainer(worker: int) -> None:
    """Schedulers signal every process of a job, and the step in hand still needs its data."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
        signal.signal(number, signal.SIG_IGN)
