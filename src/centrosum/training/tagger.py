"""Train the shipped part-of-speech tagger on open text that a spaCy pipeline labels.

python -m centrosum.training.tagger en_core_web_md checkpoints/default
"""

import importlib
import json
import random
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import torch
from torch import Tensor, nn

from centrosum.corpora import load_sentences
from centrosum.encoders.minilm import MiniLm
from centrosum.files import atomic_path
from centrosum.text import tagger
from centrosum.text.tokens import TOKEN, tidy

_SENTENCES = {
    "product_reviews": 10_000,
    "comparative_sentences": 8_000,
    "pros_cons": 8_000,
    "masc_tagged": 18_000,
    "movie_reviews": 12_000,
}
_HELD_OUT = 2_000
_EPOCHS, _BATCH, _WIDTH, _WORD_SIZE, _SPELLING_SIZE = 6, 64, 96, 48, 24
_PENN = {
    "N": "NN NNS NNP NNPS", "P": "PRP EX", "D": "DT PDT PRP$", "J": "JJ JJR JJS",
    "R": "RB RBR RBS", "C": "CD", "I": "IN", "T": "TO", "U": "WRB", "W": "WDT WP WP$", "K": "CC",
    "F": "VBZ VBP VBD MD", "V": "VB", "G": "VBG", "E": "VBN", "L": "RP",
}  # fmt: skip
_LETTERS = {penn: letter for letter, group in _PENN.items() for penn in group.split()}

Example = tuple[list[str], str]


class _Network(nn.Module):
    """Word rows are projected from MiniLM's table, so rare words start out among their kind."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table = table
        self.project = nn.Linear(table.shape[1], _WORD_SIZE)
        self.words = nn.Parameter(torch.zeros(len(table), _WORD_SIZE))
        self.spelling = nn.Embedding(tagger.SPELLING_BUCKETS, _SPELLING_SIZE)
        nn.init.normal_(self.spelling.weight, std=0.05)
        self.enter = nn.Linear(_WORD_SIZE + _SPELLING_SIZE, _WIDTH, bias=False)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in tagger.DILATIONS)
        self.leave = nn.Linear(_WIDTH, len(tagger.TAGS))

    def word_rows(self, ids: Tensor) -> Tensor:
        rows: Tensor = self.project(self.table[ids]) + nn.functional.embedding(ids, self.words)
        return rows

    def forward(self, ids: Tensor) -> Tensor:
        present = ids[:, 0] != tagger.BLANK
        hidden = torch.rand(len(ids)) < 0.03 * self.training
        rows = self.word_rows(ids[:, 0].masked_fill(hidden, tagger.UNKNOWN))
        inputs = torch.cat([rows, self.spelling(ids[:, 1:]).sum(1)], 1)
        states = self.enter(nn.functional.dropout(inputs, 0.15, self.training))
        for layer, reach in zip(self.layers, tagger.DILATIONS, strict=True):
            padded = nn.functional.pad(states * present[:, None], (0, 0, reach, reach))
            window = [padded[: -2 * reach], padded[reach:-reach], padded[2 * reach :]]
            states = states + torch.relu(layer(torch.cat(window, 1)))
        logits: Tensor = self.leave(states[present])
        return logits


def _letter(word: str, span: Any) -> str:
    """One letter for one of our tokens, which may be several of spaCy's."""
    if not any(map(str.isalnum, word)):
        return {",": ",", "&": "K", "%": "N", "$": "X"}.get(word, ".")
    first, last = (_LETTERS.get(token.tag_, "X") for token in (span[0], span[-1]))
    if "-" in word:
        return "J" if span.root.dep_ in ("amod", "acomp") else _LETTERS.get(span.root.tag_, "X")
    if len(span) > 1 and span[-1].tag_ == "POS":
        return "S"
    if len(span) > 1 and last == "F" and first != "F":
        return "Q"
    if span[0].dep_ == "mark":
        return "U"
    if span[0].tag_ == "DT" and span[0].dep_ not in ("det", "predet"):
        return "P"
    return first


def _label(teacher: str) -> list[Example]:
    texts = []
    for corpus, limit in _SENTENCES.items():
        sentences = [tidy(text).replace("’", "'") for text in load_sentences(corpus)]
        sentences = [text for text in sentences if 0 < len(text) < 300]
        texts += random.sample(sentences, min(limit, len(sentences)))
    pipeline = importlib.import_module("spacy").load(teacher, exclude=["ner", "lemmatizer"])
    examples = []
    for text, parsed in zip(texts, pipeline.pipe(texts), strict=True):
        found = list(TOKEN.finditer(text))
        spans = [parsed.char_span(*match.span(), alignment_mode="expand") for match in found]
        tokens = [match[0].lower() for match in found]
        examples.append((tokens, "".join(map(_letter, tokens, spans))))
    random.shuffle(examples)
    return examples


def _batch(examples: list[Example], word_ids: dict[str, int]) -> tuple[Tensor, Tensor]:
    ids = tagger.strip([tokens for tokens, _ in examples], word_ids)
    targets = [tagger.TAGS.index(letter) for _, letters in examples for letter in letters]
    return torch.from_numpy(ids), torch.tensor(targets)


def train_tagger(teacher: str, folder: Path) -> float:
    """Write the tagger into `folder`, and return how often it agrees with held-out labels."""
    random.seed(0)
    torch.manual_seed(0)
    examples = _label(teacher)
    counts = Counter(token for tokens, _ in examples for token in tokens)
    tokenizer, table = MiniLm().word_pieces()
    whole = {word for word in tokenizer.get_vocab() if word.isascii() and word.isalpha()}
    words = ["[PAD]", "[UNK]", *sorted(whole | {word for word in counts if counts[word] >= 5})]
    spelled = tokenizer.encode_batch(words, add_special_tokens=False)
    rows = torch.tensor(np.stack([table[encoding.ids or [0]].mean(axis=0) for encoding in spelled]))
    network = _Network(nn.functional.layer_norm(rows, rows.shape[1:]))
    word_ids = {word: index for index, word in enumerate(words)}

    starts = range(_HELD_OUT, len(examples), _BATCH)
    batches = [_batch(examples[start : start + _BATCH], word_ids) for start in starts]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, _EPOCHS * len(batches))
    for _ in range(_EPOCHS):
        for ids, targets in random.sample(batches, len(batches)):
            optimizer.zero_grad()
            nn.functional.cross_entropy(network(ids), targets).backward()
            optimizer.step()
            schedule.step()

    with torch.no_grad():
        weights = network.state_dict() | {"words": network.word_rows(torch.arange(len(words)))}
        ids, targets = _batch(examples[:_HELD_OUT], word_ids)
        agreement = float((network.eval()(ids).argmax(1) == targets).float().mean())
    stored = {
        name: value.half().numpy() for name, value in weights.items() if "project" not in name
    }
    stored["vocabulary"] = np.frombuffer(json.dumps(words).encode(), np.uint8)
    with atomic_path(folder / tagger.TAGGER_FILE) as draft:
        draft.write_bytes(safetensors.numpy.save(stored))
    return agreement


if __name__ == "__main__":
    print(f"Agreement on held-out text: {train_tagger(sys.argv[1], Path(sys.argv[2])):.1%}")
