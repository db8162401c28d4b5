"""The callback that counts steps, saves, and stops all ranks at the same step."""

import gc
import math
import signal
import threading
import time
from datetime import timedelta
from typing import Any

import pytorch_lightning as pl
import torch
from torch import distributed

from centrosum.errors import CentrosumError, InputError
from centrosum.system.files import explain
from centrosum.training.folder import RunFolder
from centrosum.training.report import Report
from centrosum.training.resumable import ResumableModule

_CHECK_EVERY = 25
_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGUSR1")]
RESUME_ADVICE = "the same command resumes from the last saved state"


class Stopped(CentrosumError):
    """Raised by every rank at once, for the same cause."""


class Interrupted(Stopped):
    def __init__(self, number: int, message: str) -> None:
        super().__init__(f"stopped by {signal.Signals(number).name}: {message}")
        self.exit_status = 128 + number


class Supervisor(pl.Callback):
    def __init__(self, module: ResumableModule, folder: RunFolder) -> None:
        self._module, self._folder = module, folder
        self._signal = 0
        self._group: Any = None
        self._report: Report | None = None

    def setup(self, trainer: pl.Trainer, module: pl.LightningModule, stage: str) -> None:
        """Runs after the DataModule's `setup`, and before the weights move to their device."""
        self._module.restore(self._folder.load(announce=trainer.is_global_zero))
        if trainer.world_size > 1:
            # On the CPU, so that agreeing never waits for a GPU, and a lost rank is seen at once.
            self._group = distributed.new_group(backend="gloo", timeout=timedelta(minutes=30))
            step = self._module.progress.step
            if sum(self._greatest(step, -step)):
                raise InputError(f"{self._folder.path} must be on storage that all nodes share")

    def on_fit_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        # Lightning's SIGTERM check copies a tensor from the GPU in every distributed step.
        # It has no switch or hook, and `_agree` does its job on the CPU.
        trainer.fit_loop.epoch_loop._broadcast_sigterm_tensor = lambda: None  # type: ignore[method-assign]

    def on_train_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        # Lightning's handler talks to other ranks in the middle of a step, and saves nothing.
        # It puts the caller's handlers back when the fit ends.
        if threading.current_thread() is threading.main_thread():
            for number in _STOP_SIGNALS:
                signal.signal(number, self._note_signal)
        self._report = Report(self._module)
        self._clock_zero = time.monotonic() - self._module.progress.seconds

    def _note_signal(self, number: int, frame: object) -> None:
        if self._signal == number == signal.SIGINT:
            raise KeyboardInterrupt
        self._signal = self._signal or number

    def on_train_epoch_start(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        self._round_end = self._module.data.round_end()

    def on_train_batch_end(
        self, trainer: pl.Trainer, module: pl.LightningModule, outputs: Any, batch: Any, index: int
    ) -> None:
        config, progress = self._module.config, self._module.progress
        if (index + 1) % config.accumulation:
            return
        assert self._report is not None
        progress.step += 1
        self._report.step()
        stop_signal = self._agree()
        trainer.should_stop = self._module.budget_used() >= 1
        # A state saved between a round and its validation would skip that validation.
        validates = trainer.should_stop or progress.step == self._round_end
        saves = not validates and (stop_signal or progress.step % config.save_every == 0)
        if validates or saves or progress.step % _CHECK_EVERY == 0:
            perplexity, tokens = self._module.training_perplexity.take()
            self._require_finite(math.isfinite(perplexity))
            self._report.training(perplexity, tokens)
        if saves:
            self._save(stop_signal)

    def on_validation_end(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        assert self._report is not None
        perplexity, _ = self._module.held_out_perplexity.take()
        self._require_finite(math.isfinite(perplexity))
        self._module.note_validation(perplexity)
        self._report.validation(perplexity)
        trainer.should_stop = self._module.is_done()
        if not trainer.should_stop:
            self._save(int(self._greatest(self._signal)[0]))

    def close(self) -> None:
        if self._report is not None:
            self._report.close()

    def disband(self) -> None:
        """Close the ranks' links: a gloo thread still busy as Python exits aborts the process."""
        if self._group is not None:
            self._group = None
            gc.collect()  # The DDP wrapper holds the main group too.
            distributed.destroy_process_group()

    def _agree(self) -> int:
        """Share the clock, and any signal that one rank has had."""
        number, seconds = self._greatest(self._signal, time.monotonic() - self._clock_zero)
        self._module.progress.seconds = seconds
        return int(number)

    def _greatest(self, *values: float) -> list[float]:
        if self._group is None:
            return list(values)
        shared = torch.tensor(values, dtype=torch.float64)
        distributed.all_reduce(shared, distributed.ReduceOp.MAX, self._group)
        return shared.tolist()

    def _require_finite(self, finite: bool) -> None:
        if not finite:
            kept = (
                "the last good state is kept" if self._folder.has_state() else "nothing was saved"
            )
            raise Stopped(
                f"the loss is no longer finite at step {self._module.progress.step}, and {kept}: "
                "resume with --precision fp32, or --overwrite it with a lower --learning-rate"
            )

    def _save(self, stop_signal: int) -> None:
        assert self._report is not None
        module, failure = self._module, ""
        weights = torch.nn.utils.get_total_norm(list(module.network.parameters()))
        self._require_finite(bool(weights.isfinite()))
        if module.trainer.is_global_zero:
            try:
                self._folder.save(module.snapshot())
            except OSError as error:
                failure = explain(error)
        if self._greatest(bool(failure))[0]:
            raise Stopped(f"cannot save to {failure or self._folder.path}; {RESUME_ADVICE}")
        if stop_signal:
            step = module.progress.step
            raise Interrupted(stop_signal, f"step {step} is saved, and the same command resumes")
        self._report.restart_clock()
