"""Training from start to finish."""

import logging
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from lightning_fabric.plugins.environments.lightning import LightningEnvironment
from pytorch_lightning.loggers import CSVLogger, TensorBoardLogger
from pytorch_lightning.utilities.exceptions import SIGTERMException

from centrosum.encoders.base import Encoder
from centrosum.encoders.fingerprint import Fingerprint
from centrosum.errors import CentrosumError, InputError
from centrosum.system.files import explain, writing
from centrosum.training.config import TrainingConfig, init_folder
from centrosum.training.decoder_task import DecoderTask
from centrosum.training.folder import RunFolder
from centrosum.training.hardware import build_trainer, quiet_lightning
from centrosum.training.points.task import PointTask
from centrosum.training.resumable import ResumableModule
from centrosum.training.state import Progress
from centrosum.training.supervisor import RESUME_ADVICE, Interrupted, Stopped, Supervisor

logger = logging.getLogger("centrosum")


def train(
    config: TrainingConfig,
    *,
    overwrite: bool = False,
    encoder: Encoder | None = None,
    callbacks: Sequence[pl.Callback] = (),
) -> Path:
    """Train a decoder or a point encoder, or resume its training, and return its folder.

    If this very run has finished, its folder is returned at once. `encoder` stands in for the
    one that `config` names.
    """
    if encoder is not None:
        config = replace(config, encoder=encoder.name)
    if config.init and init_folder(config.init).resolve() == config.folder.resolve():
        raise InputError(f"{config.init}: --output must be another folder than --init")
    folder, settings = RunFolder(config.folder), config.settings()
    if not overwrite and folder.began_without("objective"):
        # The first release had only this one. Its record stays as it is, for the next resume.
        config = replace(config, objective="sentences")
        del settings["objective"]
    task = PointTask(config) if config.objective == "points" else DecoderTask(config, encoder)
    record = {"settings": settings, "corpora": task.corpora}
    with quiet_lightning(), _explaining_file_errors(folder):
        trainer = build_trainer(config)
        first = trainer.is_global_zero
        with folder.locked() if first else nullcontext():
            if not overwrite and folder.is_finished(record):
                if first:
                    logger.info("this run has already finished; --overwrite trains it again")
                return folder.path
            module, space = task.start()
            stored = None if overwrite else folder.stored_fingerprint()
            if stored and not space.matches(Fingerprint.from_json(stored)):
                raise InputError(
                    f"{folder.path}: {config.encoder} has changed since this run began"
                )
            if first:
                folder.begin(record | {"fingerprint": space.to_json()}, overwrite)
            _fit(trainer, module, folder, callbacks)
            if first:
                _finish(task, module.progress, folder, record)
    return folder.path


def _fit(
    trainer: pl.Trainer,
    module: ResumableModule,
    folder: RunFolder,
    callbacks: Sequence[pl.Callback],
) -> None:
    supervisor = Supervisor(module, folder)
    trainer.callbacks += [supervisor, *callbacks]  # type: ignore[attr-defined]
    if trainer.is_global_zero:
        table = CSVLogger(folder.logs, name="")
        board = TensorBoardLogger(folder.logs, "", table.version, default_hp_metric=False)
        trainer.loggers = [table, board]
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        trainer.fit(module, datamodule=module.data)
        supervisor.disband()
    except Stopped as error:
        supervisor.disband()
        if trainer.is_global_zero:
            raise
        # Lightning kills the first rank, unheard, as soon as a rank that it started fails.
        launched_here = isinstance(
            getattr(trainer.strategy, "cluster_environment", None), LightningEnvironment
        )
        raise SystemExit(0 if launched_here else error.exit_status) from error
    except SIGTERMException as error:  # It came before the first step, and would exit with 0.
        raise Interrupted(signal.SIGTERM, RESUME_ADVICE) from error
    except SystemExit as error:
        # Lightning turns Ctrl-C into a silent exit, and leaves the key ignored.
        if isinstance(error.__context__, KeyboardInterrupt):
            signal.signal(signal.SIGINT, on_interrupt)
            raise KeyboardInterrupt from None
        raise
    except torch.OutOfMemoryError as error:
        raise CentrosumError(f"out of memory: raise --accumulation; {RESUME_ADVICE}") from error
    except RuntimeError as error:
        if isinstance(error, torch.distributed.DistError) or "gloo" in str(error):
            raise CentrosumError(f"lost contact with another rank: {RESUME_ADVICE}") from error
        raise
    finally:
        supervisor.close()


@contextmanager
def _explaining_file_errors(folder: RunFolder) -> Iterator[None]:
    try:
        with writing(folder.path):
            yield
    except OSError as error:
        raise CentrosumError(f"{explain(error)}; {RESUME_ADVICE}") from error


def _finish(
    task: DecoderTask | PointTask, progress: Progress, folder: RunFolder, record: dict[str, Any]
) -> None:
    """The folder gets the weights with the best held-out perplexity."""
    outcome = {
        "steps": progress.step,
        "best_step": progress.best_step,
        "held_out_perplexity": progress.best_perplexity,
        "seconds": round(progress.seconds, 1),
    }
    task.export(folder.path, record | outcome)
    folder.discard_unfinished()
    logger.info(
        "saved step %d, held-out perplexity %.2f, in %s; to use it:",
        progress.best_step,
        progress.best_perplexity,
        folder.path,
    )
