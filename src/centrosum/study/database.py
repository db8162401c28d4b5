"""A study's file: SQLite, with named parts for each group, and a checksum for each piece."""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from centrosum.errors import CentrosumError, InputError, first_line

FORMAT_VERSION = 1
_APPLICATION = int.from_bytes(b"CSum")
_PIECE = 1 << 26
"""SQLite holds no value over a gigabyte."""
_WAIT_SECONDS = 60
_SCHEMA = """CREATE TABLE parts (
    study INTEGER, name TEXT, piece INTEGER, crc INTEGER, data BLOB,
    PRIMARY KEY (study, name, piece)
)"""
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


@dataclass(frozen=True)
class Database:
    """An open transaction."""

    path: Path
    connection: sqlite3.Connection

    def count(self) -> int:
        """How many studies it holds."""
        return 1 + int(self.connection.execute("SELECT max(study) FROM parts").fetchone()[0] or 0)

    def read(self, study: int, name: str) -> bytes:
        query = "SELECT crc, data FROM parts WHERE study = ? AND name = ? ORDER BY piece"
        pieces = self.connection.execute(query, (study, name)).fetchall()
        if not pieces or any(not isinstance(d, bytes) or zlib.crc32(d) != c for c, d in pieces):
            raise damaged(self.path, f"its part '{name}' is missing or has changed")
        return b"".join(data for _, data in pieces)

    def mark(self, study: int, *names: str) -> int:
        """It changes when one of these parts does."""
        query = "SELECT crc FROM parts WHERE study = ? AND name = ? ORDER BY piece"
        return hash(tuple(tuple(self.connection.execute(query, (study, name))) for name in names))

    def clear(self) -> None:
        self.connection.execute("DELETE FROM parts")

    def write(self, study: int, parts: Mapping[str, bytes]) -> None:
        for name, data in parts.items():
            self.connection.execute("DELETE FROM parts WHERE study = ? AND name = ?", (study, name))
            for number, start in enumerate(range(0, len(data) or 1, _PIECE)):
                piece = data[start : start + _PIECE]
                row = (study, name, number, zlib.crc32(piece), piece)
                self.connection.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?)", row)


def damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path}: a damaged study, or none at all: {cause}")


@contextmanager
def opened(path: Path, writes: bool = False) -> Iterator[Database]:
    """One that `writes` waits for every other that does, and is on disk when it ends."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    with _transaction(path, writes) as connection:
        if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise damaged(path, "it is another kind of file")
        if connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            raise InputError(f"{path}: this study needs a newer centrosum")
        yield Database(path, connection)


@contextmanager
def created(draft: Path, path: Path) -> Iterator[Database]:
    """It holds all of the user's rows, so only its owner may read it."""
    draft.touch(0o600)
    with _transaction(path, True, draft) as connection:
        connection.execute(f"PRAGMA application_id = {_APPLICATION}")
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        connection.execute(_SCHEMA)
        yield Database(path, connection)


@contextmanager
def _transaction(
    path: Path, writes: bool, draft: Path | None = None
) -> Iterator[sqlite3.Connection]:
    address = f"{(draft or path).absolute().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)) as db:
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA secure_delete = ON")
            if draft:
                db.execute("PRAGMA journal_mode = OFF")
                db.execute("PRAGMA auto_vacuum = FULL")
            db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield db
            db.execute("COMMIT")
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "SQLITE_ERROR").startswith(_DAMAGE):
            raise damaged(path, first_line(error, 80)) from None
        raise CentrosumError(f"{path}: {first_line(error)}") from None
