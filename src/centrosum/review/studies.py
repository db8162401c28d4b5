"""The file under review. It holds a study for each group or question."""

from pathlib import Path

from flask import abort, current_app, g

from centrosum.study.store import Store, groups_in
from centrosum.study.study import Study


class Studies:
    """The first is opened at once, so that a bad file fails before any page is offered."""

    def __init__(self, path: Path, encoder: str | None = None) -> None:
        self.path, self.names, self._encoder = path, groups_in(path), encoder
        self._stores: dict[int, Store] = {}
        self.store(0)

    def store(self, number: int) -> Store:
        if number not in self._stores:
            self._stores[number] = Store(self.path, self.names[number], self._encoder)
        return self._stores[number]

    def all(self) -> list[Study]:
        return [self.store(number).current() for number in range(len(self.names))]


def served() -> Studies:
    studies: Studies = current_app.config["STUDIES"]
    return studies


def requested() -> Store:
    """The one that this request's address names."""
    return served().store(g.group) if g.group < len(served().names) else abort(404)
