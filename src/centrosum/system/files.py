"""Where centrosum keeps files, and how it writes them without leaving half of one."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from centrosum.errors import first_line
from centrosum.system import drafts

_PACKAGE = Path(__file__).parents[1]
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
NO_ROOM = (*_FULL, errno.EROFS, errno.EACCES, errno.ENOTDIR)
"""How a place that is full, or cannot be written, says so."""
_waiting: ContextVar[list[tuple[Path, Path]] | None] = ContextVar("waiting", default=None)


def cache_path(*parts: str) -> Path:
    """A path under `CENTROSUM_CACHE` or the user's cache. Looking there writes nothing."""
    root = os.environ.get("CENTROSUM_CACHE")
    if not root:
        from platformdirs import user_cache_dir

        root = user_cache_dir("centrosum")
    return Path(root, *parts)


def cache_folder(*parts: str) -> Path:
    """A folder to write to in the cache, created if it is missing."""
    folder = cache_path(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def shipped(*parts: str) -> Path:
    """A path under `configs`, `examples` or `checkpoints`, in a wheel or in a checkout."""
    in_wheel = _PACKAGE / "shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parents[1]).joinpath(*parts)


def stamps(model: str | Path | None) -> tuple[tuple[str, int, int], ...]:
    """Sizes and dates, so that a model trained again in the same folder counts as another."""
    if model is None:
        return ()
    places = [Path(model), Path(str(model).partition(":")[2] or model)]
    files = sorted({path for place in places for path in (place, *place.rglob("*"))})
    stats = {str(path): path.stat() for path in files if path.is_file()}
    return tuple((name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items())


def explain(error: OSError) -> str:
    """The file, the cause and, where there is no room to write, the remedy."""
    cause = os.strerror(error.errno) if error.errno else first_line(error)
    if not isinstance(error.filename, str | os.PathLike):
        return cause
    path, message = Path(error.filename).absolute(), f"{error.filename}: {cause}"
    cache = cache_path().absolute()
    if error.errno in NO_ROOM and (path.is_relative_to(cache) or path in cache.parents):
        return f"{message}; set CENTROSUM_CACHE to a folder that can be written and has room"
    return f"{message}; make room on that disk" if error.errno in _FULL else message


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """A write that fails, unlike an open, does not say to which file."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename is None:
            error.filename = str(path)
        raise


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a sibling path to fill, as a file or a new folder; it becomes `target` on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    drafts.clear_abandoned(target)
    draft = drafts.draft_path(target)
    try:
        with writing(draft):
            drafts.start_like(draft, target)
            yield draft
            if draft.is_file():
                with draft.open("rb+") as written:
                    os.fsync(written.fileno())
            elif draft.is_dir() and target.is_dir():
                target.rmdir()  # Windows renames onto no folder, not even an empty one.
        publish(draft, target)
    except BaseException as error:
        drafts.remove(draft)
        name = error.filename if isinstance(error, OSError) else None
        if isinstance(error, OSError) and name and Path(str(name)).is_relative_to(draft):
            error.filename = str(target)
        raise


def publish(draft: Path, target: Path) -> None:
    """Give a finished draft its name, and the permissions of the file that had it."""
    drafts.copy_access(target, draft)
    if (waiting := _waiting.get()) is None:
        draft.replace(target)
    else:
        waiting.append((draft, target))


@contextmanager
def all_or_none() -> Iterator[None]:
    """The files written within take their names together at the end, or all stay as they were."""
    waiting: list[tuple[Path, Path]] = []
    token = _waiting.set(waiting)
    try:
        yield
        _replace_all(waiting)
    finally:
        _waiting.reset(token)
        for draft, target in waiting:
            drafts.remove(draft)
            drafts.remove(drafts.draft_path(target, "old"))


def _replace_all(pairs: list[tuple[Path, Path]]) -> None:
    earlier = {target: drafts.draft_path(target, "old") for _, target in pairs if target.exists()}
    for target, copy in earlier.items():
        try:
            copy.hardlink_to(target)
        except OSError:
            shutil.copy2(target, copy)
    try:
        for draft, target in pairs:
            draft.replace(target)
    except BaseException as error:
        if isinstance(error, OSError):
            error.filename = str(target)
        for replaced in (target for draft, target in pairs if not draft.exists()):
            if replaced in earlier:
                earlier[replaced].replace(replaced)
            else:
                replaced.unlink(missing_ok=True)
        raise


def write_text(target: Path, text: str) -> None:
    with atomic_path(target) as draft:
        draft.write_text(text, encoding="utf-8")
