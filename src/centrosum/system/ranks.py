"""This process's place among those that torchrun or srun started."""

import os
from pathlib import Path
from typing import NamedTuple

from centrosum.errors import InputError


class Rank(NamedTuple):
    number: int = 0
    world_size: int = 1


def find_rank() -> Rank:
    if "RANK" in os.environ and "WORLD_SIZE" in os.environ:
        return _rank("RANK", "WORLD_SIZE")
    return slurm_rank()


def slurm_rank() -> Rank:
    """Its place in a step of srun, whatever the job is called."""
    environment = os.environ
    if "SLURM_PROCID" not in environment or _came_from_a_terminal():
        return Rank()
    if "SLURM_STEP_NUM_TASKS" in environment:
        return _rank("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")
    # A batch script is one process, though it sees the task count of its whole allocation.
    in_batch_script = "SLURM_JOB_NODELIST" in environment and "SLURM_STEP_ID" not in environment
    if in_batch_script or "SLURM_NTASKS" not in environment:
        return Rank()
    return _rank("SLURM_PROCID", "SLURM_NTASKS")


def _came_from_a_terminal() -> bool:
    """What is typed into `srun -n 4 --pty bash`, or submitted from it, only looks like task 0.

    Steps started from that shell inherit its variables too, but srun feeds their tasks by a pipe.
    """
    if "SLURM_PTY_PORT" not in os.environ or os.environ["SLURM_PROCID"] != "0":
        return False
    task = os.environ.get("SLURM_TASK_PID")
    try:
        return task != str(os.getpid()) and not Path(f"/proc/{task}/fd/0").is_fifo()
    except OSError:
        return True


def _rank(number_name: str, size_name: str) -> Rank:
    number, size = os.environ[number_name], os.environ[size_name]
    if not (number.isdecimal() and size.isdecimal() and int(number) < int(size)):
        raise InputError(f"{number_name}={number} and {size_name}={size} do not name a rank")
    return Rank(int(number), int(size))
