"""The DataModule's part in resuming: each rank's share of every batch follows from the step."""

import math
import signal
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pytorch_lightning as pl
from torch.utils.data import DataLoader, Dataset, Sampler

from centrosum.arrays import Integers
from centrosum.errors import InputError
from centrosum.training.config import TrainingConfig
from centrosum.training.order import Order
from centrosum.training.state import Progress

_VALIDATION_BATCH = 64
_GPU_WORKERS = 4


class RoundData(pl.LightningDataModule):
    """To Lightning, an epoch is a round: the steps from here to the next validation.

    Its own loop counters are never restored. `progress.step` alone says what comes next.
    """

    order: Order
    held_out: Integers
    rank, ranks = 0, 1

    def __init__(self, config: TrainingConfig, progress: Progress) -> None:
        super().__init__()
        self.config, self.progress = config, progress

    def prepare(self, rank: int = 0, ranks: int = 1) -> None:
        """Set `order`, `held_out`, `rank` and `ranks`."""
        raise NotImplementedError

    def part(self, step: int, part: int) -> Any:
        raise NotImplementedError

    def unshaken(self, rows: Integers) -> Any:
        """A batch for validation."""
        raise NotImplementedError

    def rows_of(self, step: int, part: int) -> Integers:
        """A step's batch is cut by length for accumulation, and each cut is dealt out to ranks."""
        cut, rank = divmod(part, self.ranks)
        return np.array_split(self.order.rows(step), self.config.accumulation)[cut][
            rank :: self.ranks
        ]

    def setup(self, stage: str) -> None:
        assert self.trainer is not None
        self.prepare(self.trainer.global_rank, self.trainer.world_size)
        if (examples := self.order.examples) < self.config.parts:
            raise InputError(f"{examples} sentences cannot be cut in {self.config.parts} parts")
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

    def train_dataloader(self) -> DataLoader[Any]:
        return self._loader

    def val_dataloader(self) -> DataLoader[Any]:
        """Ranks get equally many batches, empty if need be: no sentence is counted twice."""
        each = math.ceil(len(self.held_out) / (_VALIDATION_BATCH * self.ranks))
        mine = np.array_split(self.held_out, each * self.ranks)[self.rank :: self.ranks]
        return DataLoader([self.unshaken(rows) for rows in mine], batch_size=None)  # type: ignore[arg-type]

    def round_end(self) -> int:
        every = self.config.validate_every
        return min(self.config.max_steps, (self.progress.step // every + 1) * every)


class _Round(Sampler[tuple[int, int]]):
    def __init__(self, data: RoundData) -> None:
        self._data = data

    def __len__(self) -> int:
        data = self._data
        return (data.round_end() - data.progress.step) * data.config.accumulation

    def __iter__(self) -> Iterator[tuple[int, int]]:
        data = self._data
        steps = range(data.progress.step, data.round_end())
        parts = range(data.rank, data.config.parts, data.ranks)
        return ((step, part) for step in steps for part in parts)


class _Parts(Dataset[Any]):
    def __init__(self, data: RoundData) -> None:
        self._data = data

    def __getitem__(self, index: tuple[int, int]) -> Any:
        return self._data.part(*index)


def _leave_signals_to_the_trainer(worker: int) -> None:
    """Schedulers signal every process of a job, and the step in hand still needs its data."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
        signal.signal(number, signal.SIG_IGN)
