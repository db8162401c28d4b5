"""Run an experiment's systems on its corpora: train, tune on validation, summarize, time."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from centrosum.corpora import Topic, load_benchmark
from centrosum.decoder.checkpoint import WEIGHTS
from centrosum.encoders import DEFAULT_ENCODER, find_point_folder, load_encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.errors import InputError
from centrosum.research.evaluation.decoders import Recipe
from centrosum.research.evaluation.experiment import Entry, Experiment
from centrosum.research.evaluation.results import Result
from centrosum.research.evaluation.rouge import rouge_n
from centrosum.research.evaluation.store import Store, digest
from centrosum.research.evaluation.systems import System
from centrosum.research.stand_ins import ensure_built
from centrosum.system.files import shipped
from centrosum.themes.weights import Weights

TIMED_TOPICS = 3


class SweepPoint(NamedTuple):
    value: Any
    rouge_1: float
    rouge_2: float


@dataclass(frozen=True)
class Outcome:
    """`system` has the tuned value filled in, and `sweep` shows how it was chosen."""

    corpus: str
    entry: Entry
    system: System
    result: Result
    sweep: list[SweepPoint]
    tuning: Result | None
    """The chosen value's summaries of the validation split."""
    seconds: float | None


@dataclass(frozen=True)
class Grid:
    """With `only`, other systems are not run, but what is stored of them is still reported."""

    experiment: Experiment
    folder: Path
    split: str = "test"
    only: Collection[str] = ()
    fresh: bool = False
    timed: bool = False
    judges: bool = False
    _stores: dict[str, Store] = field(default_factory=dict)
    _encoders: dict[str, CachedEncoder] = field(default_factory=dict)

    def run(self) -> Iterator[Outcome]:
        entries = self.experiment.entries
        for name in set(self.only) - {entry.name for entry in entries}:
            raise InputError(f"the experiment {self.experiment.name} has no system named '{name}'")
        # A missing corpus should stop the run now, and not in an hour.
        topics = {name: load_benchmark(name, self.split) for name in self.experiment.corpora}
        work = [(c, e) for c in topics for e in entries if e.corpora is None or c in e.corpora]
        for number, (corpus, entry) in enumerate(work, 1):
            if self._runs(entry):
                log = logging.getLogger("centrosum")
                log.info("%d/%d %s: %s", number, len(work), corpus, entry.name)
            if outcome := self._outcome(corpus, entry, topics[corpus]):
                yield outcome

    def _runs(self, entry: Entry) -> bool:
        return not self.only or entry.name in self.only

    def _outcome(self, corpus: str, entry: Entry, topics: list[Topic]) -> Outcome | None:
        length, runs = self.experiment.corpora[corpus], self._runs(entry)
        settings: dict[str, Any] = {}
        if "decoder" in entry.labels:
            encoder = self._encoder(entry.labels.get("encoder", DEFAULT_ENCODER))
            recipe = Recipe(corpus, encoder, entry.labels["decoder"], self.experiment.training)
            checkpoint = recipe.folder(self.folder)
            if runs:
                recipe.train(checkpoint)
            settings["checkpoint"] = str(checkpoint)
        sweep, tuning = [], None
        if entry.tune is not None:
            option, values = entry.tune
            validation = load_benchmark(corpus, "validation")
            for value in values:
                system = entry.system(length, **settings, **{option: value})
                if (tried := self._result(system, validation, runs)) is None:
                    return None
                sweep.append(SweepPoint(value, *(_mean_f(tried, n) for n in (1, 2))))
            settings[option] = max(sweep, key=lambda point: point.rouge_1).value
            tuning = self._result(entry.system(length, **settings), validation, runs)
        system = entry.system(length, **settings)
        if (result := self._result(system, topics, runs)) is None:
            return None
        seconds = self._seconds(system, topics, runs)
        result = replace(result, models=self.judges)
        return Outcome(corpus, entry, system, result, sweep, tuning, seconds)

    def _result(self, system: System, topics: Sequence[Topic], runs: bool) -> Result | None:
        store = self._store(system, runs)
        summaries = store.summaries(topics)
        if summaries is None and runs:
            # Behind this cache, a point encoder would give its vectors without its heads.
            name = system.encoder
            encoder = self._encoder(name) if name and not find_point_folder(name) else None
            store.fill(topics, system.load(encoder))
            summaries = store.summaries(topics)
        return None if summaries is None else Result(topics, summaries, self.experiment.rouge)

    def _seconds(self, system: System, topics: Sequence[Topic], runs: bool) -> float | None:
        """Mean time on topics spread evenly over the split, with no vector cached."""
        count = min(TIMED_TOPICS, len(topics))
        sample = [topics[(2 * step + 1) * len(topics) // (2 * count)] for step in range(count)]
        store = self._store(system, runs)
        if self.timed and runs:
            summarize = system.load(cache=False)
            # Models load on first use, which is not what is being timed.
            summarize(min(topics, key=lambda topic: sum(map(len, topic.documents))))
            store.time(sample, summarize)
        return store.seconds(sample)

    def _store(self, system: System, runs: bool) -> Store:
        identity = {"centrosum": version("centrosum"), **replace(system, checkpoint=None).options}
        default = shipped("checkpoints", "default")
        if system.encoder:
            points = find_point_folder(system.encoder)
            identity["vectors"] = (points or self._encoder(system.encoder)).key
        if system.checkpoint or not (system.peer or system.mode == "extractive"):
            identity["weights"] = _checksum(Path(system.checkpoint or default, WEIGHTS))
        # A checkout's installed version may lag behind its code, so that alone cannot be trusted.
        if not system.peer and (system.finds_themes or not system.encoder):
            # Each of these files holds its model's weights, or their checksums.
            models = [_checksum(file) for file in sorted(default.rglob("*.json"))]
            identity["themes"] = [*models, digest(repr(Weights()))]
        if (key := digest(identity)) not in self._stores:
            self._stores[key] = Store(self.folder / "summaries", identity, self.fresh and runs)
        return self._stores[key]

    def _encoder(self, name: str) -> CachedEncoder:
        if name not in self._encoders:
            ensure_built(name)
            self._encoders[name] = CachedEncoder(load_encoder(name))
        return self._encoders[name]


def _checksum(path: Path) -> str | bool:
    return path.is_file() and sha256(path.read_bytes()).hexdigest()


def _mean_f(result: Result, n: int) -> float:
    """Without ROUGE-L, which is slow on the long summaries that a sweep passes through."""
    pairs = zip(result.texts, result.topics, strict=True)
    return fmean(rouge_n(text, topic.references, n, result.settings).f for text, topic in pairs)
