"""Fit the small models of `themes/traits.py`, on the model-labelled text under data/.

python -m centrosum.training.traits checkpoints/default/traits.safetensors
"""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy
import torch
from torch import Tensor, nn
from torch.nn import functional

from centrosum.arrays import Vectors
from centrosum.corpora import load_sentences
from centrosum.corpora.written import WrittenTheme, read_themes, sentence_identity
from centrosum.encoders import load_encoder
from centrosum.encoders.base import Encoder
from centrosum.encoders.fingerprint import fingerprint
from centrosum.encoders.transformer import MULTILINGUAL
from centrosum.files import atomic_path, shipped
from centrosum.readers import read_documents
from centrosum.text.splitting import split_sentences
from centrosum.text.tokens import stem, words
from centrosum.themes.traits import (
    BUCKETS,
    FORMS,
    HEADS,
    KINDS,
    PHRASE_BITS,
    SIDES,
    phrases,
    word_features,
    word_hash,
)

_LABELLED_FILES = ("clothing", "restaurants", "dstc11", "games", "civic")
_LABELLED_CORPORA = ("product_reviews", "pros_cons")
_HELD_OUT = 0.06
_UNKNOWN = -100
_HIDDEN, _EPOCHS, _BATCH = 192, 6, 128
_REPEATS = {"real": 3, "remarks": 3, "sides": 3, "negated": 1, "synthetic": 1}
_SYNTHETIC_SHARE, _WORD_RATE = 0.25, 0.04
_SIMPLE = re.compile(
    r"(?P<subject>(?:\w+ ){1,3}(?:is|are|was|were))(?P<negation>n't| not)? "
    r"(?P<quality>(?!too|no|never|only|far|always|often)\w+(?: to \w+)?\.)"
)
_COMMON = 12
_MULTILINGUAL_EXAMPLES = 16_000
_TURN_EPOCHS, _TURN_RATE, _TEMPERATURE = 6, 3e-4, 0.07


class Example(NamedTuple):
    text: str
    classes: tuple[int, ...]
    """One for each head."""
    source: str
    held_out: bool


def _example(text: str, code: str, is_statement: int, source: str, held: bool | None) -> Example:
    found = (
        names.index(letter) if letter in names else _UNKNOWN
        for names, letter in zip((SIDES, KINDS, FORMS), code, strict=True)
    )
    held = sentence_identity(text) / 16**10 < _HELD_OUT if held is None else held
    return Example(text, (*found, is_statement), source, held)


def examples(themes: Sequence[WrittenTheme]) -> Iterator[Example]:
    for theme in themes:
        side, held = theme.side or " ", theme.is_held_out(_HELD_OUT)
        # Some written themes are bare verdicts, and their label says so.
        kind = " " if theme.label is None or "overall" in theme.label else "p"
        yield _example(theme.statement, f"{side}{kind}w", 1, "synthetic", held)
        yield from (_example(c, f"{side}{kind} ", 0, "synthetic", held) for c in theme.comments)
        if side in "+-":
            for text in filter(None, map(_negated, (theme.statement, theme.comments[0]))):
                yield _example(text, f"{'+-'[side == '+']}  ", _UNKNOWN, "negated", held)
    for line in shipped("data", "sides.txt").read_text("utf-8").splitlines():
        yield _example(line[2:], f"{line[0]}  ", _UNKNOWN, "sides", None)
    for line in shipped("data", "remarks.txt").read_text("utf-8").splitlines():
        yield _example(line[4:], line[:3], 0, "remarks", None)
    labels = dict(map(str.split, shipped("data", "traits.txt").read_text("utf-8").splitlines()))
    for text in _public_sentences():
        if code := labels.pop(f"{sentence_identity(text):010x}", None):
            yield _example(text, code, _UNKNOWN if code[1:] == "pw" else 0, "real", None)


def _negated(text: str) -> str | None:
    """A short "X is Y" with "not" put in or taken out, which changes its side."""
    if not (found := _SIMPLE.fullmatch(text)):
        return None
    return f"{found['subject']} {'' if found['negation'] else 'not '}{found['quality']}"


