"""The encoder, the decoder and the traits, opened together and known to share one space."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from centrosum.arrays import Vectors, unit
from centrosum.decoder.checkpoint import ENCODER_STATE, Checkpoint, load_checkpoint
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.statements import BEAM, Draft, StatementWriter
from centrosum.decoder.vocabulary import PieceVocabulary, WordVocabulary
from centrosum.encoders import load_encoder
from centrosum.encoders.base import Encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.encoders.pieces import PieceMean
from centrosum.errors import InputError
from centrosum.themes import check
from centrosum.themes.cluster import Cluster
from centrosum.themes.measures import Origin
from centrosum.themes.space import Space
from centrosum.themes.statement import Statement
from centrosum.themes.traits import TraitModel

Encode = Callable[[Sequence[str]], Vectors]

_ENCODED_PER_REPORT = 1024
_VIEWS = ((0.2, 5), (0.6, 10), (1.0, 16))
"""The nearest share of a cluster, and how many members are drawn from it."""
_KEPT = 4


@dataclass(frozen=True)
class Models:
    encoder: Encoder
    traits: TraitModel
    writer: StatementWriter | None
    beam: int | None = None
    ahead: dict[str, Vectors] = field(default_factory=dict)
    """Vectors of the next few groups, which were encoded together."""

    def remembering(self, report: Callable[[int, int], None]) -> Encode:
        """Encodes no text twice, for as long as it is kept."""
        known: dict[str, Vectors] = {}

        def encode(texts: Sequence[str]) -> Vectors:
            new = sorted({*texts} - known.keys(), key=lambda text: (len(text), text))
            is_input = not known or len(new) > _ENCODED_PER_REPORT
            for start in range(0, len(new), _ENCODED_PER_REPORT):
                part = new[start : start + _ENCODED_PER_REPORT]
                known.update((t, row) for t in part if (row := self.ahead.get(t)) is not None)
                if missing := [text for text in part if text not in known]:
                    known.update(zip(missing, self.encoder.encode(missing), strict=True))
                if is_input:
                    report(start + len(part), len(new))
            vectors = np.array([known[text] for text in texts], np.float32)
            return vectors.reshape(len(texts), self.encoder.dimension)

        return encode

    def cheap(self, sample: Sequence[str]) -> Encode:
        """Encoders without word pieces are cheap already."""
        pieces = self.encoder.word_pieces()
        return (self.encoder if pieces is None else PieceMean(pieces, sample)).encode

    def write(self, space: Space, clusters: Sequence[Cluster]) -> list[list[Statement]]:
        """Each cluster's statements that may stand, best first."""
        options = check.candidates(space, clusters, self.decode(space, clusters))
        return [check.statements(space, *pair) for pair in zip(clusters, options, strict=True)]

    def decode(self, space: Space, clusters: Sequence[Cluster]) -> list[list[check.Written]]:
        """A cluster is decoded from the centroids of a few samples, near its middle and wider."""
        samples = [
            (index, rows)
            for index, cluster in enumerate(clusters)
            for rows in dict.fromkeys(tuple(cluster.core(*view).tolist()) for view in _VIEWS)
            if len(rows) > 1
        ]
        if self.writer is None or not samples:
            return [[] for _ in clusters]
        centroids = unit([space.all.vectors[list(rows)].sum(axis=0) for _, rows in samples])
        members = [[space.all.texts[row] for row in rows] for _, rows in samples]
        written = self.writer.write(centroids, members, self.beam or BEAM)
        views: list[list[list[Draft]]] = [[] for _ in clusters]
        for (index, _), drafts in zip(samples, written, strict=True):
            views[index].append(drafts)
        return [_pooled(some) for some in views]


def _pooled(views: Sequence[Sequence[Draft]]) -> list[check.Written]:
    """Each view's likeliest drafts, once each."""
    pooled = []
    for words in dict.fromkeys(draft.words for drafts in views for draft in drafts[:_KEPT]):
        same = [draft.surprises for drafts in views for draft in drafts if draft.words == words]
        best = min(same, key=sum)
        pooled.append(
            check.Written(words, Origin(sum(best) / len(best), max(best), len(same) / len(_VIEWS)))
        )
    return pooled


def open_models(
    encoder: str | Encoder | None,
    folder: Path | None,
    writes: bool,
    english: bool,
    beam: int | None,
    cache: bool = False,
    load: Callable[[str, Path | None], Encoder] = load_encoder,
) -> Models:
    """A checkpoint's `folder` brings its own encoder, which `load` opens by name and state."""
    checkpoint = None if folder is None else load_checkpoint(folder)
    state = None
    if folder and checkpoint and encoder in (None, checkpoint.encoder):
        encoder = checkpoint.encoder
        state = folder / ENCODER_STATE if (folder / ENCODER_STATE).is_dir() else None
    if not isinstance(encoder, Encoder):
        encoder = load(str(encoder), state)
    space = fingerprint(encoder)
    if checkpoint and not space.matches(Fingerprint.from_json(checkpoint.fingerprint)):
        other = "a different build of it" if encoder.name == checkpoint.encoder else encoder.name
        raise InputError(
            f"{folder}: this checkpoint was trained for the encoder '{checkpoint.encoder}' "
            f"and cannot decode vectors from {other}"
        )
    writer = _writer(checkpoint, encoder, folder) if checkpoint and writes else None
    if cache and encoder.is_repeatable and not isinstance(encoder, CachedEncoder):
        encoder = CachedEncoder(encoder, space)
    return Models(encoder, TraitModel.load(space.probes, english, space.unrelated), writer, beam)


def _writer(checkpoint: Checkpoint, encoder: Encoder, folder: Path | None) -> StatementWriter:
    shape, weights, common = checkpoint.shape, checkpoint.weights, checkpoint.common_words
    if checkpoint.words is not None:
        return StatementWriter(
            Runtime(shape, weights, None), WordVocabulary(checkpoint.words), common
        )
    if (pieces := encoder.word_pieces()) is None:
        raise InputError(
            f"{folder}: an open vocabulary needs word pieces, and {encoder.name} has none"
        )
    vocabulary = PieceVocabulary(pieces.tokenizer)
    return StatementWriter(Runtime(shape, weights, pieces.table), vocabulary, common)
