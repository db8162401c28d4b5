"""The paper's plain decoding: greedy or beam search over the whole vocabulary."""

import numpy as np

from centrosum.arrays import Vectors, best_first
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.vocabulary import Vocabulary

MAX_TOKENS = 40


def beam(
    runtime: Runtime,
    vocabulary: Vocabulary,
    vectors: Vectors,
    width: int,
    allow_unknown: bool = False,
) -> list[str]:
    """A sentence per vector: the finished hypothesis with the best log-probability per token."""
    tokens = runtime.tokens(np.arange(len(vocabulary)))
    forbidden = [vocabulary.start] + [vocabulary.unknown] * (not allow_unknown)
    finished: list[list[tuple[float, list[int]]]] = [[] for _ in vectors]
    state = runtime.start(vectors)
    owners = np.arange(len(vectors))
    scores = np.zeros(len(vectors))
    written = [[vocabulary.start] for _ in vectors]
    for length in range(1, MAX_TOKENS + 1):
        state, features = runtime.step(state, tokens.embeddings[[ids[-1] for ids in written]])
        totals = tokens.log_probabilities(features) + scores[:, None]
        totals[:, forbidden] = -np.inf
        if length == 1:
            totals[:, vocabulary.end] = -np.inf
        alive: list[tuple[int, int]] = []
        for owner in np.unique(owners):
            rows = np.flatnonzero(owners == owner)
            options = totals[rows].ravel()
            room = min(width - len(finished[owner]), int(np.isfinite(options).sum()))
            top = np.sort(np.argpartition(-options, room - 1)[:room])
            for option in top[best_first(options[top])]:
                row, token = int(rows[option // len(vocabulary)]), int(option % len(vocabulary))
                if token == vocabulary.end or length == MAX_TOKENS:
                    finished[owner].append((options[option] / length, written[row][1:]))
                else:
                    alive.append((row, token))
        if not alive:
            break
        parents, chosen = np.array(alive).T
        state, owners, scores = state.take(parents), owners[parents], totals[parents, chosen]
        written = [[*written[row], token] for row, token in alive]
    return [vocabulary.decode(max(found, key=lambda pair: pair[0])[1]) for found in finished]


def greedy(
    runtime: Runtime, vocabulary: Vocabulary, vectors: Vectors, allow_unknown: bool = False
) -> list[str]:
    return beam(runtime, vocabulary, vectors, 1, allow_unknown)
