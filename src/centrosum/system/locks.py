"""Locks between processes, on storage that may have none."""

import errno
import logging
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

_NO_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, errno.ENOSYS)


def take_lock(path: Path, timeout: float = -1) -> AbstractContextManager[object]:
    """Acquire it now, to be released by `with`. Raises filelock's Timeout."""
    from filelock import FileLock

    try:
        return FileLock(path).acquire(timeout=timeout)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    # A marker file in its place would outlive a killed run, and stop that run from resuming.
    logging.getLogger("centrosum").warning(
        "%s: this storage has no locks, so let only one run write there at a time", path.parent
    )
    return nullcontext()
