"""The statement objective's examples: a target, and a cluster of sentences that make its point.

Written themes and stated clusters come with their targets. Raw text gives them by
self-encoding: its most statement-like sentences are the targets, and each one's cluster is drawn
from the sentences near it that are on its side.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from centrosum.arrays import Floats, Integers, Vectors, best_first, unit
from centrosum.corpora.written import COMMENTS, sentence_identity
from centrosum.decoder.members import FEATURES, MOST_MEMBERS, Forms, Members
from centrosum.errors import InputError
from centrosum.text.english import FIRST_PLURAL, FIRST_SINGULAR, SECOND_PERSON, is_dangling
from centrosum.text.tokens import STOP_WORDS, content_stems, stem, tokenize, words
from centrosum.themes.traits import FILLER, STORY, WHOLE, TraitModel, Traits
from centrosum.training.batches import Batch, Offer, shaken
from centrosum.training.config import TrainingConfig
from centrosum.training.order import Pool
from centrosum.training.shards import Shard, Text
from centrosum.training.space import Space
from centrosum.training.table import EncodedTable

_NONE = -1
_MOST_HELD_OUT = 1000
_BLOCK = 16_384
_STATEMENT_WORDS = range(3, 11)
_PLAIN = re.compile(r"(?:[^\W\d]|[ '’-])+\.")
_FAULT_COST = 10
_NEIGHBOURS = 32
_NEAR, _NEAR_WRITTEN = 0.45, 0.5
_OTHER_SIDE = 0.7
_OWN_SOURCE, _STRAYS = 0.2, 0.3
_STRAYS_WITHIN = 60
_COMMON_WORDS = 240
_DOMAIN_ROWS = 512
_WRITTEN, _STATED = 1, 2
_FEWEST_STATED = 6


class _Mined(NamedTuple):
    targets: Integers
    neighbours: Integers
    """(targets, _NEIGHBOURS), nearest first, padded with _NONE."""
    unsaid: Counter[str]


class Pairs:
    def __init__(
        self, texts: Sequence[Text], table: EncodedTable, space: Space, config: TrainingConfig
    ) -> None:
        self._table, self._space, self._config = table, space, config
        self._forms = Forms(space.vocabulary.tokens)
        self._model = TraitModel.load(space.fingerprint.probes, english=True)
        self._unseen = np.concatenate([np.arange(text.rows) < text.held_out for text in texts])
        identities, start = table.identities(), 0
        found: list[_Mined] = []
        chosen, validation, origins = [], [], []
        for text in texts:
            if text.members:
                blocks = [_stated(text, start, texts)]
            else:
                blocks = [self._mine(text, *block) for block in _blocks(text, start)]
            targets = np.concatenate([block.targets for block in blocks])
            if text.written:
                held_out = targets[targets < start + text.held_out]
            else:
                most = min(_MOST_HELD_OUT // len(texts), np.ceil(len(targets) * config.held_out))
                held_out = targets[np.argsort(identities[targets], kind="stable")[: int(most)]]
            found += blocks
            chosen.append(targets)
            validation.append(held_out[: 0 if text.generic else None])
            origins.append(np.full(len(targets), _STATED if text.members else text.written))
            start += text.rows

        self._targets, self._origins = np.concatenate(chosen), np.concatenate(origins)
        self._neighbours = np.concatenate([block.neighbours for block in found])
        held_out = np.concatenate(validation)
        self._neighbours[np.isin(self._neighbours, held_out)] = _NONE
        self.pools = [
            Pool(rows[~np.isin(identities[rows], identities[held])], text.weight)
            if not text.written
            else Pool(np.setdiff1d(rows, held), text.weight)
            for text, rows, held in zip(texts, chosen, validation, strict=True)
        ]
        if not len(self.pools[0].rows):
            raise InputError(f"{texts[0].name}: too few distinct sentences to hold some out")
        self.held_out = held_out if len(held_out) else self._targets[:_MOST_HELD_OUT]
        unsaid = sum((block.unsaid for block in found), Counter[str]())
        learned = sorted(unsaid, key=lambda word: (-unsaid[word], word))[:_COMMON_WORDS]
        self.common_words = space.common_words or tuple(learned)

    def _mine(self, text: Text, start: int, shards: Sequence[Shard]) -> _Mined:
        sentences = [sentence for shard in shards for sentence in shard.read()]
        rows = np.arange(len(sentences))
        vectors = self._table.vectors(start + rows)
        traits = self._model.read(sentences, vectors)
        points = unit(vectors - vectors.mean(axis=0) / 2)
        stems = [frozenset(content_stems(sentence)) for sentence in sentences]
        unsaid: Counter[str] = Counter()
        if text.written:
            targets = rows[:: 1 + COMMENTS]
            # Neither other statements nor the held-out domains may join a cluster.
            pool = np.setdiff1d(rows[text.held_out :], targets)
            near = _nearest(points, traits.leaning, targets, pool, _NEAR_WRITTEN)
            spread: set[tuple[int, str]] = set()
            for target, others in zip(targets.tolist(), near, strict=True):
                # Another theme's comment must make this point too, and not only be about it.
                least = min(len(stems[target]), 2)
                others[[len(stems[target] & stems[row]) < least for row in others]] = _NONE
                said = {
                    *map(stem, tokenize(" ".join(sentences[target + 1 : target + 1 + COMMENTS])))
                }
                nearby = target // _DOMAIN_ROWS
                spread.update((nearby, w) for w in words(sentences[target]) if stem(w) not in said)
            # A domain's own name goes unsaid often, but in that domain alone.
            unsaid.update(word for _, word in spread)
        else:
            wanted = math.ceil(self._config.statement_share * len(sentences))
            scores = self._like_a_statement(sentences, traits, start)
            targets = best_first(scores)[: 3 * wanted]
            near = _nearest(points, traits.leaning, targets, rows, _NEAR)
            shared = [
                _shared(stems[t], [stems[r] for r in row if r >= 0])
                for t, row in zip(targets, near, strict=True)
            ]
            kept = best_first(scores[targets] + np.log(np.array(shared) + 0.02))[:wanted]
            kept = kept[np.argsort(targets[kept])]
            targets, near = targets[kept], near[kept]
            # Raw text's statements are about few things, so only their joining words are safe.
            unsaid.update(STOP_WORDS & {word for row in targets for word in words(sentences[row])})
        return _Mined(start + targets, np.where(near < 0, _NONE, start + near), unsaid)

    def _like_a_statement(self, sentences: list[str], traits: Traits, start: int) -> Floats:
        """A log-probability, less a heavy cost for each thing that a statement must not do."""
        has_point = 1 - traits.kind[:, STORY] - traits.kind[:, FILLER]
        scores = np.log(traits.statement**0.5 * traits.form[:, WHOLE] * has_point + 1e-9)
        personal = FIRST_SINGULAR | FIRST_PLURAL | SECOND_PERSON
        faults = [
            (len(said) not in _STATEMENT_WORDS)
            + (not personal.isdisjoint(said) or is_dangling(said, about_one_thing=True))
            + (not _PLAIN.fullmatch(text))
            + (self._space.vocabulary.unknown in self._table.tokens(np.array([start + row])))
            for row, (text, said) in enumerate(zip(sentences, map(words, sentences), strict=True))
        ]
        return np.asarray(scores - _FAULT_COST * np.array(faults))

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
            centroids[index] = unit(self._table.vectors(rows).mean(axis=0))
            tokens = np.split(self._table.tokens(rows), np.cumsum(self._table.lengths[rows])[:-1])
            members = Members(
                [t.tolist() for t in tokens], self._forms, self._space.vocabulary.start
            )
            offers.append((members.ids, members.features(inputs[index])))
        width = max((len(ids) for ids, _ in offers), default=0)
        offered = np.full((size, width), _NONE)
        usage = np.zeros((size, inputs.shape[1], width, FEATURES), np.float32)
        for index, (ids, features) in enumerate(offers):
            offered[index, : len(ids)], usage[index, :, : len(ids)] = ids, features
        if random is not None:
            centroids = shaken(centroids, self._config, random)
            # With neither vector nor members, the decoder learns what any statement looks like.
            offered[~centroids.any(axis=1)] = _NONE
        offer = Offer(torch.from_numpy(offered), torch.from_numpy(usage))
        return batch._replace(vectors=torch.from_numpy(centroids), offer=offer)

    def cluster(self, target: int, random: np.random.Generator) -> Integers:
        """Clusters in use are of every size, and hold strays."""
        index = np.searchsorted(self._targets, target)
        near = self._neighbours[index][self._neighbours[index] != _NONE]
        size = int(np.exp(random.uniform(np.log(2.5), np.log(MOST_MEMBERS + 1))))
        if self._origins[index] == _STATED:
            # It has its own strays, and too few members would not show how broad it is.
            return random.permutation(near)[: max(size, _FEWEST_STATED)]
        if self._origins[index] == _WRITTEN:
            own = target + 1 + random.permutation(COMMENTS)[:size]
            near = near[(near < target) | (near > target + COMMENTS)]
        else:
            own = np.array([target] * int(len(near) < 2 or random.random() < _OWN_SOURCE), np.int64)
        rows = np.concatenate([own, random.permutation(near[: 2 * size])])[:size]
        strays = target + random.integers(-_STRAYS_WITHIN, _STRAYS_WITHIN, size=2 * len(rows) // 3)
        strays = strays[(random.random(len(strays)) < _STRAYS) & (strays >= 0)]
        strays = strays[strays < len(self._table.lengths)]
        strays = strays[self._unseen[strays] == self._unseen[target]]
        places = np.searchsorted(self._targets, strays).clip(max=len(self._targets) - 1)
        return np.concatenate([rows, strays[self._targets[places] != strays]])[:MOST_MEMBERS]


def _stated(text: Text, start: int, texts: Sequence[Text]) -> _Mined:
    """Statements whose members are named, and found among the other corpora."""
    sentences = [s for each in texts for shard in each.shards for s in shard.read()]
    rows = {sentence_identity(s): row for row, s in reversed([*enumerate(sentences)])}
    near = np.full((text.rows, _NEIGHBOURS), _NONE)
    spread: set[tuple[int, str]] = set()
    for index, members in enumerate(text.members):
        found = [rows[key] for key in members if key in rows][:_NEIGHBOURS]
        near[index, : len(found)] = found
        said = {stem(word) for row in found for word in words(sentences[row])}
        unsaid = (word for word in words(sentences[start + index]) if stem(word) not in said)
        spread.update((index // (_DOMAIN_ROWS // 8), word) for word in unsaid)
    kept = np.flatnonzero(near[:, 1] != _NONE)
    if not len(kept):
        raise InputError(f"{text.name}: its clusters' members are in none of the other corpora")
    return _Mined(start + kept, near[kept], Counter(word for _, word in spread))


def _blocks(text: Text, start: int) -> Iterator[tuple[int, list[Shard]]]:
    """Runs of shards that fit in memory, each with its first row."""
    block: list[Shard] = []
    for shard in text.shards:
        block.append(shard)
        rows = sum(shard.rows for shard in block)
        if shard is text.shards[-1] or (rows >= _BLOCK and not text.written):
            yield start, block
            start, block = start + rows, []


def _shared(said: frozenset[str], others: Sequence[frozenset[str]]) -> float:
    """From 0 to 1: how well its neighbours back the word of it that they use least."""
    return min((sum(root in each for each in others) for root in said), default=0) / _NEIGHBOURS


def _nearest(
    points: Vectors, leaning: Vectors, targets: Integers, pool: Integers, least: float
) -> Integers:
    found = np.full((len(targets), _NEIGHBOURS), _NONE)
    most, others = min(_NEIGHBOURS, len(pool) - 1), points[pool]
    for start in range(0, len(targets) if most > 0 else 0, 256):
        some = targets[start : start + 256]
        cosines = points[some] @ others.T
        cosines[
            (abs(leaning[some, None] - leaning[pool]) > _OTHER_SIDE) | (some[:, None] == pool)
        ] = -1
        best = np.argpartition(-cosines, most - 1)[:, :most]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(cosines, best, 1)), 1)
        close = np.take_along_axis(cosines, best, 1) >= least
        found[start : start + 256, :most] = np.where(close, pool[best], _NONE)
    return found
