"""A progress bar where standard error is a terminal, and a line a minute where it is not."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(
    label: str, total: int, shown: bool = True, done: int = 0
) -> Iterator[Callable[[int, str], None]]:
    """Yields `advance(amount, note)`."""
    if not (shown and sys.stderr.isatty()):
        spoke = time.monotonic()

        def advance(amount: int, note: str) -> None:
            nonlocal done, spoke
            done += amount
            if shown and time.monotonic() - spoke > 60:
                spoke = time.monotonic()
                logging.getLogger("centrosum").info("%s: %d of %d", label.lower(), done, total)

        yield advance
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TextColumn

    columns = (
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[note]}"),
    )
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as bar:
        task = bar.add_task(label, total=total, completed=done, note="")
        yield lambda amount, note: bar.update(task, advance=amount, note=note)
