"""Failures that reach the user as one line."""

import importlib
import textwrap
from types import ModuleType


class CentrosumError(Exception):
    """A failure whose message names the cause. The command exits with status 1."""

    exit_status = 1


class InputError(CentrosumError, ValueError):
    """Bad input or usage. The command exits with status 2."""

    exit_status = 2


class Terminated(KeyboardInterrupt):
    """A signal to end, which unwinds as Ctrl-C does so that drafts are removed."""

    def __init__(self, signal_number: int) -> None:
        self.exit_status = 128 + signal_number


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra provides it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the '{extra}' extra: "
            f'run pip install ".[{extra}]" in the centrosum folder'
        ) from error


def first_line(error: BaseException, width: int | None = None) -> str:
    """Shorten a library's error to something that fits in a one-line message."""
    lines = str(error).strip().splitlines()
    line = lines[0] if lines else type(error).__name__
    return line if width is None else textwrap.shorten(line, width, placeholder="...")
