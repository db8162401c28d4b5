"""Paraphrase pairs: read from a file, or mined from text with MiniLM (model-labelled)."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from centrosum.encoders.base import Encoder
from centrosum.errors import InputError
from centrosum.text.tokens import words

Pair = tuple[str, str]

MAX_SENTENCES = 40_000
_WORDS = range(2, 17)
_LEAST_COSINE = 0.6
_BLOCK = 2_000


def read_pairs(path: Path) -> list[Pair]:
    """Two phrases a line with a tab between (later columns are ignored), or PPDB's own lines."""
    pairs = []
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                if not line.strip():
                    continue
                fields = line.split(" ||| ")[1:] if " ||| " in line else line.split("\t")
                if len(fields) < 2 or not (fields[0].strip() and fields[1].strip()):
                    raise InputError(f"{path}: line {number} is not two phrases with a tab between")
                pairs.append((fields[0].strip(), fields[1].strip()))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return pairs


def mine_pairs(sentences: Sequence[str], encoder: Encoder) -> list[Pair]:
    """Short sentences that are each other's nearest neighbour, so none is in two pairs."""
    by_words = {frozenset(found): s for s in sentences if len(found := words(s)) in _WORDS}
    texts = list(by_words.values())
    texts = [texts[row] for row in np.random.default_rng(0).permutation(len(texts))[:MAX_SENTENCES]]
    logging.getLogger("centrosum").info(f"mining paraphrases from {len(texts):,} sentences")
    vectors = encoder.encode(texts)
    nearest = np.zeros(len(texts), dtype=np.int64)
    for start in range(0, len(texts), _BLOCK):
        cosines = vectors[start : start + _BLOCK] @ vectors.T
        np.fill_diagonal(cosines[:, start:], -1)
        nearest[start : start + _BLOCK] = cosines.argmax(axis=1)
    return [
        (texts[row], texts[other])
        for row, other in enumerate(nearest)
        if row < other and nearest[other] == row and vectors[row] @ vectors[other] >= _LEAST_COSINE
    ]
