"""Training a skip-thought encoder on running text, then widening its vocabulary."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from lightning_fabric.plugins.environments.lightning import LightningEnvironment

from centrosum.arrays import Vectors, unit
from centrosum.research.encoders.skip_thought import UNKNOWN, SkipThought
from centrosum.research.encoders.store import Stored
from centrosum.research.encoders.stored_encoder import lower_case_rows
from centrosum.research.stand_ins.held_out import compare, hold_out
from centrosum.research.stand_ins.passages import cut
from centrosum.research.stand_ins.skip_thought_model import END, SkipThoughtModel, Triple
from centrosum.text.tokens import tokenize
from centrosum.training.hardware import has_bf16, quiet_lightning

_KIND = "skip-thought"
_SPECIAL = ["<eos>", UNKNOWN]
_RUN_SENTENCES = 50
_EMBEDDING_NORM = 4


@dataclass(frozen=True, slots=True)
class Settings:
    """The original has 20,000 words, an embedding of 620 and 2,400 hidden units."""

    words: int = 6_000
    embedding: int = 200
    hidden: int = 256
    max_tokens: int = 30
    batch_size: int = 64
    learning_rate: float = 3e-3
    epochs: int = 1


def train(vectors: Stored, passages: Sequence[list[str]], settings: Settings) -> Stored:
    runs = [run for passage in passages for run in cut(passage, _RUN_SENTENCES) if len(run) >= 3]
    training, held_out = hold_out(runs, 25, f"runs of 3 to {_RUN_SENTENCES} sentences")
    tokenized = [[tokenize(text)[: settings.max_tokens] for text in run] for run in training]
    counts = Counter(token for run in tokenized for sentence in run for token in sentence)
    words = _SPECIAL + [word for word, _ in counts.most_common(settings.words - len(_SPECIAL))]
    index = {word: row for row, word in enumerate(words)}
    triples = [triple for run in tokenized for triple in _triples(run, index)]

    # A stand-in may be built in the middle of a caller's seeded run.
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        tokens = torch.cat([triple.sentence for triple in triples])
        frequencies = tokens.bincount(minlength=len(words))
        frequencies[END] = len(triples)
        model = SkipThoughtModel(
            _first_embedding(words, vectors, settings.embedding),
            (frequencies + 1) / frequencies.sum(),
            settings.hidden,
            settings.learning_rate,
        )
        untrained = _export(model, words, vectors)
        _fit(model, _Batches(triples, settings.batch_size), settings.epochs)
    trained = _export(model, words, vectors)

    pairs = [pair for run in held_out for pair in zip(run[::2], run[1::2], strict=False)]
    encoders = SkipThought(_KIND, untrained), SkipThought(_KIND, trained)
    return replace(trained, report=compare("find the next sentence", pairs, *encoders))


def expand_vocabulary(
    words: list[str], embedding: Vectors, vectors: Stored
) -> tuple[list[str], Vectors]:
    """Add the words that only `vectors` has, through a least-squares map from the shared ones."""
    rows = lower_case_rows(vectors.words)
    shared = [index for index, word in enumerate(words) if word in rows and word not in _SPECIAL]
    if not shared:
        return words, embedding
    with_intercept = np.pad(
        vectors.table[[rows[words[index]] for index in shared]], ((0, 0), (0, 1)), constant_values=1
    )
    mapping = np.linalg.lstsq(with_intercept.astype(np.float64), embedding[shared])[0]
    trained = set(words)
    new = [
        word for word in rows if word == word.lower() and "_" not in word and word not in trained
    ]
    slope, intercept = mapping[:-1].astype(np.float32), mapping[-1].astype(np.float32)
    mapped = vectors.table[[rows[word] for word in new]] @ slope + intercept
    return words + new, np.vstack([embedding, mapped])


def _triples(run: list[list[str]], index: dict[str, int]) -> Iterator[Triple]:
    rows = [
        torch.tensor([index.get(token, index[UNKNOWN]) for token in sentence or [UNKNOWN]])
        for sentence in run
    ]
    return map(Triple, rows, rows[1:], rows[2:])


def _first_embedding(words: list[str], vectors: Stored, width: int) -> torch.Tensor:
    """Pretrained vectors along their main axes; noise for the words that they lack."""
    embedding = unit(torch.randn(len(words), width).numpy())
    rows = lower_case_rows(vectors.words)
    shared = [index for index, word in enumerate(words) if word in rows and word not in _SPECIAL]
    if shared:
        known = unit(vectors.table[[rows[words[index]] for index in shared]])
        known -= known.mean(axis=0)
        axes = np.linalg.svd(known, full_matrices=False)[2][:width]
        embedding[shared] = unit(np.pad(known @ axes.T, ((0, 0), (0, width - len(axes)))))
    return torch.from_numpy(embedding * np.float32(_EMBEDDING_NORM))


class _Batches:
    """Each epoch, new batches whose middle sentences are all of one length."""

    def __init__(self, triples: list[Triple], size: int) -> None:
        self._size = size
        self._random = np.random.default_rng(0)
        self._by_length: dict[int, list[Triple]] = defaultdict(list)
        for triple in triples:
            self._by_length[len(triple.sentence)].append(triple)

    def __len__(self) -> int:
        return sum(-(-len(group) // self._size) for group in self._by_length.values())

    def __iter__(self) -> Iterator[list[Triple]]:
        batches = [
            [group[row] for row in rows]
            for group in self._by_length.values()
            for rows in np.array_split(
                self._random.permutation(len(group)), -(-len(group) // self._size)
            )
        ]
        return (batches[row] for row in self._random.permutation(len(batches)))


class _Progress(pl.Callback):
    def on_train_batch_end(self, trainer: pl.Trainer, *_: Any, **__: Any) -> None:
        total = int(trainer.estimated_stepping_batches)
        if trainer.global_step % max(100, total // 10) == 0:
            logging.getLogger("centrosum").info(f"step {trainer.global_step:,} of {total:,}")


def _fit(model: SkipThoughtModel, batches: _Batches, epochs: int) -> None:
    on_gpu = torch.cuda.is_available()
    with quiet_lightning():
        trainer = pl.Trainer(
            max_epochs=epochs,
            accelerator="cuda" if on_gpu else "cpu",
            devices=1,
            # Inside a SLURM job, this short run must not take itself for the job's own.
            plugins=[LightningEnvironment()],
            precision="bf16-mixed" if not on_gpu and has_bf16(on_gpu) else "32-true",
            gradient_clip_val=5,
            callbacks=[_Progress()],
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
        )
        try:
            trainer.fit(model, batches)
        except SystemExit as stop:  # on SIGTERM, Lightning would exit as if all had gone well
            raise KeyboardInterrupt from stop


def _export(model: SkipThoughtModel, words: list[str], vectors: Stored) -> Stored:
    weights = {name: value.cpu().numpy().copy() for name, value in model.state_dict().items()}
    fitted = {name: value for name, value in weights.items() if name.startswith(("uni.", "bi."))}
    words, table = expand_vocabulary(words, weights["embedding"], vectors)
    return Stored(_KIND, words, table, fitted, {"cased": False})