def _public_sentences() -> Iterator[str]:
    folder = Path(os.environ["CENTROSUM_DATA"], "text")
    files = [folder / f"{name}.jsonl.gz" for name in _LABELLED_FILES]
    for document in read_documents(files, text_column="text"):
        yield from (sentence.said for sentence in split_sentences(document))
    for name in _LABELLED_CORPORA:
        yield from load_sentences(name)


class _Model(nn.Module):
    def __init__(self, dimension: int, reads_words: bool) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(sum(HEADS)))
        self.words = nn.Parameter(torch.zeros(BUCKETS, sum(HEADS))) if reads_words else None
        self.hidden = nn.Linear(dimension, _HIDDEN) if dimension else None
        self.output = nn.Linear(_HIDDEN, sum(HEADS), bias=False)
        self.scale = dimension**0.5

    def forward(self, texts: Sequence[str], vectors: Tensor) -> tuple[Tensor, ...]:
        logits = self.bias.expand(len(texts), -1)
        if self.hidden is not None:
            inputs = functional.dropout(vectors * self.scale, 0.15, self.training)
            hidden = functional.dropout(self.hidden(inputs).relu(), 0.3, self.training)
            logits = logits + self.output(hidden)
        if self.words is not None:
            buckets, starts, scales = map(torch.from_numpy, word_features(texts))
            scales = functional.dropout(scales, 0.4, self.training)
            logits = logits + functional.embedding_bag(
                buckets, self.words, starts, mode="sum", per_sample_weights=scales, sparse=True
            )
        return tuple(logits.split(list(HEADS), dim=1))

    def weights(self) -> dict[str, Tensor]:
        found: dict[str, Tensor] = {"bias": self.bias}
        if self.words is not None:
            found["words"] = self.words
        if self.hidden is not None:
            found["hidden"] = self.hidden.weight.T * self.scale
            found |= {"hidden_bias": self.hidden.bias, "output": self.output.weight.T}
        return found


def fit(labelled: Sequence[Example], encoder: Encoder | None, reads_words: bool) -> _Model:
    torch.manual_seed(0)
    texts = [example.text for example in labelled]
    vectors = torch.from_numpy(encoder.encode(texts)) if encoder else torch.zeros(len(texts), 0)
    classes = torch.tensor([example.classes for example in labelled])
    model = _Model(vectors.shape[1], reads_words)
    dense = [weight for weight in model.parameters() if weight is not model.words]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.AdamW(dense, 2e-3, weight_decay=0.1)]
    if model.words is not None:
        optimizers.append(
            torch.optim.Adagrad([model.words], _WORD_RATE, initial_accumulator_value=1e-4)
        )
    repeats = [(not e.held_out) * _REPEATS[e.source] for e in labelled]
    rows = torch.arange(len(texts)).repeat_interleave(torch.tensor(repeats))
    is_synthetic = torch.tensor([example.source == "synthetic" for example in labelled])
    for epoch in range(_EPOCHS):
        optimizers[0].param_groups[0]["lr"] = 2e-3 * (1 - epoch / _EPOCHS) ** 2
        # Synthetic comments outnumber real ones, and would set the odds of every kind.
        drawn = rows[~is_synthetic[rows] | (torch.rand(len(rows)) < _SYNTHETIC_SHARE)]
        for batch in drawn[torch.randperm(len(drawn))].split(_BATCH):
            heads = model([texts[row] for row in batch.tolist()], vectors[batch])
            losses = [
                functional.cross_entropy(logits, wanted, reduction="sum") / _BATCH
                for logits, wanted in zip(heads, classes[batch].T, strict=True)
            ]
            model.zero_grad()
            torch.stack(losses).sum().backward()
            for optimizer in optimizers:
                optimizer.step()
    _report(model.eval(), labelled, vectors, classes)
    return model


@torch.no_grad()
def _report(model: _Model, labelled: Sequence[Example], vectors: Tensor, classes: Tensor) -> None:
    for source in _REPEATS:
        rows = [row for row, e in enumerate(labelled) if e.held_out and e.source == source]
        side, kind, form, _ = model([labelled[row].text for row in rows], vectors[rows])
        wanted = classes[rows].T
        plain = wanted[0].masked_fill(wanted[0] > 1, _UNKNOWN)
        asked = {"praise or complaint": (side[:, :2], plain), "kind": (kind, wanted[1])}
        asked["form"] = (form, wanted[2])
        shares = (
            f"{name} {(logits.argmax(1) == truth)[truth != _UNKNOWN].float().mean():.1%}"
            for name, (logits, truth) in asked.items()
        )
        print(f"  {len(rows)} held-out, {source}: {', '.join(shares)}")


