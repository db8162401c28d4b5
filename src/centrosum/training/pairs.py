"""The statement objective's examples: a target, and a cluster of sentences that make its point.

Written themes come with their own comments, and borrow those of themes that say nearly the same.
A statement without comments is written from its own vector, which teaches grammar. Raw text gives
its targets and clusters by `mining`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch

from centrosum.arrays import Floats, Integers, unit
from centrosum.decoder.members import FEATURES, MOST_MEMBERS, Forms, Members
from centrosum.encoders import POINTS, load_encoder
from centrosum.encoders.points import PointEncoder
from centrosum.errors import InputError
from centrosum.model.reader import Reader
from centrosum.text.tokens import STOP_WORDS, stem, tokenize, words
from centrosum.training.batches import Batch, Offer, shaken
from centrosum.training.config import TrainingConfig
from centrosum.training.mining import NEIGHBOURS, NONE, mine, nearest
from centrosum.training.order import Pool
from centrosum.training.shards import Shard, Text
from centrosum.training.space import Space
from centrosum.training.table import EncodedTable

_MOST_HELD_OUT = 1000
_BLOCK = 16_384
_SAME_POINT = 0.84
_OWN_SOURCE, _STRAYS = 0.2, 0.3
_STRAYS_WITHIN = 60
_COMMON_WORDS = 300
_THEMES_PER_DOMAIN = 128
_MINED = -1
_MANY_COMMENTS = 5


class _Found(NamedTuple):
    targets: Integers
    neighbours: Integers
    """(targets, NEIGHBOURS), nearest first, padded with NONE."""
    comments: Integers
    """How many of the rows after each target are its own comments, or _MINED."""
    unsaid: Counter[str]
    """Words that statements use where their members do not."""


class Pairs:
    def __init__(
        self, texts: Sequence[Text], table: EncodedTable, space: Space, config: TrainingConfig
    ) -> None:
        self._table, self._space, self._config = table, space, config
        self._forms = Forms(space.vocabulary.tokens)
        self._unseen = np.concatenate([np.arange(text.rows) < text.held_out for text in texts])
        identities, start = table.identities(), 0
        found: list[_Found] = []
        chosen, validation = [], []
        for text in texts:
            if text.comments:
                blocks = [self._written(text, start)]
                held_out = blocks[0].targets[blocks[0].targets < start + text.held_out]
                targets = blocks[0].targets
            else:
                blocks = [self._mined(text, *block) for block in _blocks(text, start)]
                targets = np.concatenate([block.targets for block in blocks])
                most = min(_MOST_HELD_OUT // len(texts), np.ceil(len(targets) * config.held_out))
                held_out = targets[np.argsort(identities[targets], kind="stable")[: int(most)]]
            found += blocks
            chosen.append(targets)
            validation.append(held_out[: 0 if text.generic else None])
            start += text.rows

        self._targets = np.concatenate(chosen)
        self._comments = np.concatenate([block.comments for block in found])
        self._neighbours = np.concatenate([block.neighbours for block in found])
        held_out = np.concatenate(validation)
        self._neighbours[np.isin(self._neighbours, held_out)] = NONE
        self.pools = [
            Pool(np.setdiff1d(rows, held), text.weight)
            if text.comments
            else Pool(rows[~np.isin(identities[rows], identities[held])], text.weight)
            for text, rows, held in zip(texts, chosen, validation, strict=True)
        ]
        if not len(self.pools[0].rows):
            raise InputError(f"{texts[0].name}: too few distinct sentences to hold some out")
        held_out = held_out[:: 1 + len(held_out) // (2 * _MOST_HELD_OUT)]
        self.held_out = held_out if len(held_out) else self._targets[:_MOST_HELD_OUT]
        unsaid = sum((block.unsaid for block in found), Counter[str]())
        learned = tuple(sorted(unsaid, key=lambda word: (-unsaid[word], word))[:_COMMON_WORDS])
        # Raw text shows too few of them to replace a checkpoint's own.
        self.common_words = (
            learned if len(learned) == _COMMON_WORDS else space.common_words or learned
        )

    @cached_property
    def _reader(self) -> Reader:
        encoder = self._space.encoder
        points = encoder if isinstance(encoder, PointEncoder) else load_encoder(POINTS)
        assert isinstance(points, PointEncoder)
        return Reader(points, cache=True)

    def _mined(self, text: Text, start: int, shards: Sequence[Shard]) -> _Found:
        sentences = [sentence for shard in shards for sentence in shard.read()]
        rows, unknown = start + np.arange(len(sentences)), self._space.vocabulary.unknown
        unspelled = [unknown in self._table.tokens(row) for row in rows[:, None]]
        vectors, are_points = (
            self._table.vectors(rows),
            isinstance(self._space.encoder, PointEncoder),
        )
        targets, near = mine(
            sentences,
            vectors,
            are_points,
            unspelled,
            self._config.statement_share,
            self._reader,
            not text.generic,
        )
        # Raw text's statements are about few things, so only their joining words are safe.
        unsaid = Counter(STOP_WORDS & {word for row in targets for word in words(sentences[row])})
        return _Found(
            start + targets,
            np.where(near < 0, NONE, start + near),
            np.full(len(targets), _MINED),
            unsaid,
        )

    def _written(self, text: Text, start: int) -> _Found:
        sentences = [sentence for shard in text.shards for sentence in shard.read()]
        comments = np.array(text.comments)
        targets = np.cumsum(comments + 1) - comments - 1
        near = np.full((len(targets), NEIGHBOURS), NONE)
        few = np.flatnonzero((comments > 0) & (comments < _MANY_COMMENTS))
        # The held-out domains lend no comments.
        lenders, sides = few[targets[few] >= text.held_out], np.array(text.sides, np.float32)
        alike = nearest(self._table.vectors(start + targets), few, lenders, _SAME_POINT, sides)
        places = np.arange(NEIGHBOURS) % comments[alike].clip(1)
        near[few] = np.where(alike < 0, NONE, start + targets[alike] + 1 + places)
        spread: set[tuple[int, str]] = set()
        for index, (target, size) in enumerate(zip(targets.tolist(), text.comments, strict=True)):
            said = {*map(stem, tokenize(" ".join(sentences[target + 1 : target + 1 + size])))}
            unsaid = (word for word in words(sentences[target]) if size and stem(word) not in said)
            spread.update((index // _THEMES_PER_DOMAIN, word) for word in unsaid)
        # A domain's own name goes unsaid often, but in that domain alone.
        return _Found(start + targets, near, comments, Counter(word for _, word in spread))

    def token_counts(self) -> Floats:
        counts = np.zeros(len(self._space.vocabulary))
        for pool in self.pools:
            counts += pool.weight * np.bincount(
                self._table.tokens(pool.rows), minlength=len(counts)
            )
        return counts

    def with_clusters(self, batch: Batch, random: np.random.Generator | None) -> Batch:
        """Without `random`, each target has a cluster of its own that never changes."""
        inputs, size = batch.inputs.numpy(), len(batch.rows)
        centroids = np.zeros(batch.vectors.shape, np.float32)
        offers = []
        for index, row in enumerate(batch.rows.tolist()):
            rows = self.cluster(row, random or np.random.default_rng(row))
            centroids[index] = unit(
                self._table.vectors(rows if len(rows) else np.array([row])).mean(axis=0)
            )
            if not len(rows):
                offers.append((rows, np.zeros((inputs.shape[1], 0, FEATURES), np.float32)))
                continue
            tokens = np.split(self._table.tokens(rows), np.cumsum(self._table.lengths[rows])[:-1])
            members = Members(
                [t.tolist() for t in tokens], self._forms, self._space.vocabulary.start
            )
            offers.append((members.ids, members.features(inputs[index])))
        width = max((len(ids) for ids, _ in offers), default=0)
        offered = np.full((size, width), NONE)
        usage = np.zeros((size, inputs.shape[1], width, FEATURES), np.float32)
        for index, (ids, features) in enumerate(offers):
            offered[index, : len(ids)], usage[index, :, : len(ids)] = ids, features
        if random is not None:
            centroids = shaken(centroids, self._config, random)
            # With neither vector nor members, the decoder learns what any statement looks like.
            offered[~centroids.any(axis=1)] = NONE
        offer = Offer(torch.from_numpy(offered), torch.from_numpy(usage))
        return batch._replace(vectors=torch.from_numpy(centroids), offer=offer)

    def cluster(self, target: int, random: np.random.Generator) -> Integers:
        """Clusters in use are of every size, and hold strays."""
        index = np.searchsorted(self._targets, target)
        near = self._neighbours[index][self._neighbours[index] != NONE]
        size = int(np.exp(random.uniform(np.log(2.5), np.log(MOST_MEMBERS + 1))))
        if (comments := self._comments[index]) != _MINED:
            own: Integers = target + 1 + random.permutation(comments)
            if not 0 < comments < _MANY_COMMENTS:
                # A real cluster has its own strays, and too few members would not show its breadth.
                return own[: max(size, _MANY_COMMENTS + 1)]
        else:
            own = np.array([target] * int(len(near) < 2 or random.random() < _OWN_SOURCE), np.int64)
        rows = np.concatenate([own, random.permutation(near[: 2 * size])])[:size]
        strays = target + random.integers(-_STRAYS_WITHIN, _STRAYS_WITHIN, size=2 * len(rows) // 3)
        strays = strays[(random.random(len(strays)) < _STRAYS) & (strays >= 0)]
        strays = strays[strays < len(self._table.lengths)]
        strays = strays[self._unseen[strays] == self._unseen[target]]
        places = np.searchsorted(self._targets, strays).clip(max=len(self._targets) - 1)
        return np.concatenate([rows, strays[self._targets[places] != strays]])[:MOST_MEMBERS]


def _blocks(text: Text, start: int) -> Iterator[tuple[int, list[Shard]]]:
    """Runs of shards that fit in memory, each with its first row."""
    block: list[Shard] = []
    for shard in text.shards:
        block.append(shard)
        rows = sum(shard.rows for shard in block)
        if shard is text.shards[-1] or rows >= _BLOCK:
            yield start, block
            start, block = start + rows, []
