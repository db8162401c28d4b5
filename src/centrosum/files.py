"""Where centrosum keeps files, and how it writes them without leaving half of one."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PACKAGE = Path(__file__).parent
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)
"""How a place that is full, or cannot be written, says so."""


def cache_folder(*parts: str) -> Path:
    """A folder under `CENTROSUM_CACHE` or the user's cache, created if it is missing."""
    root = os.environ.get("CENTROSUM_CACHE")
    if not root:
        from platformdirs import user_cache_dir

        root = user_cache_dir("centrosum")
    folder = Path(root, *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def shipped(*parts: str) -> Path:
    """A path under `configs`, `examples` or `checkpoints`, in a wheel or in a checkout."""
    in_wheel = _PACKAGE / "shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parents[1]).joinpath(*parts)


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a sibling path to fill, as a file or a new folder; it becomes `target` on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.stem}.{os.getpid()}.tmp{target.suffix}")
    try:
        yield draft
        if draft.is_file():
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)


def write_text(target: Path, text: str) -> None:
    with atomic_path(target) as draft:
        draft.write_text(text, encoding="utf-8")
