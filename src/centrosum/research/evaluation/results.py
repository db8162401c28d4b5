"""One system's summaries of a corpus, scored."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any

from centrosum.corpora import Topic, jsonl, sentences_of
from centrosum.errors import InputError
from centrosum.research.evaluation.judges import Verdict, judge, shares
from centrosum.research.evaluation.rouge import METRICS, RougeSettings, Score, rouge
from centrosum.research.evaluation.significance import interval
from centrosum.research.evaluation.systems import Written, tracked
from centrosum.text.document import Document

FORMAT_VERSION = 1
_LEAST_ASCII = 0.98


@dataclass(frozen=True)
class Result:
    """`summaries` runs parallel to `topics`. `models` asks the judge models too."""

    topics: Sequence[Topic]
    summaries: Sequence[Written]
    settings: RougeSettings
    models: bool = False

    @cached_property
    def texts(self) -> list[str]:
        """Each summary as it is scored: one sentence a line."""
        return ["\n".join(text for text, _ in summary) for summary in self.summaries]

    @cached_property
    def scores(self) -> list[dict[str, Score]]:
        pairs = zip(self.texts, self.topics, strict=True)
        return [rouge(text, topic.references, self.settings) for text, topic in pairs]

    @cached_property
    def verdicts(self) -> list[list[Verdict]]:
        verdicts = []
        for summary, topic in zip(self.summaries, tracked("Judging", self.topics), strict=True):
            needs_inputs = self.models or any(kind == "decoded" for _, kind in summary)
            verdicts.append(
                judge(summary, sentences_of(topic) if needs_inputs else [], self.models)
            )
        return verdicts

    @property
    def judges(self) -> dict[str, float]:
        return shares([verdict for verdicts in self.verdicts for verdict in verdicts])

    @property
    def words(self) -> float:
        return fmean(len(text.split()) for text in self.texts)

    def values(self, metric: str, measure: str = "f") -> list[float]:
        """One figure a topic: `measure` is precision, recall or f."""
        return [getattr(scores[metric], measure) for scores in self.scores]

    def mean(self, metric: str, measure: str = "f") -> float:
        return fmean(self.values(metric, measure))

    def warn_of_blind_spots(self) -> None:
        """Say where a low score has a cause that the figures would hide."""
        logger = logging.getLogger("centrosum")
        if empty := self.texts.count(""):
            logger.warning("%d of %d summaries are empty, and score 0", empty, len(self.texts))
        letters = [c for topic in self.topics for c in "".join(topic.references) if c.isalpha()]
        if sum(map(str.isascii, letters)) < _LEAST_ASCII * len(letters):
            logger.warning("ROUGE-1.5.5 reads only ASCII letters, so it misreads these references")

    def to_json(self, **described: Any) -> dict[str, Any]:
        """`described` says what was scored: the corpus, the split and the system."""
        return {
            "format_version": FORMAT_VERSION,
            "centrosum": version("centrosum"),
            **described,
            "signature": self.settings.signature,
            "scores": {metric: self._means(metric) for metric in METRICS},
            "words": self.words,
            "judges": self.judges,
            "topics": [self._topic_json(index) for index in range(len(self.topics))],
        }

    def _means(self, metric: str) -> dict[str, Any]:
        means = {measure: self.mean(metric, measure) for measure in Score._fields}
        intervals = {measure: interval(self.values(metric, measure)) for measure in Score._fields}
        return {**means, "intervals": intervals}

    def _topic_json(self, index: int) -> dict[str, Any]:
        judged = zip(self.summaries[index], self.verdicts[index], strict=True)
        return {
            "id": self.topics[index].id,
            "summary": self.texts[index],
            "scores": {metric: score._asdict() for metric, score in self.scores[index].items()},
            "sentences": [
                {"text": text, "kind": kind}
                | {name: value for name, value in verdict._asdict().items() if value is not None}
                for (text, kind), verdict in judged
            ],
        }


def read_summaries(path: Path, topics: Sequence[Topic]) -> list[Written]:
    """Read JSON Lines with `id` (or `group`) and `summary`, as `summarize` also writes them."""
    found = {
        identifier: _written(record, place)
        for place, identifier, record in jsonl.identified(path, ("id", "group"))
    }
    if missing := [topic.id for topic in topics if topic.id not in found]:
        raise InputError(
            f"{path}: no summary for {len(missing)} of the {len(topics)} topics, "
            f"such as '{missing[0]}'"
        )
    if unused := len(found) - len(topics):
        logging.getLogger("centrosum").warning(
            "%s: %d summaries belong to no topic of this split, and are left out", path, unused
        )
    return [found[topic.id] for topic in topics]


def _written(record: dict[str, Any], place: str) -> Written:
    from centrosum.text.splitting import split_sentences

    summary, listed = record.get("summary"), record.get("sentences")
    if not isinstance(summary, str):
        raise InputError(f"{place}: 'summary' must be a string")
    if isinstance(listed, list) and all(isinstance(sentence, dict) for sentence in listed):
        written = [(str(entry.get("text")), str(entry.get("kind", "decoded"))) for entry in listed]
        # Where someone has edited the summary and left its sentences, the summary counts.
        if " ".join(text for text, _ in written).split() == summary.split():
            return written
    lines = [line.strip() for line in summary.split("\n") if line.strip()]
    if len(lines) == 1:
        split = [sentence.text for sentence in split_sentences(Document(lines[0]))]
        lines = split if " ".join(split).split() == summary.split() else lines
    return [(line, "decoded") for line in lines]
