"""Many small groups, shared among processes on this machine."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from centrosum.errors import InputError
from centrosum.figures.coded import Coded
from centrosum.jobs.output_files import Group
from centrosum.summarizer import Summarizer, suits_workers
from centrosum.summary import Summary
from centrosum.system.cores import core_count
from centrosum.text.sentences import characters

_GROUPS_PER_WORKER = 16
"""Fewer would not repay the start of a process."""
_MOST_WORKERS = 16
_MOST_CHARACTERS = 500_000
"""Beyond this a group needs much memory, and the encoder's own threads keep the cores busy."""
_GROUPS_PER_TASK = 24


@dataclass(frozen=True)
class GroupSummarizer:
    """`request` is what each group is asked."""

    summarizer: Summarizer
    request: dict[str, Any]
    needs_rows: bool

    def in_this_process(self, groups: Sequence[Group]) -> Iterator[Summary | InputError]:
        for name, table in groups:
            try:
                summary = self.summarizer.summarize(table, group=name, **self.request)
                yield summary if self.needs_rows else replace(summary, coded=None)
            except InputError as error:
                yield error

    def on_all_cores(self, groups: Sequence[Group]) -> Iterator[Summary | InputError]:
        """The same as `in_this_process`, in the same order."""
        count = min(core_count(), len(groups) // _GROUPS_PER_WORKER, _MOST_WORKERS)
        is_small = all(characters(table.documents) <= _MOST_CHARACTERS for _, table in groups)
        if count < 2 or not is_small or not suits_workers(self.summarizer):
            yield from self.in_this_process(groups)
            return
        # Unlike multiprocessing's, its workers do not import the calling program again.
        from joblib import Parallel, delayed, parallel_config

        with parallel_config("loky", inner_max_num_threads=max(1, core_count() // count)):
            pool = Parallel(
                count,
                return_as="generator",
                batch_size=1,
                max_nbytes=None,
                initializer=_end_with_parent,
                initargs=(os.getpid(),),
            )
            with _ignoring_ctrl_c():
                done = pool(delayed(_run_task)(self, some) for some in _tasks(groups, count))
        try:
            for (_, table), found in zip(groups, chain.from_iterable(done), strict=True):
                if isinstance(found, Summary) and isinstance(found.coded, Coded):
                    found = replace(found, coded=Coded(table, found.coded.codes))
                yield found
        finally:
            with warnings.catch_warnings(action="ignore"):  # of the tasks that are cancelled
                done.close()


def _tasks(groups: Sequence[Group], workers: int) -> Iterator[Sequence[Group]]:
    """They shrink towards the end, so that the workers finish together."""
    start = 0
    while start < len(groups):
        size = min(_GROUPS_PER_TASK, 1 + (len(groups) - start) // (2 * workers))
        yield groups[start : start + size]
        start += size


def _run_task(work: GroupSummarizer, groups: Sequence[Group]) -> list[Summary | InputError]:
    return list(work.in_this_process(groups))


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile inherit this, which covers the time that their imports take."""
    if threading.current_thread() is not threading.main_thread():  # Only that one may set it.
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _end_with_parent(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive one that was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
