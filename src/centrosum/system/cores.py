"""How the work is spread over the cores, without their number changing a result."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from centrosum.arrays import Vectors

Task = TypeVar("Task")

_LARGE_PRODUCT, _BLOCK = 60_000_000, 512
_QUOTAS = (Path("/sys/fs/cgroup/cpu.max"), Path("/sys/fs/cgroup/cpu/cpu.cfs_quota_us"))
_lock = threading.Lock()
_holders: list[None] = []
_limit = ExitStack()


def core_count() -> int:
    """Those that this process may use, or as many as OMP_NUM_THREADS asks for."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    if _has_quota():
        from joblib import cpu_count  # It is slow to import, so only such a container pays.

        return int(cpu_count())
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _has_quota() -> bool:
    for path in _QUOTAS:
        with suppress(OSError):
            return path.read_text()[:1].isdecimal()
    return False


def on_cores(work: Callable[[Task], object], tasks: Sequence[Task], cores: int) -> None:
    """For work that lets go of the interpreter's lock. No thread outlives the call."""
    if min(cores, len(tasks)) < 2:
        list(map(work, tasks))
        return
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(work, tasks))


def product(left: Vectors, right: Vectors) -> Vectors:
    """`left @ right.T`. A large one is cut into blocks by its shape alone, to share the cores."""
    if len(left) * right.size < _LARGE_PRODUCT:
        return left @ right.T
    found = np.empty((len(left), len(right)), np.result_type(left, right))
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(right), _BLOCK)]
    on_cores(lambda at: np.matmul(left, right[at].T, out=found[:, at]), blocks, core_count())
    return found


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """OpenBLAS rounds differently on more threads, and they spin while the encoder needs the cores.

    The limit is the whole process's, so it is lifted only when the last thread leaves.
    """
    with _lock:
        if not _holders:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _holders.append(None)
    try:
        yield
    finally:
        with _lock:
            _holders.pop()
            if not _holders:
                _limit.close()


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
