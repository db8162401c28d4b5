"""The training text, cut into shards in the cache and named by their content."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

from centrosum.errors import InputError
from centrosum.system.files import cache_folder, write_text
from centrosum.text.tokens import tokenize
from centrosum.training.config import TrainingConfig
from centrosum.training.sources import Source, open_sources

# Small shards let a modest corpus be shared among ranks; a large one must not need too many files.
_FIRST_SIZE, _LAST_SIZE, _SHARDS_PER_SIZE = 1024, 16384, 64


@dataclass(frozen=True)
class Shard:
    digest: str
    rows: int

    @property
    def path(self) -> Path:
        return cache_folder("training", "text") / f"{self.digest}.json"

    def read(self) -> list[str]:
        sentences: list[str] = json.loads(self.path.read_bytes())
        return sentences


@dataclass(frozen=True)
class Text:
    """One corpus. An epoch holds each of its sentences `weight` times."""

    name: str
    split: str
    generic: bool
    weight: float
    shards: tuple[Shard, ...]
    held_out: int = 0
    comments: tuple[int, ...] = ()
    sides: tuple[int, ...] = ()

    @property
    def rows(self) -> int:
        return sum(shard.rows for shard in self.shards)

    def record(self) -> dict[str, Any]:
        digest = hashlib.sha256("".join(shard.digest for shard in self.shards).encode())
        return {
            "name": self.name,
            "split": self.split,
            "sentences": self.rows,
            "weight": round(self.weight, 3),
            "digest": digest.hexdigest()[:16],
        }


def gather_text(config: TrainingConfig) -> list[Text]:
    """Read every corpus once, holding one shard in memory at a time."""
    texts = [_sharded(source, config) for source in open_sources(config)]
    generic = sum(text.rows for text in texts if text.generic)
    if not generic:
        return texts
    domain, *others = texts
    if config.data == "restricted":  # The generic text only lends its words.
        return [domain, *(replace(text, weight=0) for text in others)]
    repeats = config.domain_share / (1 - config.domain_share) * generic / domain.rows
    return [replace(domain, weight=max(1.0, repeats)), *others]


def _sharded(source: Source, config: TrainingConfig) -> Text:
    corpus, shards = source.corpus, tuple(_shards(iter(source.sentences)))
    if not shards:
        raise InputError(
            f"{corpus.name}: no sentence of up to {config.max_words} words to train on"
        )
    text = Text(corpus.name, corpus.split, source.generic, corpus.weight, shards)
    return replace(text, held_out=source.held_out, comments=source.comments, sides=source.sides)


def _shards(sentences: Iterator[str]) -> Iterator[Shard]:
    for index in count():
        size = min(_LAST_SIZE, _FIRST_SIZE << index // _SHARDS_PER_SIZE)
        if not (part := list(islice(sentences, size))):
            return
        content = json.dumps(part)
        shard = Shard(hashlib.sha256(content.encode()).hexdigest()[:24], len(part))
        if not shard.path.is_file() or shard.path.read_bytes() != content.encode():
            write_text(shard.path, content)
        yield shard


def count_words(texts: Sequence[Text]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in texts:
        for shard in text.shards:
            for sentence in shard.read():
                counts.update(tokenize(sentence))
    return counts


def within_reach(texts: Sequence[Text], examples: int) -> list[Text]:
    """Only as many shards as a run of so many `examples` can read, since encoding is slow."""
    epochs = examples / sum(text.rows * text.weight for text in texts)
    reached = []
    for text in (text for text in texts if text.weight):
        wanted = math.ceil(len(text.shards) * min(1.0, epochs * text.weight + bool(text.comments)))
        # A fixed order, so that a longer run reuses the shards of a shorter one.
        chosen = np.sort(np.random.default_rng(0).permutation(len(text.shards))[:wanted])
        part = replace(text, shards=tuple(text.shards[index] for index in chosen))
        reached.append(replace(part, weight=text.weight * (text.rows / part.rows)))
    return reached
