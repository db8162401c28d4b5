"""Saving and opening studies, and editing one in its file while others do too."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from centrosum.encoders.base import Encoder
from centrosum.errors import InputError, first_line
from centrosum.output.target import check_target, is_device
from centrosum.study import codec, database, parts
from centrosum.study.bundle import Bundle
from centrosum.study.database import Database
from centrosum.study.parts import HEAD, OTHERS, RECORDS, STATE, VECTORS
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
        self._number, self._marks = 0, (0, 0)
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
                is_refitted = self._is_refitted(file)
                changed = parts.to_parts(study) if is_refitted else {STATE: parts.state_part(study)}
                file.write(self._number, changed)
                marks = _marks(file, self._number)
            self._study, self._marks = study, marks
            study.memory.states.add(marks)
            return study

    def _refreshed(self, file: Database) -> Study:
        number = _number(file, self._group)
        marks = _marks(file, number)
        is_edited = marks != self._marks
        is_another = marks[0] != self._marks[0]
        if not self._study or is_another or (is_edited and self._is_refitted(file)):
            self._study = _read(file, number, self._encoder)
        elif is_edited:
            with _understood(file):
                self._study = parts.with_state(self._study, file.read(number, STATE))
        self._number, self._marks = number, marks
        self._study.memory.states.add(marks)
        return self._study

    def _is_refitted(self, file: Database) -> bool:
        """Whether the file still holds another model's vectors and rules."""
        space = codec.loads(file.read(self._number, HEAD))["space"]
        return bool(self._study and self._study.units.reader.key != space)


def groups_in(path: str | os.PathLike[str]) -> list[str | None]:
    """The name of each study in the file: its group or question, if it has one."""
    with database.opened(Path(path)) as file:
        return _groups(file)


def open_bundle(path: Path, encoder: str | Encoder | None = None) -> Bundle:
    with database.opened(path) as file:
        studies = [_read(file, number, encoder) for number in range(file.count())]
        with _understood(file):
            return parts.as_bundle(studies, file.read(0, OTHERS))


def save_study(path: Path, study: Study) -> None:
    """One that came from this file takes its place there, beside any other groups."""
    if _exists(path):
        with database.opened(path, writes=True) as file:
            for number, name in enumerate(_groups(file)):
                if name == study.name and _marks(file, number)[0] in dict(study.memory.states):
                    _require_no_edits(file, [number], [study])
                    _write(file, number, study)
                    return
    save_bundle(path, Bundle((study,)))


def save_bundle(path: Path, bundle: Bundle) -> None:
    """In the place of all that the file held."""
    sources = {document.source for _, table in bundle.groups for document in table.documents}
    check_target(path, (Path(source) for source in sources if source), "saving")
    with _emptied(path, bundle) as file:
        file.write(0, {OTHERS: parts.others_part(bundle)})
        for number, study in enumerate(bundle.studies):
            _write(file, number, study)


def check_replaceable(path: Path) -> None:
    """Before the work of making a new study starts."""
    if _exists(path):
        with database.opened(path) as file:
            _require_no_edits(file, range(file.count()), [])


@contextmanager
def _emptied(path: Path, bundle: Bundle) -> Iterator[Database]:
    """A study is replaced within its file, under the lock that every editor waits for."""
    if not _exists(path):
        with atomic_path(path.resolve()) as draft, database.created(draft, path) as file:
            yield file
        return
    with database.opened(path, writes=True) as file:
        _require_no_edits(file, range(file.count()), bundle.studies)
        file.clear()
        yield file


def _write(file: Database, number: int, study: Study) -> None:
    file.write(number, parts.to_parts(study))
    study.memory.states.add(_marks(file, number))


def _marks(file: Database, number: int) -> tuple[int, int]:
    """Of what no edit changes, and of the state."""
    return file.mark(number, HEAD, RECORDS, VECTORS), file.mark(number, STATE)


def _exists(path: Path) -> bool:
    if is_device(path):
        raise InputError(f"{path}: a study needs a file, not a folder, a pipe or a device")
    return path.is_file() and path.stat().st_size > 0


def _require_no_edits(file: Database, numbers: Iterable[int], studies: Iterable[Study]) -> None:
    """But for those that these studies have seen."""
    seen = {marks for study in studies for marks in study.memory.states}
    for number in numbers:
        with _understood(file):
            if codec.loads(file.read(number, STATE))["edits"] and _marks(file, number) not in seen:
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
        try:
            study = parts.from_parts(found, encoder)
        except InputError as error:
            raise InputError(f"{file.path}: needs the model that made it; {error}") from None
    study.memory.states.add(_marks(file, number))
    return study


@contextmanager
def _understood(file: Database) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, IndexError, AttributeError) as error:
        raise database.damaged(file.path, first_line(error, 80)) from None
