"""The hidden files in which a result is written before it takes its name."""

import os
import platform
import re
import shutil
import stat
import time
import zlib
from contextlib import suppress
from pathlib import Path

_HOST = f"{zlib.crc32(platform.node().encode(errors='replace')):08x}"
_DRAFT = re.compile(r"\..*\.centrosum-(?P<host>[0-9a-f]{8})-(?P<pid>\d{1,9})\.[a-z]+(?:\.[^.]*)?")
_ABANDONED_AFTER = 24 * 3600


def draft_path(target: Path, purpose: str = "tmp") -> Path:
    """Its name says whose it is, so that a later run can tell whether it was abandoned."""
    owner = f"centrosum-{_HOST}-{os.getpid()}"
    return target.with_name(f".{target.stem[:48]}-{_tag(target)}.{owner}.{purpose}{target.suffix}")


def _tag(target: Path) -> str:
    """Tells apart long names that start alike."""
    return f"{zlib.crc32(os.fsencode(target.name)):x}"


def clear_abandoned(target: Path) -> None:
    """Remove what killed runs left in the target's folder."""
    stem, suffix = re.escape(target.stem), re.escape(target.suffix)
    of_release = re.compile(rf"\.{stem}\.(?P<host>)(?P<pid>\d{{1,9}})\.tmp{suffix}")
    with suppress(OSError):
        for path in target.parent.glob(".*"):
            if found := _DRAFT.fullmatch(path.name) or of_release.fullmatch(path.name):
                with suppress(OSError):
                    if _is_abandoned(path, found["host"] or _HOST, int(found["pid"])):
                        remove(path)


def _is_abandoned(path: Path, host: str, pid: int) -> bool:
    if host != _HOST or os.name != "posix":
        return time.time() - path.lstat().st_mtime > _ABANDONED_AFTER
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()


def start_like(draft: Path, target: Path) -> None:
    """Before a word is written, make the draft as private as the file that it will replace."""
    remove(draft)
    if target.is_file():
        draft.touch(0o600)


def copy_access(target: Path, draft: Path) -> None:
    if not (target.is_file() and draft.is_file()):
        return
    old = target.stat()
    mode = stat.S_IMODE(old.st_mode)
    if hasattr(os, "chown") and draft.stat()[4:6] != (old.st_uid, old.st_gid):
        try:
            os.chown(draft, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        except OSError:
            # Our own group must not gain what only the file's group had.
            mode &= ~0o070 | (mode & 0o007) << 3
    with suppress(OSError):  # Some network and removable disks have no modes.
        draft.chmod(mode)