def fit_turn(themes: Sequence[WrittenTheme], encoder: Encoder) -> Tensor:
    """A linear map under which a sentence finds its own theme among those of its domain."""
    torch.manual_seed(0)
    domains: dict[str, list[str]] = {}
    for theme in themes:
        domains.setdefault(theme.domain, []).extend((theme.statement, *theme.comments))
    batches = [torch.from_numpy(encoder.encode(texts)) for texts in domains.values()]
    turn = nn.Parameter(torch.eye(encoder.dimension))
    optimizer = torch.optim.Adam([turn], _TURN_RATE)
    for _ in range(_TURN_EPOCHS):
        for index in torch.randperm(len(batches)).tolist():
            turned = functional.normalize(batches[index] @ turn)
            points = functional.normalize(turned - turned.mean(0))
            owners = torch.arange(len(points)) // (1 + len(themes[0].comments))
            itself = torch.eye(len(points), dtype=torch.bool)
            scores = (points @ points.T / _TEMPERATURE).masked_fill(itself, -1e4).log_softmax(1)
            optimizer.zero_grad()
            (-scores[(owners == owners[:, None]) & ~itself].mean()).backward()
            optimizer.step()
    return turn


def subject_table(themes: Sequence[WrittenTheme]) -> Vectors:
    """A word that no theme has used is more often a subject than not, as rare words are."""
    used: Counter[int] = Counter()
    named: Counter[int] = Counter()
    for theme in (theme for theme in themes if theme.label):
        label = {stem(word) for word in words(theme.label or "")}
        said = Counter(
            root
            for text in (theme.statement, *theme.comments)
            for root in {*map(stem, words(text))}
        )
        for root in (root for root, count in said.items() if count > 1):
            used[word_hash(root) % BUCKETS] += 1
            named[word_hash(root) % BUCKETS] += root in label
    table = np.full(BUCKETS, 0.5, np.float32)
    for bucket, count in used.items():
        table[bucket] = (named[bucket] + 0.5) / (count + 1)
    return table


def phrase_table(themes: Sequence[WrittenTheme]) -> Tensor:
    """A bit for each common word of the statements, and for each of their pairs and triples."""
    statements = [words(theme.statement) for theme in themes]
    uses = Counter(word for said in statements for word in said)
    common = {word for word, count in uses.items() if count >= _COMMON}
    seen: set[tuple[str, ...]] = {(word,) for word in common}
    for said in statements:
        seen.update(*phrases(said, common.__contains__))
    bits = np.zeros(PHRASE_BITS, bool)
    bits[[word_hash(" ".join(phrase)) % PHRASE_BITS for phrase in seen]] = True
    return torch.from_numpy(np.packbits(bits, bitorder="little"))


def build(target: Path, minilm: Encoder, multilingual: Encoder | None) -> None:
    themes = read_themes(shipped("data", "statements"))
    labelled = list(examples(themes))
    subjects = torch.from_numpy(subject_table(themes))
    models = {"english": {"subjects": subjects, "phrases": phrase_table(themes)}}
    print("minilm")
    models["minilm"] = fit(labelled, minilm, True).weights()
    models["minilm"]["turn"] = fit_turn(themes, minilm)
    models["minilm"]["probes"] = torch.from_numpy(fingerprint(minilm).probes)
    print("words")
    models["words"] = fit(labelled, None, True).weights()
    if multilingual is not None:
        print("multilingual")
        some = sorted(labelled, key=lambda e: (e.source == "synthetic", sentence_identity(e.text)))
        models["multilingual"] = fit(some[:_MULTILINGUAL_EXAMPLES], multilingual, False).weights()
        models["multilingual"]["probes"] = torch.from_numpy(fingerprint(multilingual).probes)
    stored = {
        f"{name}/{key}": value.detach().contiguous().half().numpy()
        for name, weights in models.items()
        for key, value in weights.items()
    }
    with atomic_path(target) as draft:
        draft.write_bytes(safetensors.numpy.save(stored))


if __name__ == "__main__":
    build(Path(sys.argv[1]), load_encoder("minilm"), load_encoder(MULTILINGUAL))
