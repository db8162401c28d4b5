"""A checkpoint, opened together with the encoder whose vectors it decodes."""

from dataclasses import dataclass
from pathlib import Path

from centrosum.decoder.checkpoint import ENCODER_STATE, load_checkpoint
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.vocabulary import PieceVocabulary, Vocabulary, WordVocabulary
from centrosum.encoders import load_encoder
from centrosum.encoders.base import Encoder
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.errors import InputError
from centrosum.training.encoders import ensure_built


@dataclass(frozen=True)
class Writer:
    encoder: Encoder
    runtime: Runtime
    vocabulary: Vocabulary


def open_encoder(encoder: str | Encoder, state: Path | None = None) -> Encoder:
    if isinstance(encoder, Encoder):
        return encoder
    ensure_built(encoder, state)
    return load_encoder(encoder, state)


def open_writer(folder: Path, encoder: str | Encoder | None) -> Writer:
    checkpoint = load_checkpoint(folder)
    if encoder is None or encoder == checkpoint.encoder:
        state = folder / ENCODER_STATE
        encoder = open_encoder(checkpoint.encoder, state if state.is_dir() else None)
    encoder = open_encoder(encoder)
    if not fingerprint(encoder).matches(Fingerprint.from_json(checkpoint.fingerprint)):
        other = "a different build of it" if encoder.name == checkpoint.encoder else encoder.name
        raise InputError(
            f"{folder}: this checkpoint was trained for the encoder '{checkpoint.encoder}' "
            f"and cannot decode vectors from {other}"
        )
    if checkpoint.words is not None:
        runtime = Runtime(checkpoint.shape, checkpoint.weights, None)
        return Writer(encoder, runtime, WordVocabulary(checkpoint.words))
    pieces = encoder.word_pieces()
    if pieces is None:
        raise InputError(
            f"{folder}: an open vocabulary needs word pieces, and {encoder.name} has none"
        )
    runtime = Runtime(checkpoint.shape, checkpoint.weights, pieces.table)
    return Writer(encoder, runtime, PieceVocabulary(pieces.tokenizer))
