"""Skip-thought vectors (Kiros et al. 2015): the final states of a one-way and a two-way GRU."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pack_sequence

from centrosum.arrays import Vectors, unit
from centrosum.research.encoders.store import Stored
from centrosum.research.encoders.stored_encoder import StoredEncoder, unit_or_hashed
from centrosum.text.document import Document
from centrosum.text.tokens import tokenize

UNKNOWN = "UNK"
_WORDS_PER_BATCH = 4_096


class SkipThought(StoredEncoder):
    """The table's first columns feed the `uni` GRU and its last the `bi`: the released model has
    an embedding for each, side by side, and one trained here shares a single embedding."""

    backend = "torch"

    def __init__(self, name: str, state: Path | Stored | None = None) -> None:
        super().__init__(name, state)
        self._uni, self._bi = (_gru(self.stored.fitted, half) for half in ("uni", "bi"))
        self.dimension = self._uni.hidden_size + 2 * self._bi.hidden_size

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.stored.words)}

    def encode(self, texts: Sequence[str]) -> Vectors:
        split = _treebank_tokens if self.stored.settings["cased"] else tokenize
        unknown = self._rows[UNKNOWN]
        sentences = [[self._rows.get(token, unknown) for token in split(text)] for text in texts]
        vectors = np.zeros((len(texts), self.dimension), dtype=np.float32)
        for batch in _batches([len(sentence) for sentence in sentences]):
            embedded = [torch.from_numpy(self.stored.table[sentences[row]]) for row in batch]
            uni = _final_state(self._uni, [words[:, : self._uni.input_size] for words in embedded])
            bi = _final_state(self._bi, [words[:, -self._bi.input_size :] for words in embedded])
            vectors[batch] = np.hstack([unit(uni), unit(bi)])
        return unit_or_hashed(vectors, texts)


def _gru(fitted: dict[str, Vectors], half: str) -> nn.GRU:
    weights = {
        name.removeprefix(f"{half}."): torch.from_numpy(value)
        for name, value in fitted.items()
        if name.startswith(f"{half}.")
    }
    inputs, hidden = weights["weight_ih_l0"].shape[1], weights["weight_hh_l0"].shape[1]
    # On the meta device nothing is drawn at random, so a seeded caller is not disturbed.
    gru = nn.GRU(inputs, hidden, bidirectional=half == "bi", device="meta")
    gru.load_state_dict(weights, assign=True)
    return gru.eval()


@torch.inference_mode()
def _final_state(gru: nn.GRU, sentences: list[torch.Tensor]) -> Vectors:
    directions = gru(pack_sequence(sentences))[1]
    return np.hstack(list(directions.float().numpy()))


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Rows that have words, longest first, in batches of bounded size."""
    rows = sorted((row for row, length in enumerate(lengths) if length), key=lambda r: -lengths[r])
    start = 0
    while start < len(rows):
        size = max(1, _WORDS_PER_BATCH // lengths[rows[start]])
        yield rows[start : start + size]
        start += size


def _treebank_tokens(text: str) -> list[str]:
    """The released model's tokens: NLTK's `word_tokenize`, case kept."""
    from nltk.tokenize import NLTKWordTokenizer

    from centrosum.text.splitting import split_sentences

    sentences = split_sentences(Document(text))
    return [token for part in sentences for token in NLTKWordTokenizer().tokenize(part.text)]
