"""The finished groups of an `--output` job, kept in `FILE.resume/` until the file is whole.

Each rank appends to a file of its own, so ranks need a shared folder but never wait for each other.
"""

import json
import logging
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import Timeout

from centrosum.errors import InputError
from centrosum.figures.coded import Coded, Codes
from centrosum.figures.table import Table
from centrosum.output import jsonl
from centrosum.summary import Summary
from centrosum.system.files import writing
from centrosum.system.locks import take_lock
from centrosum.system.ranks import Rank

_PREFIX = "v1-"


class Journal:
    """`job` is a hash of the inputs and settings; only entries under the same hash are reused."""

    def __init__(self, target: Path, job: str, rank: Rank) -> None:
        self._target = target
        self._folder = target.with_name(f"{target.name}.resume")
        self._stem = f"{_PREFIX}{job}"
        self._rank = rank
        self._own = self._folder / f"{self._stem}.{rank.number}.jsonl"
        self._places: dict[int, tuple[Path, int]] = {}

    @contextmanager
    def opened(self) -> Iterator[None]:
        self._folder.mkdir(self._folder_mode(), parents=True, exist_ok=True)
        try:
            lock = take_lock(self._folder / f"{_PREFIX}{self._rank.number}.lock", timeout=0)
        except Timeout:
            raise InputError(f"{self._target}: another process is writing this file") from None
        with lock:
            self._marker(self._rank.number).unlink(missing_ok=True)
            # Another rank's file may only be in the middle of a write.
            if self._own in self._scan():
                logging.getLogger("centrosum").warning(
                    "%s is cut short or damaged; the groups lost there are summarized again",
                    self._own,
                )
            yield

    def __contains__(self, index: int) -> bool:
        return index in self._places

    def __len__(self) -> int:
        return len(self._places)

    def holds_another_job(self) -> bool:
        return any(not path.name.startswith(self._stem) for path in self._folder.glob("*.jsonl"))

    def add(self, index: int, summary: Summary) -> None:
        record = jsonl.to_record(summary, whole=True)
        if isinstance(summary.coded, Coded):
            record["codes"] = summary.coded.codes.to_json()
        entry = [index, record]
        # The leading line break ends whatever a killed run left half written.
        with writing(self._own), self._own.open("ab") as entries:
            place = entries.tell() + 1
            entries.write(b"\n" + json.dumps([*entry, _checksum(entry)]).encode())
        self._places[index] = self._own, place

    def get(self, index: int, table: Table) -> Summary:
        path, place = self._places[index]
        with path.open("rb") as entries:
            entries.seek(place)
            record = json.loads(entries.readline())[1]
        coded = Coded(table, Codes.from_json(record["codes"])) if "codes" in record else None
        return replace(jsonl.from_record(record), coded=coded)

    def finish(self) -> bool:
        """Mark this rank's share as done. True for one rank only, once all of them have."""
        self._marker(self._rank.number).touch()
        if not all(self._marker(number).exists() for number in range(self._rank.world_size)):
            return False
        try:
            self._marker(0).replace(self._folder / f"{self._stem}.merging")
        except FileNotFoundError:
            return False
        self._scan()
        return True

    def remove(self) -> None:
        if all(path.name.startswith((_PREFIX, ".nfs")) for path in self._folder.iterdir()):
            shutil.rmtree(self._folder, ignore_errors=True)

    def _folder_mode(self) -> int:
        """The entries hold users' text, so they are private if the file is."""
        is_private = self._target.exists() and not self._target.stat().st_mode & 0o004
        return 0o700 if is_private else 0o777

    def _marker(self, number: int) -> Path:
        return self._folder / f"{self._stem}.{number}-of-{self._rank.world_size}.done"

    def _scan(self) -> set[Path]:
        """Find every whole entry. Returns the files that also hold something else."""
        damaged = set()
        for path in self._folder.glob(f"{self._stem}.*.jsonl"):
            place = 0
            with path.open("rb") as entries:
                for line in entries:
                    if (index := _index(line)) is not None:
                        self._places[index] = path, place
                    elif line.strip():
                        damaged.add(path)
                    place += len(line)
        return damaged


def _checksum(entry: object) -> int:
    return zlib.crc32(json.dumps(entry).encode())


def _index(line: bytes) -> int | None:
    """The group of an entry that is whole. The first release wrote no checksum."""
    try:
        index, record, *checksum = json.loads(line)
        jsonl.from_record(record)
        return int(index) if checksum in ([], [_checksum([index, record])]) else None
    except (ValueError, TypeError, KeyError):
        return None
