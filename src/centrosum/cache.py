"""Rows of floats that are slow to compute, kept on disk by the text that they came from.

It is only a shortcut: where it is off, full, locked or damaged, the rows are computed again.
diskcache would do the eviction, but unpickles what it finds and commits each row on its own.
"""

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from centrosum.arrays import Vectors
from centrosum.files import cache_path

MOST_BYTES = 500 * 2**20
_FILE = "vectors.sqlite"
_PAGE = 2**14
_AT_ONCE = 500
_PATIENCE_SECONDS, _RESPITE_SECONDS = 1, 60
_TABLE = "CREATE TABLE IF NOT EXISTS rows (key BLOB UNIQUE, sealed BLOB)"
_locked_until: dict[Path, float] = {}


def cached(name: str, texts: Sequence[str], compute: Callable[[list[str]], Vectors]) -> Vectors:
    """A row for each text. `compute`, which `name` identifies, sees only the new ones."""
    if not texts or os.environ.get("CENTROSUM_NO_CACHE", "") not in ("", "0"):
        return np.asarray(compute(list(texts)) if texts else (), np.float32)
    secrets = {text: f"{name}\0{text}".encode("utf-8", "surrogatepass") for text in texts}
    keys = {text: hashlib.sha256(secret).digest()[:16] for text, secret in secrets.items()}
    found = _read([*keys.values()])
    rows = {t: row for t, key in keys.items() if (row := _opened(found.get(key), secrets[t]))}
    if missing := [text for text in keys if text not in rows]:
        rows.update(zip(missing, map(bytes, np.asarray(compute(missing), "<f4", "C")), strict=True))
        _write([(keys[text], _sealed(rows[text], secrets[text])) for text in missing])
    return np.frombuffer(bytearray().join(map(rows.__getitem__, texts)), "<f4").reshape(
        len(texts), -1
    )


def _masked(data: bytes, secret: bytes) -> bytes:
    """A decoder can turn a vector back into its gist, so only its own text unlocks it."""
    mask = hashlib.shake_128(secret).digest(len(data))
    return (np.frombuffer(data, np.uint8) ^ np.frombuffer(mask, np.uint8)).tobytes()


def _sealed(row: bytes, secret: bytes) -> bytes:
    return _masked(zlib.crc32(row).to_bytes(4) + row, secret)


def _opened(sealed: object, secret: bytes) -> bytes | None:
    if not isinstance(sealed, bytes):
        return None
    data = _masked(sealed, secret)
    return data[4:] if data[:4] == zlib.crc32(data[4:]).to_bytes(4) else None


def _read(keys: list[bytes]) -> dict[bytes, object]:
    found: dict[bytes, object] = {}
    with _forgiving(), closing(_connect()) as store:
        for start in range(0, len(keys), _AT_ONCE):
            some = keys[start : start + _AT_ONCE]
            marks = ",".join("?" * len(some))
            found.update(
                store.execute(f"SELECT key, sealed FROM rows WHERE key IN ({marks})", some)
            )
    return found


def _write(rows: list[tuple[bytes, bytes]]) -> None:
    """Where there is no room, the oldest rows go, a quarter at a time."""
    size = 1.25 * (len(rows[0][1]) + 64)
    rows = rows[: int(MOST_BYTES / 2 / size)]
    with _forgiving(), closing(_connect()) as store, store:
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
    return sqlite3.connect(path, timeout=_PATIENCE_SECONDS)


@contextmanager
def _forgiving() -> Iterator[None]:
    """A damaged file is deleted, and one that stays locked is not waited for at every call."""
    with suppress(OSError, UnicodeError):
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                cache_path(_FILE).unlink()
            elif code == sqlite3.SQLITE_BUSY:
                _locked_until[cache_path(_FILE)] = time.monotonic() + _RESPITE_SECONDS
