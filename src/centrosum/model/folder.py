"""A model folder's encoder, decoder and check, opened together and known to share one space."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from centrosum.arrays import Vectors
from centrosum.decoder import check_model
from centrosum.decoder.check_model import CheckModel
from centrosum.decoder.checkpoint import ENCODER_STATE, Checkpoint, load_checkpoint
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.statements import BEAM, Draft, StatementWriter
from centrosum.decoder.vocabulary import PieceVocabulary, WordVocabulary
from centrosum.encoders import POINTS, find_point_folder, load_encoder
from centrosum.encoders.base import Encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.encoders.point_folder import PointFolder
from centrosum.encoders.points import PointEncoder
from centrosum.encoders.transformer import MULTILINGUAL
from centrosum.errors import InputError
from centrosum.model.reader import Reader
from centrosum.system.files import shipped

Load = Callable[[str, Path | None], Encoder]


@dataclass(frozen=True)
class Decoder:
    writer: StatementWriter
    encoder: Encoder
    """The one whose vectors it was trained on."""
    check: CheckModel
    beam: int | None

    def write(self, centroids: Vectors, members: Sequence[Sequence[str]]) -> list[list[Draft]]:
        return self.writer.write(centroids, members, self.beam or BEAM)


@dataclass(frozen=True)
class Models:
    reader: Reader
    decoder: Decoder | None


def default_folder() -> Path:
    return shipped("checkpoints", "default")


def open_models(
    encoder: str | Encoder | None,
    folder: Path | None,
    writes: bool,
    english: bool,
    beam: int | None = None,
    cache: bool = False,
    load: Load = load_encoder,
    adopts: bool = False,
) -> Models:
    """`folder` is a checkpoint. If it `adopts` its encoder, that one finds the themes too."""
    checkpoint = None if folder is None else load_checkpoint(folder)
    own = None
    if folder and checkpoint:
        state = folder / ENCODER_STATE if (folder / ENCODER_STATE).is_dir() else None
        if encoder in (None, checkpoint.encoder):
            own = load(checkpoint.encoder, state)
        else:
            own = encoder if isinstance(encoder, Encoder) else load(str(encoder), None)
        _require_same_space(checkpoint, own, folder)
        if encoder is not None or adopts or not english or isinstance(own, PointEncoder):
            encoder = own
    reader = _reader(encoder, english, cache, load)
    if not writes:
        return Models(reader, None)
    if folder is None or checkpoint is None or own is None:
        folder = default_folder()
        checkpoint = load_checkpoint(folder)
        is_shipped = (
            reader.points and reader.points.folder.path == (folder / ENCODER_STATE).absolute()
        )
        own = reader.points if reader.points and is_shipped else load(POINTS, None)
    elif encoder is own:
        own = reader.encoder
    check = CheckModel.load(folder if (folder / check_model.FILE).exists() else default_folder())
    return Models(reader, Decoder(_writer(checkpoint, own, folder), own, check, beam))


def _reader(encoder: str | Encoder | None, english: bool, cache: bool, load: Load) -> Reader:
    if encoder is None:
        encoder = POINTS if english else MULTILINGUAL
    folder = find_point_folder(encoder) if isinstance(encoder, str) else None
    if isinstance(encoder, str):
        encoder = load(encoder, None)
    if folder is None and not english and MULTILINGUAL.endswith(f"/{Path(encoder.name).name}"):
        folder = PointFolder.open(default_folder() / "multilingual")
    if isinstance(encoder, PointEncoder):
        return Reader(encoder, cache=cache)
    if cache and encoder.is_repeatable and not isinstance(encoder, CachedEncoder):
        encoder = CachedEncoder(encoder)
    points = load(POINTS, None) if english and folder is None else None
    return Reader(points if isinstance(points, PointEncoder) else None, encoder, folder, cache)


def _require_same_space(checkpoint: Checkpoint, encoder: Encoder, folder: Path) -> None:
    if not fingerprint(encoder).matches(Fingerprint.from_json(checkpoint.fingerprint)):
        other = "a different build of it" if encoder.name == checkpoint.encoder else encoder.name
        raise InputError(
            f"{folder}: this checkpoint was trained for the encoder '{checkpoint.encoder}' "
            f"and cannot decode vectors from {other}"
        )


def _writer(checkpoint: Checkpoint, encoder: Encoder, folder: Path) -> StatementWriter:
    shape, weights, common = checkpoint.shape, checkpoint.weights, checkpoint.common_words
    if checkpoint.words is not None:
        return StatementWriter(
            Runtime(shape, weights, None), WordVocabulary(checkpoint.words), common
        )
    if (pieces := encoder.word_pieces()) is None:
        raise InputError(
            f"{folder}: an open vocabulary needs word pieces, and {encoder.name} has none"
        )
    return StatementWriter(
        Runtime(shape, weights, pieces.table), PieceVocabulary(pieces.tokenizer), common
    )
