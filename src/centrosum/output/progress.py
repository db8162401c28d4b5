"""A progress bar on standard error, shown only at a terminal and only once work is long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE_SECONDS = 1.0

Item = TypeVar("Item")


class ProgressBar:
    """One bar for the groups, and one for the stage that the current group is in."""

    def __init__(self) -> None:
        self._enabled = sys.stderr.isatty()
        self._since = time.monotonic()
        self._display: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._counts: dict[str, tuple[str, int, int]] = {}

    def groups(self, done: int, total: int) -> None:
        if total > 1:
            self._update("groups", "Groups", done, total)

    def stage(self, name: str, done: int, total: int) -> None:
        self._update("stage", name, done, total)

    def counted(self, name: str, items: Iterable[Item]) -> Iterator[Item]:
        """Pass on items whose number is not known ahead."""
        for done, item in enumerate(items):
            if done < 1000 or done % 1000 == 0:
                self.stage(name, done, 0)
            yield item

    def clear(self) -> None:
        """Take the bar off the screen; it comes back if the work goes on for long."""
        if self._display is not None:
            self._display.stop()
        self._display, self._tasks, self._since = None, {}, time.monotonic()

    def _update(self, line: str, name: str, done: int, total: int) -> None:
        self._counts[line] = name, done, total
        if not self._enabled or time.monotonic() - self._since < _PATIENCE_SECONDS:
            return
        if self._display is None:
            self._display = _start()
        for shown, (label, completed, whole) in self._counts.items():
            if shown not in self._tasks:
                self._tasks[shown] = self._display.add_task(label, total=None)
            self._display.update(
                self._tasks[shown], description=label, completed=completed, total=whole or None
            )


def _start() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    display = Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    display.start()
    return display
