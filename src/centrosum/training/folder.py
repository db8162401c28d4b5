"""The output folder: who may write to it, and what may be resumed or replaced."""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import Timeout

from centrosum.decoder.checkpoint import CONFIG, ENCODER_STATE, WEIGHTS, load_checkpoint
from centrosum.encoders import point_folder
from centrosum.encoders.point_folder import PointFolder, is_point_folder
from centrosum.errors import CentrosumError, InputError
from centrosum.system.files import write_text
from centrosum.system.locks import take_lock
from centrosum.training.state import DamagedState, State, load_state, save_state

logger = logging.getLogger("centrosum")

_ADVICE = "choose another --output, or replace it with --overwrite"


class RunFolder:
    """While a run is unfinished, `unfinished/` holds its record and its last two states."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.logs = path / "logs"
        self._unfinished = path / "unfinished"
        self._record = self._unfinished / "run.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system drops the lock when its process dies, however that happens."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            held = take_lock(self.path / ".lock", timeout=0)
        except Timeout:
            raise InputError(f"{self.path}: another run is writing to this folder") from None
        except OSError as error:
            raise InputError(f"{self.path}: cannot write there ({error.strerror})") from error
        with held:
            yield

    def is_finished(self, record: dict[str, Any]) -> bool:
        """Whether this very run has finished here. Anything else that is here is refused."""
        if (self.path / WEIGHTS).exists() or is_point_folder(self.path):
            try:
                load = PointFolder.open if is_point_folder(self.path) else load_checkpoint
                stored = load(self.path).training
            except InputError as error:
                raise InputError(f"{error}: {_ADVICE}") from error
            self._require_same(stored, record, "a finished")
            return True
        if self.has_state():
            self._require_same(self._stored_record(), record, "an unfinished")
        elif not self._record.exists():
            for name in (CONFIG, ENCODER_STATE):
                if (self.path / name).exists():
                    raise InputError(f"{self.path} already holds {name}: {_ADVICE}")
        return False

    def _require_same(self, stored: dict[str, Any], record: dict[str, Any], kind: str) -> None:
        before = stored.get("settings", {})
        changes = [
            f"{key} {before[key]}, not {value}"
            for key, value in record["settings"].items()
            if before.get(key, value) != value
        ]
        if not changes and stored.get("corpora") != record["corpora"]:
            changes = ["other text"]
        if changes:
            raise InputError(f"{self.path} holds {kind} run with {changes[0]}: {_ADVICE}")

    def began_without(self, key: str) -> bool:
        """Whether an unfinished run is here from a release that had no such setting."""
        return self.has_state() and key not in self._stored_record().get("settings", {})

    def stored_fingerprint(self) -> dict[str, Any] | None:
        return self._stored_record().get("fingerprint") if self.has_state() else None

    def _stored_record(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._record.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"{self._record} is missing or damaged: {_ADVICE}") from error

    def begin(self, record: dict[str, Any], overwrite: bool) -> None:
        """Only a run's own files are removed: those it replaces, and those a kill left behind."""
        if overwrite:
            for name in (WEIGHTS, CONFIG, point_folder.CONFIG):
                (self.path / name).unlink(missing_ok=True)
            self.discard_unfinished()
        shutil.rmtree(self.path / ENCODER_STATE, ignore_errors=True)
        for draft in (*self._unfinished.glob(".*.tmp.*"), *self.path.glob(".*.tmp.safetensors")):
            draft.unlink()
        write_text(self._record, json.dumps(record))

    def _states(self) -> list[Path]:
        return sorted(self._unfinished.glob("step-*.safetensors"), reverse=True)

    def save(self, state: State) -> None:
        path = self._unfinished / f"step-{state.progress.step:09d}.safetensors"
        save_state(path, state)
        # Later steps can only be damaged files that this run has passed over.
        earlier = [other for other in self._states() if other < path]
        for other in set(self._states()) - {path, *earlier[:1]}:
            other.unlink()

    def load(self, announce: bool = True) -> State:
        """The latest state that is whole, or an empty one for a new run."""
        states = self._states()
        for path in states:
            try:
                return load_state(path)
            except DamagedState:
                if announce and path != states[-1]:
                    logger.warning("%s is damaged, so the state before it is used", path)
        if states:
            raise CentrosumError(
                f"{self._unfinished}: every saved state is damaged; start again with --overwrite"
            )
        return State()

    def has_state(self) -> bool:
        return bool(self._states())

    def discard_unfinished(self) -> None:
        shutil.rmtree(self._unfinished, ignore_errors=True)
