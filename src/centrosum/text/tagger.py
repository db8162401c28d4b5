"""English parts of speech, one letter a token, so that grammar can be written as patterns.

N noun         P pronoun      D determiner   S possessive noun   J adjective   R adverb
C number       I preposition  T "to" + verb  U subordinator      W wh-word     K conjunction
F finite verb  V base verb    G -ing form    E past participle   L particle    X anything else
Q subject and verb in one word ("it's").     Punctuation is "," or, for any other mark, ".".
"""

import json
import zlib
from collections.abc import Mapping, Sequence, Set
from functools import cache

import numpy as np
import safetensors.numpy

from centrosum.arrays import Integers, Vectors
from centrosum.files import shipped

TAGS = "NPDSJRCITUWKFVGELXQ,."
TAGGER_FILE = "tagger.safetensors"
SPELLING_BUCKETS = 4096
DILATIONS = (1, 1, 2, 4, 1)
GAP = max(DILATIONS)
"""Blank tokens between sentences, which are tagged as one strip and must not see each other."""
BLANK, UNKNOWN = 0, 1


def features(token: str, word_ids: Mapping[str, int]) -> tuple[int, ...]:
    """The word, or the last part of a compound, and hashes of its spelling."""
    head = token.removesuffix("'s").rpartition("-")[2]
    form = "d" * any(map(str.isdigit, token)) + "h" * ("-" in token) + "a" * ("'" in token)
    spellings = (f"2{token[-2:]}", f"3{token[-3:]}", f"f{form}{token if 'a' in form else ''}"[:9])
    hashes = (zlib.crc32(part.encode(errors="replace")) % SPELLING_BUCKETS for part in spellings)
    return word_ids.get(token, word_ids.get(head, UNKNOWN)), *hashes


def strip(sentences: Sequence[Sequence[str]], word_ids: Mapping[str, int]) -> Integers:
    """Every token's features, a row each, with a gap after each sentence."""
    known = {token: features(token, word_ids) for token in set().union(*sentences)}
    gap = [(BLANK, 0, 0, 0)] * GAP
    rows = [row for tokens in sentences for row in (*map(known.__getitem__, tokens), *gap)]
    return np.array(rows, np.int64).reshape(-1, 4)


@cache
def _model() -> tuple[dict[str, int], dict[str, Vectors]]:
    stored = safetensors.numpy.load_file(shipped("checkpoints", "default", TAGGER_FILE))
    words = json.loads(stored.pop("vocabulary").tobytes())
    weights = {name: value.astype(np.float32) for name, value in stored.items()}
    return {word: index for index, word in enumerate(words)}, weights


def common_words() -> Set[str]:
    return _model()[0].keys()


def tag(sentences: Sequence[Sequence[str]]) -> list[str]:
    """A string of tags for each list of lower-cased tokens."""
    word_ids, weights = _model()
    ids = strip(sentences, word_ids)
    present = (ids[:, :1] != BLANK).astype(np.float32)
    spelling = weights["spelling.weight"][ids[:, 1:]].sum(axis=1)
    states = np.hstack([weights["words"][ids[:, 0]], spelling]) @ weights["enter.weight"].T
    for layer, reach in enumerate(DILATIONS):
        padded = np.pad(states * present, ((reach, reach), (0, 0)))
        window = np.hstack([padded[: -2 * reach], padded[reach:-reach], padded[2 * reach :]])
        mixed = window @ weights[f"layers.{layer}.weight"].T + weights[f"layers.{layer}.bias"]
        states = states + np.maximum(mixed, 0)
    best = (states @ weights["leave.weight"].T + weights["leave.bias"]).argmax(axis=1)
    letters = "".join([TAGS[index] for index in best.tolist()])
    starts = np.cumsum([0, *(len(tokens) + GAP for tokens in sentences)]).tolist()
    return [letters[at : at + len(tokens)] for at, tokens in zip(starts, sentences, strict=False)]
