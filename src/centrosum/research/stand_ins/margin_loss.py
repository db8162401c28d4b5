"""Wieting et al. 2016: move word vectors until paraphrases are closer than any other phrase."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np
import torch
from torch.nn import functional

from centrosum.research.encoders.paragram import Paragram
from centrosum.research.encoders.store import Stored
from centrosum.research.encoders.stored_encoder import lower_case_rows
from centrosum.research.stand_ins.held_out import compare, hold_out
from centrosum.research.stand_ins.paraphrases import Pair
from centrosum.text.tokens import tokenize

EPOCHS = 10
MARGIN = 0.4
BATCH_SIZE = 100
LEARNING_RATE = 0.005
PULL_TO_START = 1e-6
_LEAST_NEW_WORD_COUNT = 3


def margin_loss(firsts: torch.Tensor, seconds: torch.Tensor) -> torch.Tensor:
    """Each phrase's negative is the most similar phrase of any other pair in the batch (MAX)."""
    size = len(firsts)
    phrases = functional.normalize(torch.cat([firsts, seconds]), dim=1)
    cosines = phrases @ phrases.T
    paraphrase = cosines.diagonal(size).repeat(2)
    same_pair = torch.eye(size, dtype=torch.bool).repeat(2, 2)
    negative = cosines.masked_fill(same_pair, -1).amax(dim=1)
    return functional.relu(MARGIN - paraphrase + negative).sum() / size


def tune(vectors: Stored, pairs: Sequence[Pair], epochs: int = EPOCHS) -> Stored:
    training, held_out = hold_out(pairs, 10, "paraphrase pairs")
    start = _with_new_words(vectors, training)
    untrained = Paragram("paragram", start)
    phrases = [[untrained.rows(text) for text in pair] for pair in training]

    # Only rows that the pairs use can move, and a released table has millions of others.
    used = sorted({row for pair in phrases for phrase in pair for row in phrase})
    place = {row: index for index, row in enumerate(used)}
    compact = [[[place[row] for row in phrase] for phrase in pair] for pair in phrases]
    table = start.table.copy()
    table[used] = _descend(torch.from_numpy(table[used]), compact, epochs).numpy()

    tuned = replace(start, table=table)
    task = "find a phrase's paraphrase"
    report = compare(task, held_out, untrained, Paragram("paragram", tuned))
    return replace(tuned, report={"training_pairs": len(training), **report})


def _with_new_words(vectors: Stored, pairs: Sequence[Pair]) -> Stored:
    """Words that the vectors lack start at zero, which is the same as being left out."""
    known = lower_case_rows(vectors.words)
    counts = Counter(token for pair in pairs for text in pair for token in tokenize(text))
    new = [word for word, n in counts.items() if n >= _LEAST_NEW_WORD_COUNT and word not in known]
    table = np.pad(vectors.table, ((0, len(new)), (0, 0)))
    return Stored("paragram", vectors.words + new, table)


def _descend(start: torch.Tensor, pairs: list[list[list[int]]], epochs: int) -> torch.Tensor:
    table = start.clone().requires_grad_()
    optimizer = torch.optim.Adam([table], lr=LEARNING_RATE, fused=True)
    random = np.random.default_rng(0)
    for _ in range(epochs):
        order = random.permutation(len(pairs))
        for batch in np.array_split(order, -(-len(pairs) // BATCH_SIZE)):
            firsts, seconds = (_means(table, [pairs[i][side] for i in batch]) for side in (0, 1))
            loss = margin_loss(firsts, seconds) + PULL_TO_START / 2 * (table - start).square().sum()
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(table, 1.0)
            optimizer.step()
    return table.detach()


def _means(table: torch.Tensor, phrases: list[list[int]]) -> torch.Tensor:
    rows = torch.tensor(list(chain.from_iterable(phrases)), dtype=torch.long)
    starts = torch.tensor([0, *accumulate(len(phrase) for phrase in phrases[:-1])])
    return functional.embedding_bag(rows, table, starts, mode="mean")
