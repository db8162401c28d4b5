"""The point encoder's DataModule. Its targets are frozen MiniLM's vectors of the labels."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch import Tensor

from centrosum.arrays import Integers, Vectors
from centrosum.corpora.restated import Restated
from centrosum.encoders.base import Encoder
from centrosum.encoders.heads import KINDS, SIDES
from centrosum.text.tokens import content_stems, stem
from centrosum.training.config import TrainingConfig
from centrosum.training.order import Order, Pool
from centrosum.training.points.examples import Examples, has_statement
from centrosum.training.progress import progress_bar
from centrosum.training.rounds import RoundData
from centrosum.training.state import Progress

if TYPE_CHECKING:
    from tokenizers import Encoding, Tokenizer

UNKNOWN = -1
_MOST_PIECES = 96
_MOST_HELD_OUT = 2000
_HEADINGS = 2500
_LENGTH_STEP = 4
_AT_ONCE = 4096


class Batch(NamedTuple):
    ids: Tensor
    mask: Tensor
    marks: Tensor
    """(sentences, pieces, 2): whether a piece starts a unit, and whether it names a subject."""
    pooling: Tensor
    """(units, sentences x pieces): the weights that average each unit's pieces."""
    states: Tensor
    """The frozen encoder's vectors of the units, where only heads are trained."""
    labels: Tensor
    """(units, 6): rows of the targets for statement, subject and wording; side, kind, clarity."""
    rivals: Tensor
    """Rows of the targets, among which each unit must find its statement."""


class PointData(RoundData):
    def __init__(
        self,
        config: TrainingConfig,
        corpora: Sequence[Examples],
        teacher: Encoder,
        tokenizer: "Tokenizer",
        frozen: Encoder | None,
    ) -> None:
        super().__init__(config, Progress())
        self.corpora, self._teacher, self._frozen = corpora, teacher, frozen
        self._tokenizer = tokenizer

    def prepare(self, rank: int = 0, ranks: int = 1) -> None:
        config, self.rank, self.ranks = self.config, rank, ranks
        training = [each for corpus in self.corpora for each in corpus.training]
        # The first corpus that holds a statement out is the one that is judged.
        unseen = next((c.held_out for c in self.corpora if has_statement(c.held_out)), training)
        self.sentences = training + unseen[:: 1 + len(unseen) // _MOST_HELD_OUT]
        self._encoded = [self._tokenizer.encode(each.text) for each in self.sentences]
        lengths = np.array([min(len(each), _MOST_PIECES) for each in self._encoded], np.int32)
        edges = np.cumsum([0, *(len(corpus.training) for corpus in self.corpora)])
        pools = [
            Pool(np.arange(*span), corpus.weight)
            for span, corpus in zip(pairwise(edges), self.corpora, strict=True)
        ]
        self.order = Order(pools, lengths, config.batch_size, config.length_buckets, config.seed)
        self.held_out = len(training) + np.argsort(lengths[len(training) :], kind="stable")

        units = [unit for each in self.sentences for unit in each.units]
        stated = dict.fromkeys(unit.statement for unit in units if unit.statement)
        subjects = dict.fromkeys(unit.subject for unit in units if unit.subject)
        said = dict.fromkeys(text for each in self.sentences for text in each.unit_texts)
        self._statements = len(stated)
        self._rows = {text: row for row, text in enumerate(stated | subjects | said)}
        self.targets = torch.from_numpy(self._vectors(self._teacher, [*self._rows]))
        self._states = None
        if self._frozen is not None:
            self._states = np.zeros(self.targets.shape, np.float32)
            self._states[[self._rows[text] for text in said]] = self._vectors(self._frozen, [*said])

    def headings(self) -> tuple[list[str], Vectors]:
        """The subjects that several sentences have, with their vectors: names for labels."""
        # A written theme's label may be any word, and a restated sentence's is a noun phrase.
        restated = (each for corpus in self.corpora if corpus.restated for each in corpus.training)
        uses = Counter(unit.subject for each in restated for unit in each.units)
        names = [name for name, count in uses.most_common(_HEADINGS) if name and count > 2]
        return names, self.targets[[self._rows[name] for name in names]].numpy()

    def _vectors(self, encoder: Encoder, texts: list[str]) -> Vectors:
        parts = []
        with progress_bar("Encoding", len(texts), self.rank == 0) as advance:
            for start in range(0, len(texts), _AT_ONCE):
                parts.append(encoder.encode(texts[start : start + _AT_ONCE]))
                advance(len(parts[-1]), "")
        return np.concatenate(parts)

    def part(self, step: int, part: int) -> Batch:
        return self._batch(
            self.rows_of(step, part), np.random.default_rng([self.config.seed, step])
        )

    def unshaken(self, rows: Integers) -> Batch:
        return self._batch(rows, np.random.default_rng(0))

    def _batch(self, rows: Integers, random: np.random.Generator) -> Batch:
        longest = min(max((len(self._encoded[row]) for row in rows), default=1), _MOST_PIECES)
        # oneDNN compiles a kernel for every size that it meets.
        shape = len(rows), longest + -longest % _LENGTH_STEP
        ids, mask = np.zeros(shape, np.int64), np.zeros(shape, bool)
        marks = np.full((*shape, 2), UNKNOWN, np.float32)
        pooling, labels = [], []
        for index, row in enumerate(rows.tolist()):
            sentence, encoded = self.sentences[row], self._encoded[row]
            size = min(len(encoded), _MOST_PIECES)
            ids[index, :size], mask[index, :size] = encoded.ids[:size], True
            starts = np.array([start for start, _ in encoded.offsets[:size]])
            starts[-1] = len(sentence.text)
            owners = np.searchsorted([u.start for u in sentence.units], starts, "right") - 1
            marks[index, 1 : size - 1] = _marks(sentence, encoded, owners)[1 : size - 1]
            for place, (unit, text) in enumerate(
                zip(sentence.units, sentence.unit_texts, strict=True)
            ):
                if len(own := np.flatnonzero(owners == place)):
                    pooling.append(np.zeros(ids.size, np.float32))
                    pooling[-1][index * shape[1] + own] = 1 / len(own)
                    targets = (unit.statement or "", unit.subject or "", text)
                    labels.append(
                        [
                            *(self._rows.get(each, UNKNOWN) for each in targets),
                            SIDES.index(unit.side) if unit.side else UNKNOWN,
                            KINDS.index(unit.kind) if unit.kind else UNKNOWN,
                            UNKNOWN if unit.is_clear is None else int(unit.is_clear),
                        ]
                    )
        table = np.array(labels, np.int64).reshape(-1, 6)
        weights = np.array(pooling, np.float32).reshape(len(table), ids.size)
        states = np.zeros(0) if self._states is None else self._states[table[:, 2]]
        count = min(self.config.softmax_samples or self._statements, self._statements)
        rivals = random.choice(self._statements, count, replace=False)
        return Batch(*map(torch.from_numpy, (ids, mask, marks, weights, states, table, rivals)))


def _marks(sentence: Restated, encoded: "Encoding", owners: Integers) -> Vectors:
    marks = np.zeros((len(owners), 2), np.float32)
    marks[1:, 0] = np.diff(owners) > 0
    subjects = [{*content_stems(unit.subject or "")} for unit in sentence.units]
    for piece, word in enumerate(encoded.word_ids[: len(owners)]):
        if word is not None and (span := encoded.word_to_chars(word)):
            start, end = span
            subject = subjects[owners[piece]]
            marks[piece, 1] = (
                stem(sentence.text[start:end].lower()) in subject if subject else UNKNOWN
            )
    return marks
