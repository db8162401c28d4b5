"""Saving and opening studies, and editing one in its file while others do too."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from centrosum.encoders.base import Encoder
from centrosum.errors import CentrosumError, InputError, first_line
from centrosum.study import codec, database, parts
from centrosum.study.database import Database
from centrosum.study.parts import HEAD, RECORDS, STATE, VECTORS
from centrosum.study.study import Study
from centrosum.system.files import atomic_path


class Store:
    """One study in its file. Threads may share a store, and processes may share the file."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        group: str | None = None,
        encoder: str | Encoder | None = None,
    ) -> None:
        self.path, self._group, self._encoder = Path(path), group, encoder
        self._lock = threading.Lock()
        self._number, self._head, self._state = 0, b"", b""
        self._study: Study | None = None
        self.current()

    def current(self) -> Study:
        """As the file has it now, with what others have added. Cheap where nothing changed."""
        with self._lock, database.opened(self.path) as file:
            return self._refreshed(file)

    def edit(self, change: Callable[[Study], Study]) -> Study:
        """Apply `change`, such as `Study.undo`, to the current study. It is on disk on return."""
        with self._lock:
            with database.opened(self.path, writes=True) as file:
                study = change(self._refreshed(file))
                state = parts.state_part(study)
                file.write(self._number, {STATE: state})
            self._study, self._state = study, state
            study.memory.states.add(hash(state))
            return study

    def _refreshed(self, file: Database) -> Study:
        number = _number(file, self._group)
        head, state = file.read(number, HEAD), file.read(number, STATE)
        if self._study is None or head != self._head:
            self._study = _read(file, number, self._encoder)
        elif state != self._state:
            self._study = parts.with_state(self._study, state)
        self._number, self._head, self._state = number, head, state
        return self._study


def groups_in(path: str | os.PathLike[str]) -> list[str | None]:
    """The name of each study in the file: its group or question, if it has one."""
    with database.opened(Path(path)) as file:
        return _groups(file)


def open_studies(path: Path, encoder: str | Encoder | None = None) -> list[Study]:
    with database.opened(path) as file:
        return [_read(file, number, encoder) for number in range(file.count())]


def save_studies(path: Path, studies: Sequence[Study]) -> None:
    """Back into the file that they came from, or else as a new one."""
    target = path.resolve() if path.is_symlink() else path
    fixed, states = [*map(parts.fixed_parts, studies)], [*map(parts.state_part, studies)]
    is_saved = False
    if _exists(target):
        with database.opened(target, writes=True) as file:
            heads = {file.read(number, HEAD): number for number in range(file.count())}
            numbers = [heads.get(each[HEAD], -1) for each in fixed]
            is_saved = -1 not in numbers
            seen = {state for study in studies for state in study.memory.states}
            _require_no_edits(file, numbers if is_saved else [*heads.values()], seen)
            for number, state in zip(numbers, states, strict=True) if is_saved else ():
                file.write(number, {STATE: state})
    if not is_saved:
        with atomic_path(target) as draft, database.created(draft) as file:
            for number, (each, state) in enumerate(zip(fixed, states, strict=True)):
                file.write(number, each | {STATE: state})
    for study, state in zip(studies, states, strict=True):
        study.memory.states.add(hash(state))


def check_replaceable(path: Path) -> None:
    """Before the work of making a new study starts."""
    if _exists(path):
        with database.opened(path) as file:
            _require_no_edits(file, range(file.count()), set())


def _exists(path: Path) -> bool:
    if path.is_dir():
        raise InputError(f"{path}: is a folder; a study needs a file's name")
    return path.is_file() and path.stat().st_size > 0


def _require_no_edits(file: Database, numbers: Sequence[int], seen: set[int]) -> None:
    for state in (file.read(number, STATE) for number in numbers):
        with _understood(file):
            if hash(state) not in seen and codec.loads(state)["edits"]:
                raise InputError(
                    f"{file.path}: holds edits that would be lost; "
                    "open it and edit that, or save under another name"
                )


def _groups(file: Database) -> list[str | None]:
    with _understood(file):
        return [codec.loads(file.read(number, HEAD))["name"] for number in range(file.count())]


def _number(file: Database, group: str | None) -> int:
    if group is None and file.count() == 1:
        return 0
    if group not in (groups := _groups(file)):
        names = ", ".join(repr(name) for name in groups[:20]) + ", ..." * (len(groups) > 20)
        raise InputError(f"{file.path}: name the group or question to open; it holds {names}")
    return groups.index(group)


def _read(file: Database, number: int, encoder: str | Encoder | None) -> Study:
    found = {name: file.read(number, name) for name in (HEAD, RECORDS, VECTORS, STATE)}
    with _understood(file):
        study = parts.from_parts(found, encoder)
    study.memory.states.add(hash(found[STATE]))
    return study


@contextmanager
def _understood(file: Database) -> Iterator[None]:
    try:
        yield
    except CentrosumError:
        raise
    except (ValueError, TypeError, KeyError, IndexError) as error:
        raise database.damaged(file.path, first_line(error, 80)) from None
