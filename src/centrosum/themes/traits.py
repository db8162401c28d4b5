"""What a small learned model can tell of a sentence: its side, its kind and its form.

`centrosum.training.traits` fits it. Its weights lie beside the shipped decoder's.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import chain, pairwise
from typing import Self

import numpy as np
import safetensors.numpy

from centrosum.arrays import Integers, Vectors, same_space, softmax, unit
from centrosum.files import shipped
from centrosum.text.english import is_negation
from centrosum.text.tokens import TOKEN, stem

# One character a class, as in the labels under data/.
SIDES, KINDS, FORMS = "+-~!?=", "pvsf", "wdx"
PRAISE, COMPLAINT, MIXED, REQUEST, QUESTION, NEUTRAL = range(len(SIDES))
POINT, VERDICT, STORY, FILLER = range(len(KINDS))
WHOLE, DANGLING, FRAGMENT = range(len(FORMS))
HEADS = (len(SIDES), len(KINDS), len(FORMS), 2)

BUCKETS = 1 << 16
PHRASE_BITS = 1 << 21
_MOST_TOKENS = 60
_NEGATION_REACH = 4
_AT_ONCE = 4096


@dataclass(frozen=True)
class Traits:
    """Probabilities, one row a sentence."""

    side: Vectors
    kind: Vectors
    form: Vectors
    statement: Vectors
    """That it reads like a theme's statement: short, general and impersonal."""

    @property
    def leaning(self) -> Vectors:
        """From -1 for a complaint to 1 for praise. A request says that something is lacking."""
        return np.asarray(
            self.side[:, PRAISE] - self.side[:, COMPLAINT] - self.side[:, REQUEST] / 2
        )

    def take(self, rows: Integers | Sequence[int]) -> "Traits":
        return Traits(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Traits"]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))


@dataclass(frozen=True)
class TraitModel:
    """Reads English words, one encoder's vectors, or both. With neither, it knows nothing."""

    weights: dict[str, Vectors]
    unrelated: float = 0.0
    """The cosine that the encoder gives to sentences with nothing in common."""

    @classmethod
    def load(cls, probes: Vectors, english: bool, unrelated: float = 0.0) -> Self:
        """`probes` are an encoder's fingerprint, by which the model fitted for it is known."""
        file = shipped("checkpoints", "default", "traits.safetensors")
        models: dict[str, dict[str, Vectors]] = {}
        for key, value in safetensors.numpy.load_file(file).items():
            name, _, part = key.partition("/")
            models.setdefault(name, {})[part] = value
        shared = models.pop("english")
        fitting = (
            weights
            for weights in sorted(models.values(), key=lambda weights: "probes" not in weights)
            if (english or "words" not in weights)
            and ("probes" not in weights or same_space(weights["probes"], probes))
        )
        weights = next(fitting, {}) | (shared if english else {})
        return cls({key: value.astype(np.float32) for key, value in weights.items()}, unrelated)

    def read(self, texts: Sequence[str], vectors: Vectors) -> Traits:
        weights = self.weights
        logits = np.zeros((len(texts), sum(HEADS)), np.float32)
        # Knowing nothing, take every sentence for a whole one that makes a point.
        logits += weights.get("bias", 4 * np.isin(np.arange(sum(HEADS)), np.cumsum(HEADS)[:2]))
        if "hidden" in weights:
            hidden = np.maximum(vectors @ weights["hidden"] + weights["hidden_bias"], 0)
            logits += hidden @ weights["output"]
        for start in range(0, len(texts) if "words" in weights else 0, _AT_ONCE):
            buckets, starts, scales = word_features(texts[start : start + _AT_ONCE])
            rows = weights["words"][buckets] * scales[:, None]
            logits[start : start + _AT_ONCE] += np.add.reduceat(rows, starts)
        side, kind, form, statement = map(softmax, np.split(logits, np.cumsum(HEADS)[:-1], axis=1))
        return Traits(side, kind, form, statement[:, 1])

    def points(self, vectors: Vectors) -> Vectors:
        """The vectors, turned so that sentences which make one point lie closer together."""
        if "turn" not in self.weights:
            return vectors
        return unit(vectors @ self.weights["turn"])

    def subjectness(self, word: str) -> float:
        """How often this word, where a theme's sentences use it, is part of the theme's label."""
        table = self.weights.get("subjects")
        return 0.5 if table is None else float(table[word_hash(stem(word)) % BUCKETS])

    def is_familiar(self, phrase: Sequence[str]) -> bool:
        """Whether the written statements hold these words in a row. See `phrases`."""
        byte, bit = divmod(word_hash(" ".join(phrase)) % PHRASE_BITS, 8)
        return "phrases" in self.weights and bool(int(self.weights["phrases"][byte]) >> bit & 1)


def phrases(
    said: Sequence[str], is_common: Callable[[str], bool]
) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]]]:
    """A sentence's word pairs, and its triples with each rare word reduced to its ending."""
    ends = ("ing", "ed", "ly", "s", "")
    frame = [w if is_common(w) else "*" + next(filter(w.endswith, ends)) for w in said]
    said, frame = ["^", *said, "$"], ["^", *frame, "$"]
    return list(pairwise(said)), list(zip(frame, frame[1:], frame[2:], strict=False))


@lru_cache(maxsize=1 << 17)
def word_hash(word: str) -> int:
    return zlib.crc32(word.encode("utf-8", "replace"))


def _scoped(tokens: list[str]) -> Iterator[str]:
    """A word that a negation reaches is another word: "not very friendly" is no praise."""
    reach = 0
    for token in tokens:
        reach *= token[0].isalnum() and token not in ("and", "but")
        yield "~" + token if reach else token
        reach = _NEGATION_REACH if is_negation(token) else max(reach - 1, 0)


def word_features(texts: Sequence[str]) -> tuple[Integers, Integers, Vectors]:
    """Hashed words and word pairs, where each text's begin, and the weight of each."""
    rows = []
    for text in texts:
        tokens = TOKEN.findall(text.lower().replace("’", "'").rstrip(".! "))[:_MOST_TOKENS]
        size = f"<{len(tokens).bit_length()}{len(tokens) % 2 * (len(tokens) < 4)}>"
        rows.append([word_hash(token) for token in (size, "<s>", *_scoped(tokens), "</s>")])
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    singles = np.fromiter(chain.from_iterable(rows), np.int64, lengths.sum())
    starts = np.cumsum(lengths) - lengths
    before, earlier = np.roll(singles, 1), np.roll(singles, 2)
    before[starts] = earlier[starts] = earlier[starts + 1] = 0
    # The pair that skips a word lets "not" reach past "very".
    hashes = np.stack([singles, before * 31 + singles * 17 + 1, earlier * 43 + singles * 13 + 2], 1)
    scales = np.repeat(lengths.astype(np.float32) ** -0.25, 3 * lengths)
    return hashes.ravel() % BUCKETS, 3 * starts, scales
