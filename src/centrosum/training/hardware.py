"""A Lightning Trainer for the devices that a config asks for."""

import ctypes
import logging
import os
import platform
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import pytorch_lightning as pl
import torch
from lightning_fabric.plugins.environments.cluster_environment import ClusterEnvironment
from lightning_fabric.plugins.environments.lightning import LightningEnvironment
from lightning_fabric.plugins.environments.slurm import SLURMEnvironment
from lightning_fabric.plugins.environments.torchelastic import TorchElasticEnvironment
from pytorch_lightning.strategies import DDPStrategy

from centrosum.errors import InputError
from centrosum.system.ranks import slurm_rank
from centrosum.training.config import TrainingConfig


@contextmanager
def quiet_lightning() -> Iterator[None]:
    """Its notes and tips are about choices that are made here on purpose."""
    loggers = [logging.getLogger(name) for name in ("pytorch_lightning", "lightning_fabric")]
    levels = [logger.level for logger in loggers]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="(pytorch_lightning|lightning_fabric)")
        try:
            for logger in loggers:
                logger.setLevel(logging.ERROR)
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)


def build_trainer(config: TrainingConfig) -> pl.Trainer:
    on_gpu = _uses_gpu(config)
    bf16 = has_bf16(on_gpu) if config.precision == "auto" else config.precision == "bf16"
    if bf16 and not _runs_bf16(on_gpu):
        logging.getLogger("centrosum").warning("this hardware cannot train in bf16; using fp32")
        bf16 = False
    # The only buffer is the frozen table, which every rank already has.
    ddp = DDPStrategy(broadcast_buffers=False, gradient_as_bucket_view=True)
    trainer = pl.Trainer(
        accelerator="cuda" if on_gpu else "cpu",
        devices=config.devices,
        num_nodes=config.nodes,
        strategy=ddp if config.devices * config.nodes > 1 else "auto",
        plugins=[_environment(config)],
        precision="bf16-mixed" if bf16 else "32-true",
        accumulate_grad_batches=config.accumulation,
        max_epochs=-1,
        reload_dataloaders_every_n_epochs=1,
        use_distributed_sampler=False,
        num_sanity_val_steps=0,
        default_root_dir=config.folder,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    if on_gpu:  # Before the encoder loads, so that it takes this rank's GPU.
        torch.cuda.set_device(trainer.strategy.root_device)
    else:
        _keep_freed_memory()
    return trainer


def _keep_freed_memory() -> None:
    """glibc gives large blocks back after each step, and faulting them in again costs a fifth."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 1 << 29)
        ctypes.CDLL(None).mallopt(mmap_threshold, 1 << 25)


def has_bf16(on_gpu: bool) -> bool:
    """Whether the hardware multiplies in bf16 itself. Emulating it is slower than fp32."""
    if on_gpu:
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()) and _runs_bf16(on_gpu)


def _runs_bf16(on_gpu: bool) -> bool:
    """oneDNN has a bf16 LSTM for some processors only, and trying it is the way to ask."""
    if on_gpu:
        return bool(torch.cuda.is_bf16_supported())
    try:
        with torch.random.fork_rng(devices=[]), torch.autocast("cpu", torch.bfloat16):
            torch.nn.LSTM(2, 2)(torch.zeros(1, 1, 2))[0].sum().backward()
    except RuntimeError:
        return False
    return True


def _uses_gpu(config: TrainingConfig) -> bool:
    gpus = 0 if config.accelerator == "cpu" else torch.cuda.device_count()
    if (gpus or config.accelerator == "gpu") and gpus < config.devices:
        raise InputError(f"{config.devices} CUDA devices were asked for, and there are {gpus}")
    return gpus > 0


class _SlurmStep(SLURMEnvironment):
    """Lightning's own describes the whole allocation, of which a step may take only a part."""

    def __init__(self) -> None:
        # Its requeue saves from inside the signal handler, in the middle of a training step.
        super().__init__(auto_requeue=False)

    @staticmethod
    def _validate_srun_variables() -> None:
        """It would refuse `srun -n`."""

    @property
    def main_address(self) -> str:
        if nodes := os.environ.get("SLURM_STEP_NODELIST"):
            os.environ.setdefault("MASTER_ADDR", self.resolve_root_node_address(nodes))
        return super().main_address

    def world_size(self) -> int:
        return slurm_rank().world_size

    def validate_settings(self, num_devices: int, num_nodes: int) -> None:
        wanted = f"{num_devices}(x{num_nodes})" if num_nodes > 1 else str(num_devices)
        if (placed := os.environ.get("SLURM_STEP_TASKS_PER_NODE", wanted)) != wanted:
            raise InputError(
                f"srun placed its tasks on the nodes as {placed}, but --devices and --nodes mean "
                f"{wanted}: give srun --nodes {num_nodes} --ntasks-per-node {num_devices}"
            )


def _environment(config: TrainingConfig) -> ClusterEnvironment:
    """A wrong count of processes would wait half an hour for ranks that never come."""
    wanted = config.devices * config.nodes
    environment: ClusterEnvironment
    if TorchElasticEnvironment.detect():
        environment, launcher = TorchElasticEnvironment(), "torchrun"
    elif slurm_rank().world_size > 1:
        environment, launcher = _SlurmStep(), "srun"
    elif config.nodes > 1:
        raise InputError("--nodes needs the job to be started by torchrun or srun")
    else:
        return LightningEnvironment()
    if environment.world_size() != wanted:
        raise InputError(
            f"{launcher} started {environment.world_size()} processes, "
            f"but --devices x --nodes is {wanted}"
        )
    return environment
