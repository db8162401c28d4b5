"""A file that is to be written."""

import logging
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from centrosum.errors import InputError


def partial_path(target: Path) -> Path:
    return target.with_name(f"{target.name}.partial")


def is_device(target: Path) -> bool:
    """Whether this is something like /dev/null or a pipe, which must not be renamed over."""
    is_stream = target.parent in (Path("/dev/fd"), Path("/proc/self/fd"))
    return is_stream or target == Path("/dev/stdout") or (target.exists() and not target.is_file())


def check_target(target: Path, inputs: Iterable[Path], flag: str) -> None:
    """Refuse an output that cannot be written, or that is an input under any name."""
    if target.is_dir():
        raise InputError(f"{target}: is a folder; {flag} takes the name of a file")
    if is_device(target):
        return
    folder = next(parent for parent in target.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"{target}: cannot write in {folder}")
    written = [stat for path in (target, partial_path(target.resolve())) if (stat := _stat(path))]
    for path in inputs if written else ():
        stat = _stat(None if str(path) == "-" else path)
        if stat and any(os.path.samestat(stat, other) for other in written):
            raise InputError(f"{target}: {flag} would overwrite an input; choose another name")
    _check_not_open(target)


def _check_not_open(target: Path) -> None:
    """Windows and its shares let nobody replace a file that Excel has open."""
    if not target.is_file():
        return
    try:
        target.open("rb+").close()
    except OSError as error:
        # Elsewhere, a file that is only write-protected can still be replaced.
        if os.name == "nt" or os.access(target, os.W_OK):
            raise InputError(
                f"{target}: cannot be replaced ({error.strerror}); "
                "if it is open in Excel or another program, close it"
            ) from None
    # These marks outlive a crash, so they prove nothing.
    marks = (f"~${target.name}", f".~lock.{target.name}#")
    if any(os.path.lexists(target.with_name(mark)) for mark in marks):
        logging.getLogger("centrosum").warning(
            "%s seems to be open in Excel or LibreOffice; close it without saving", target
        )


def _stat(path: Path | None) -> os.stat_result | None:
    try:
        return os.fstat(sys.stdin.fileno()) if path is None else path.stat()
    except OSError:
        return None
