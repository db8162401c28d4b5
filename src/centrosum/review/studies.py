"""The file under review. It holds a study for each group or question."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import abort, current_app, g

from centrosum.errors import InputError
from centrosum.study.bundle import Bundle
from centrosum.study.store import Store, groups_in, open_bundle


class Studies:
    """`asked` holds the table flags for its downloads. Bad input fails before a page is offered."""

    def __init__(
        self, path: Path, encoder: str | None = None, asked: Mapping[str, Any] | None = None
    ) -> None:
        self.path, self.names, self._encoder = path, groups_in(path), encoder
        self.asked, self._stores = asked or {}, dict[int, Store]()
        if settings := self.store(0).current().settings:
            # The first split must not wait for the decoder. If that is gone, the split says so.
            with suppress(InputError):
                settings.open_once()
        if asked:
            self.bundle()

    def store(self, number: int) -> Store:
        if number not in self._stores:
            self._stores[number] = Store(self.path, self.names[number], self._encoder)
        return self._stores[number]

    def bundle(self) -> Bundle:
        return open_bundle(self.path, self._encoder).asked(self.asked)


def served() -> Studies:
    studies: Studies = current_app.config["STUDIES"]
    return studies


def requested() -> Store:
    """The one that this request's address names."""
    return served().store(g.group) if g.group < len(served().names) else abort(404)
