"""A system's summaries on disk, so that a stopped grid goes on where it was.

These are results and no cache: readable JSON in a released format, which nothing may evict.
"""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from centrosum.corpora import Topic
from centrosum.errors import InputError
from centrosum.research.evaluation.systems import Written, tracked
from centrosum.system.files import write_text

FORMAT_VERSION = 1
_SAVE_SECONDS = 5


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _key(topic: Topic) -> str:
    return digest([topic.documents, topic.references, topic.lines])


class Store:
    """One file, named by all that decides a summary. Topics are known by their content."""

    def __init__(self, folder: Path, identity: dict[str, Any], fresh: bool = False) -> None:
        self._path = folder / f"{digest(identity)}.json"
        self._identity = identity
        self._summaries: dict[str, Written] = {}
        self._seconds: dict[str, float] = {}
        if self._path.exists() and not fresh:
            self._read()

    def _read(self) -> None:
        try:
            stored = json.loads(self._path.read_bytes())
            later = stored["format_version"] > FORMAT_VERSION
            self._summaries, self._seconds = dict(stored["summaries"]), dict(stored["seconds"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self._path}: damaged; delete it to run its system again") from error
        if later:
            raise InputError(f"{self._path}: written by a later centrosum")

    def _save(self) -> None:
        stored = {
            "format_version": FORMAT_VERSION,
            "system": self._identity,
            "seconds": self._seconds,
            "summaries": self._summaries,
        }
        write_text(self._path, json.dumps(stored))

    def summaries(self, topics: Sequence[Topic]) -> list[Written] | None:
        """None unless every topic has one."""
        if any(_key(topic) not in self._summaries for topic in topics):
            return None
        return [[(text, kind) for text, kind in self._summaries[_key(t)]] for t in topics]

    def fill(self, topics: Sequence[Topic], summarize: Callable[[Topic], Written]) -> None:
        saved = time.monotonic()
        try:
            for topic in tracked("Summarizing", topics):
                if (key := _key(topic)) not in self._summaries:
                    self._summaries[key] = summarize(topic)
                if time.monotonic() - saved > _SAVE_SECONDS:
                    self._save()
                    saved = time.monotonic()
        finally:
            self._save()

    def seconds(self, sample: Sequence[Topic]) -> float | None:
        times = [self._seconds[key] for key in map(_key, sample) if key in self._seconds]
        return sum(times) / len(times) if len(times) == len(sample) else None

    def time(self, sample: Sequence[Topic], summarize: Callable[[Topic], Written]) -> None:
        for topic in sample:
            start = time.perf_counter()
            summarize(topic)
            self._seconds[_key(topic)] = time.perf_counter() - start
        self._save()
