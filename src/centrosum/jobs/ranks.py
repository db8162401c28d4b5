"""This process's place among those that torchrun or srun started."""

import os
from typing import NamedTuple

from centrosum.errors import InputError


class Rank(NamedTuple):
    number: int = 0
    world_size: int = 1


def find_rank() -> Rank:
    environment = os.environ
    if "RANK" in environment and "WORLD_SIZE" in environment:
        return _rank("RANK", "WORLD_SIZE")
    if "SLURM_PROCID" not in environment:
        return Rank()
    if "SLURM_STEP_NUM_TASKS" in environment:
        return _rank("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")
    # A batch script is one process, though it sees the task count of its whole allocation.
    in_batch_script = "SLURM_JOB_NODELIST" in environment and "SLURM_STEP_ID" not in environment
    if in_batch_script or "SLURM_NTASKS" not in environment:
        return Rank()
    return _rank("SLURM_PROCID", "SLURM_NTASKS")


def _rank(number_name: str, size_name: str) -> Rank:
    number, size = os.environ[number_name], os.environ[size_name]
    if not (number.isdecimal() and size.isdecimal() and int(number) < int(size)):
        raise InputError(f"{number_name}={number} and {size_name}={size} do not name a rank")
    return Rank(int(number), int(size))
