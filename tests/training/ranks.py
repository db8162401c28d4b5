"""Real processes for the ranks of a job, forked from one server so that torch loads once."""

import multiprocessing
import os
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import slurm
from training import toys

from centrosum.errors import CentrosumError

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["centrosum.training.run", "torch._dynamo"])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _gloo_threads_end():
    """Linux may list a thread for a moment after it has been joined."""
    for _ in range(100):
        with suppress(OSError):
            names = [name.read_text() for name in Path("/proc/self/task").glob("*/comm")]
            if not any("gloo" in name for name in names):
                return True
        time.sleep(0.1)
    return False


def _rank(keys, callbacks, environment, notes):
    os.environ.update(environment)
    encoder = toys.BagOfWords()
    try:
        toys.run(keys, *callbacks, encoder=None if keys["objective"] == "points" else encoder)
    except CentrosumError as error:
        notes.with_suffix(".error").write_text(str(error))
        sys.exit(error.exit_status)
    assert _gloo_threads_end(), "one that outlives training can abort the process as it exits"
    notes.with_suffix(".encoded").write_text("\n".join(encoder.encoded))


def _torchrun(rank, ranks):
    job = {"TORCHELASTIC_RUN_ID": "test", "WORLD_SIZE": ranks, "LOCAL_WORLD_SIZE": ranks}
    place = {"RANK": rank, "LOCAL_RANK": rank, "GROUP_RANK": 0}
    return {name: str(value) for name, value in (job | place).items() if ranks > 1}


def launch(keys, *callbacks, ranks=1, srun=None):
    """Start ranks as torchrun would, or srun with these variables, and return their statuses."""
    shared = {"CENTROSUM_CACHE": os.environ["CENTROSUM_CACHE"], "OMP_NUM_THREADS": "1"}
    if ranks > 1:
        shared |= {
            "MASTER_ADDR": "127.0.0.1",
            "MASTER_PORT": str(free_port()),
            "GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0",
        }
    processes = []
    for rank in range(ranks):
        own = _torchrun(rank, ranks) if srun is None else slurm.step(rank, ranks, **srun)
        notes = Path(keys["output"]).parent / f"rank-{rank}"
        arguments = (keys | {"devices": ranks}, callbacks, shared | own, notes)
        processes.append(_context.Process(target=_rank, args=arguments))
        processes[-1].start()
    try:
        for process in processes:
            process.join(600)
        return [process.exitcode for process in processes]
    finally:
        for process in processes:
            process.kill()
