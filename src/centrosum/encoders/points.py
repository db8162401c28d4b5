"""The point encoder: one pass over a sentence cuts it into units, and gives each a state."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centrosum.arrays import Vectors
from centrosum.encoders.base import Encoder, WordPieces
from centrosum.encoders.batching import equal_lengths
from centrosum.encoders.heads import Heads, States
from centrosum.encoders.onnx_session import open_session
from centrosum.encoders.point_folder import GRAPH, TOKENIZER, PointFolder
from centrosum.system.cores import core_count, on_cores
from centrosum.text.clauses import plain_cuts, says_something

PIECES_PER_BATCH = 192
_CUT_FROM = -0.4
"""The logit from which a word starts a unit. It is below 0, as two words may share the chance."""

CUT = np.dtype(
    [
        ("start", "<i4"),
        ("pieces", "<i4"),
        ("name", "<i4", 2),
        ("naming", "<f2"),
        ("state", "<f2", 384),
    ]
)
"""A unit of a sentence. `name` spans the words that name its subject, with a logit of `naming`."""
Cuts = NDArray[np.void]


class PointEncoder(Encoder):
    dimension = 384
    pooling = "points"
    backend = "onnx-int8"
    is_repeatable = True

    def __init__(self, folder: PointFolder, name: str) -> None:
        from tokenizers import Tokenizer

        self.folder, self.name, weights = folder, name, folder.weights
        self.heads = Heads(weights)
        self._tokenizer = Tokenizer.from_str(folder.read(TOKENIZER).decode())
        self._table, self._scales = weights["table"], weights["table_scales"][:, None]
        self._positions = weights["positions"].astype(np.float32)
        self._marks = weights["marks.weight"].T.astype(np.float64), weights["marks.bias"]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.folder, self.name)

    @cached_property
    def _session(self) -> Any:
        graph = self.folder.checked(GRAPH)
        return open_session(graph, may_use_gpu=False, version=self.folder.key, as_written=True)

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self.heads.read(whole_states(self.cut(texts))).points

    def cut(self, texts: Sequence[str]) -> list[Cuts]:
        """Each text's units."""
        # The tokenizer's own threads would gain little here, and complain after a fork.
        encoded = [self._tokenizer.encode(text) for text in texts]
        most = len(self._positions)
        pieces = [ids if len(ids := e.ids) <= most else ids[: most - 1] + ids[-1:] for e in encoded]
        found = [np.zeros(0, CUT)] * len(texts)
        session = self._session if texts else None

        def run(batch: list[int]) -> None:
            ids = np.array([pieces[row] for row in batch])
            embedded = self._table[ids] * self._scales[ids] + self._positions[: ids.shape[1]]
            states = session.run(None, {"embedded": embedded})[0]  # type: ignore[union-attr]
            marks = (states @ self._marks[0] + self._marks[1]).astype(np.float32)
            for row, own, marked in zip(batch, states, marks, strict=True):
                found[row] = _units(texts[row], encoded[row].offsets, own, marked)

        on_cores(run, equal_lengths(pieces, PIECES_PER_BATCH), core_count())
        return found

    def word_pieces(self) -> WordPieces:
        return WordPieces(self._tokenizer, self._table * self._scales)

    def save_state(self, folder: Path) -> None:
        self.folder.copy_to(folder)


def whole_states(sentences: Sequence[Cuts]) -> States:
    """A state for each sentence, as if it had not been cut."""
    states = np.empty((len(sentences), PointEncoder.dimension), np.float16)
    for row, cuts in enumerate(sentences):
        is_whole = len(cuts) == 1
        states[row] = cuts["state"][0] if is_whole else np.average(cuts["state"], 0, cuts["pieces"])
    return states


def _units(text: str, offsets: list[tuple[int, int]], states: Vectors, marks: Vectors) -> Cuts:
    firsts = _first_pieces(text, offsets, marks[:, 0])
    cuts = np.zeros(len(firsts), CUT)
    for index, (first, end) in enumerate(zip(firsts, [*firsts[1:], len(states)], strict=True)):
        best = first + int(marks[first:end, 1].argmax())
        name = _name(
            text, offsets, marks[:, 1], best, range(max(first, 1), min(end, len(states) - 1))
        )
        state = states[first:end].sum(axis=0) / (end - first)
        cuts[index] = (offsets[first][0], end - first, name, marks[best, 1], state)
    return cuts


def _first_pieces(text: str, offsets: list[tuple[int, int]], logits: Vectors) -> list[int]:
    """The likeliest cuts first, where each leaves words on both of its sides."""
    likely = np.flatnonzero(logits[:-1] > _CUT_FROM)
    wanted = likely[np.argsort(-logits[likely], kind="stable")].tolist()
    if plain := plain_cuts(text):
        wanted = [at for at in range(1, len(logits) - 1) if offsets[at][0] in plain] + wanted
    firsts = [0]
    for piece in wanted:
        start = offsets[piece][0]
        if piece > 1 and text[start].isalnum() and not text[start - 1].isalnum():
            before = max(offsets[at][0] for at in firsts if at <= piece)
            after = min((offsets[at][0] for at in firsts if at > piece), default=len(text))
            if says_something(text[before:start]) and says_something(text[start:after]):
                firsts.append(piece)
    return sorted(firsts)


def _name(
    text: str, offsets: list[tuple[int, int]], logits: Vectors, best: int, within: range
) -> tuple[int, int]:
    """The piece `best`, with its neighbours that are nearly as likely, as whole words."""
    first = last = best
    while first - 1 in within and logits[first - 1] > logits[best] - 1:
        first -= 1
    while last + 1 in within and logits[last + 1] > logits[best] - 1:
        last += 1
    start, end = offsets[first][0], offsets[last][1]
    while start and text[start - 1].isalnum():
        start -= 1
    while end < len(text) and text[end].isalnum():
        end += 1
    return (start, end) if best in within else (0, 0)
