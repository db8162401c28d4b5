"""Rows of bytes that are slow to compute, kept on disk by the text that they came from.

It is only a shortcut: where it is off, full, locked or damaged, the rows are computed again.
diskcache would do the eviction, but unpickles what it finds and commits each row on its own.
"""

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from centrosum.arrays import Vectors
from centrosum.system.files import cache_path

MOST_BYTES = 500 * 2**20
_FILE = "vectors.sqlite"
_PAGE = 2**14
_AT_ONCE = 500
_WAIT_SECONDS, _RETRY_AFTER_SECONDS = 1, 60
_TABLE = "CREATE TABLE IF NOT EXISTS rows (key BLOB UNIQUE, sealed BLOB)"
_locked_until: dict[Path, float] = {}


def cached(
    name: str, texts: Sequence[str], compute: Callable[[list[str]], Iterable[bytes]]
) -> list[bytes]:
    """A row for each text. `compute`, which `name` identifies, sees only the new ones."""
    if not texts or os.environ.get("CENTROSUM_NO_CACHE", "") not in ("", "0"):
        return list(compute(list(texts))) if texts else []
    named = {text: f"{name}\0{text}".encode("utf-8", "surrogatepass") for text in texts}
    keys = {text: hashlib.sha256(each).digest()[:16] for text, each in named.items()}
    found = _read([*keys.values()])
    rows = {text: row for text, key in keys.items() if (row := _verified(key, found.get(key)))}
    if missing := [text for text in keys if text not in rows]:
        rows.update(zip(missing, compute(missing), strict=True))
        _write([(keys[text], _with_checksum(keys[text], rows[text])) for text in missing])
    return [rows[text] for text in texts]


def cached_vectors(
    name: str, texts: Sequence[str], compute: Callable[[list[str]], Vectors]
) -> Vectors:
    rows = cached(name, texts, lambda new: map(bytes, np.asarray(compute(new), "<f4", "C")))
    return np.frombuffer(bytearray().join(rows), "<f4").reshape(len(texts), -1 if texts else 0)


def _with_checksum(key: bytes, row: bytes) -> bytes:
    """With a checksum, since SQLite does not notice a changed byte."""
    return zlib.crc32(key + row).to_bytes(4) + row


def _verified(key: bytes, stored: object) -> bytes | None:
    return (
        stored[4:]
        if isinstance(stored, bytes) and stored == _with_checksum(key, stored[4:])
        else None
    )


def _read(keys: list[bytes]) -> dict[bytes, object]:
    found: dict[bytes, object] = {}
    with _ignoring_failures(), closing(_connect()) as store:
        for start in range(0, len(keys), _AT_ONCE):
            some = keys[start : start + _AT_ONCE]
            marks = ",".join("?" * len(some))
            found.update(
                store.execute(f"SELECT key, sealed FROM rows WHERE key IN ({marks})", some)
            )
    return found


def _write(rows: list[tuple[bytes, bytes]]) -> None:
    """Where there is no room, the oldest rows go, a quarter at a time."""
    size = 1.25 * (sum(len(row) for _, row in rows) / len(rows) + 64)
    rows = rows[: int(MOST_BYTES / 2 / size)]
    with _ignoring_failures(), closing(_connect()) as store, store:
        store.executescript(f"PRAGMA page_size={_PAGE}; PRAGMA synchronous=OFF; {_TABLE}")
        used = "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count"
        oldest = "SELECT (3 * min(rowid) + max(rowid)) / 4 FROM rows"
        while store.execute(used).fetchone()[0] * _PAGE + size * len(rows) > MOST_BYTES:
            if not store.execute(f"DELETE FROM rows WHERE rowid <= ({oldest})").rowcount:
                break
        store.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?)", rows)


def _connect() -> sqlite3.Connection:
    path = cache_path(_FILE)
    if time.monotonic() < _locked_until.get(path, 0):
        raise TimeoutError
    path.parent.mkdir(parents=True, exist_ok=True)
    # A decoder can turn a vector back into its gist, so the file is its owner's alone.
    path.touch(0o600)
    if path.stat().st_mode & 0o077:
        path.chmod(0o600)
    return sqlite3.connect(path, timeout=_WAIT_SECONDS)


@contextmanager
def _ignoring_failures() -> Iterator[None]:
    """A damaged file is deleted, and one that stays locked is not waited for at every call."""
    with suppress(OSError, UnicodeError):
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                cache_path(_FILE).unlink()
            elif code == sqlite3.SQLITE_BUSY:
                _locked_until[cache_path(_FILE)] = time.monotonic() + _RETRY_AFTER_SECONDS
