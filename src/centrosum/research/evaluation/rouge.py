"""ROUGE-1, -2 and -L, equal to the Perl ROUGE-1.5.5 with references pooled (`-f A`)."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pydantic import StrictInt

from centrosum.errors import InputError
from centrosum.research.evaluation.stemming import read_exceptions, stem

METRICS = ("rouge-1", "rouge-2", "rouge-l")

Tokens = tuple[str, ...]
_TOKEN = re.compile(r"[A-Za-z0-9]+")
_SPACED_WORD = re.compile(r"\S+", re.ASCII)


class Score(NamedTuple):
    precision: float
    recall: float
    f: float


class _Overlap(NamedTuple):
    hits: int
    candidate: int
    reference: int


@dataclass(frozen=True, slots=True)
class RougeSettings:
    """`stem` is the script's `-m`. `truncate` is its `-l`, and cuts references too.

    `jackknife` averages over the sets that leave one reference out. `exceptions` names WordNet's
    lists of irregular forms.
    """

    stem: bool = True
    truncate: StrictInt | None = None
    jackknife: bool = False
    exceptions: Path | None = None

    def __post_init__(self) -> None:
        if self.truncate is not None and self.truncate < 1:
            raise InputError(f"truncate must be at least 1, not {self.truncate}")
        if self.exceptions is not None and not self.stem:
            raise InputError("an exception list is part of stemming, which is switched off")
        if self.exceptions is not None:
            read_exceptions(self.exceptions)

    @property
    def signature(self) -> str:
        """Scores are comparable only where this is the same."""
        exceptions = "none"
        if self.exceptions is not None:
            table = sorted(read_exceptions(self.exceptions).items())
            exceptions = hashlib.sha256(repr(table).encode()).hexdigest()[:8]
        return (
            f"rouge:1.5.5|refs:{'jackknifed' if self.jackknife else 'pooled'}"
            f"|stem:{'yes' if self.stem else 'no'}|exceptions:{exceptions}"
            f"|stopwords:kept|truncate:{self.truncate or 'no'}"
        )


DEFAULT_SETTINGS = RougeSettings()


def rouge(
    candidate: str, references: Sequence[str], settings: RougeSettings = DEFAULT_SETTINGS
) -> dict[str, Score]:
    """Score a summary. Only ROUGE-L depends on its having one sentence a line."""
    return {
        "rouge-1": rouge_n(candidate, references, 1, settings),
        "rouge-2": rouge_n(candidate, references, 2, settings),
        "rouge-l": rouge_l(candidate, references, settings),
    }


def rouge_n(
    candidate: str, references: Sequence[str], n: int, settings: RougeSettings = DEFAULT_SETTINGS
) -> Score:
    ours = _ngrams(candidate, n, settings)
    counted = (_ngrams(reference, n, settings) for reference in references)
    overlaps = [_Overlap((ours & gold).total(), ours.total(), gold.total()) for gold in counted]
    return _combine(overlaps, settings)


def rouge_l(
    candidate: str, references: Sequence[str], settings: RougeSettings = DEFAULT_SETTINGS
) -> Score:
    """Summary-level: each reference sentence's union of longest common subsequences."""
    ours = _sentences(candidate, settings)
    available = Counter(token for sentence in ours for token in sentence)
    overlaps = []
    for reference in references:
        gold = _sentences(reference, settings)
        matched = Counter(
            sentence[place]
            for sentence in gold
            for place in {place for other in ours for place in _common_places(sentence, other)}
        )
        hits = (matched & available).total()
        overlaps.append(_Overlap(hits, available.total(), sum(map(len, gold))))
    return _combine(overlaps, settings)


@lru_cache(maxsize=4096)
def _sentences(text: str, settings: RougeSettings) -> tuple[Tokens, ...]:
    sentences = []
    room = settings.truncate
    for line in text.split("\n"):
        if room is not None:
            kept = _SPACED_WORD.findall(line)[:room]
            line, room = " ".join(kept), room - len(kept)
        tokens = (token.lower() for token in _TOKEN.findall(line))
        if settings.stem:
            tokens = (stem(token, settings.exceptions) for token in tokens)
        sentences.append(tuple(tokens))
    return tuple(sentences)


@lru_cache(maxsize=4096)
def _ngrams(text: str, n: int, settings: RougeSettings) -> Counter[Tokens]:
    tokens = [token for sentence in _sentences(text, settings) for token in sentence]
    return Counter(zip(*(tokens[offset:] for offset in range(n)), strict=False))


def _common_places(reference: Tokens, candidate: Tokens) -> list[int]:
    """Where one longest common subsequence lies in the reference; ties break as in the script."""
    table = [[0] * (len(candidate) + 1)]
    for token in reference:
        above, row = table[-1], [0]
        for column, other in enumerate(candidate):
            row.append(above[column] + 1 if token == other else max(above[column + 1], row[-1]))
        table.append(row)
    places = []
    i, j = len(reference), len(candidate)
    while i and j:
        if reference[i - 1] == candidate[j - 1]:
            i, j = i - 1, j - 1
            places.append(i)
        elif table[i - 1][j] >= table[i][j - 1]:
            i -= 1
        else:
            j -= 1
    return places


def _combine(overlaps: list[_Overlap], settings: RougeSettings) -> Score:
    if not overlaps:
        raise InputError("ROUGE needs at least one reference")
    if not settings.jackknife or len(overlaps) == 1:
        return _pool(overlaps)
    scores = [_pool(overlaps[:out] + overlaps[out + 1 :]) for out in range(len(overlaps))]
    return Score(*(sum(values) / len(scores) for values in zip(*scores, strict=True)))


def _pool(overlaps: list[_Overlap]) -> Score:
    hits, candidate, reference = map(sum, zip(*overlaps, strict=True))
    if not hits:
        return Score(0.0, 0.0, 0.0)
    return Score(hits / candidate, hits / reference, 2 * hits / (candidate + reference))
