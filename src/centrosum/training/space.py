"""The encoder, vocabulary and first weights that a run starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from centrosum.arrays import Vectors
from centrosum.decoder.checkpoint import ENCODER_STATE, Checkpoint, load_checkpoint
from centrosum.decoder.model import LstmDecoder
from centrosum.decoder.shape import Shape
from centrosum.decoder.vocabulary import PieceVocabulary, Vocabulary, WordVocabulary
from centrosum.encoders import is_minilm, load_or_build
from centrosum.encoders.base import Encoder
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.encoders.points import PointEncoder
from centrosum.errors import InputError
from centrosum.training.config import SIZES, TrainingConfig, init_folder
from centrosum.training.shards import Text, count_words

_POINTER_SIZE = 48


@dataclass(frozen=True)
class Space:
    """The vectors that a decoder reads and the tokens that it writes."""

    encoder: Encoder
    fingerprint: Fingerprint
    vocabulary: Vocabulary
    table: Vectors | None = None
    common_words: tuple[str, ...] = ()
    """Those of the checkpoint that the run starts from."""

    @property
    def words(self) -> list[str] | None:
        return self.vocabulary.words if isinstance(self.vocabulary, WordVocabulary) else None


def build_decoder(
    config: TrainingConfig, texts: Sequence[Text], encoder: Encoder | None = None
) -> tuple[Space, LstmDecoder]:
    start = None if config.init is None else load_checkpoint(init_folder(config.init))
    space = _space(config, texts, encoder or _load_encoder(config, start), start)
    if start and not _can_go_on(Fingerprint.from_json(start.fingerprint), space.fingerprint):
        raise InputError(
            f"{config.init} was trained on vectors of {start.encoder}, "
            f"and those of {space.encoder.name} are another space"
        )
    shape = Shape(
        vector_size=space.encoder.dimension,
        vocabulary_size=len(space.vocabulary),
        table_size=0 if space.table is None else space.table.shape[1],
        **{name: getattr(config, name) for name in SIZES},
    )
    if config.objective == "statements":
        shape = replace(shape, pointer_size=(start and start.shape.pointer_size) or _POINTER_SIZE)
    torch.manual_seed(config.seed)
    decoder = LstmDecoder(shape, space.table, config.dropout)
    if start:
        # Either of the two may lack a pointer.
        weights = {name: torch.tensor(weight) for name, weight in start.weights.items()}
        decoder.load_state_dict(weights, strict=False)
        # Statements use few words, and tuning on them would unlearn all the others.
        decoder.tokens.requires_grad_(config.objective == "sentences" or space.table is None)
    common = start.common_words if start else ()
    space = replace(space, common_words=common)
    return space, decoder


def _can_go_on(before: Fingerprint, now: Fingerprint) -> bool:
    """Point vectors lie where MiniLM puts statements, so a decoder of either learns the other."""
    return now.matches(before) or all(
        each.pooling == PointEncoder.pooling or is_minilm(each.model) for each in (before, now)
    )


def _load_encoder(config: TrainingConfig, start: Checkpoint | None) -> Encoder:
    state = None
    if start and config.init and start.encoder == config.encoder:
        state = init_folder(config.init) / ENCODER_STATE
        state = state if state.is_dir() else None
    return load_or_build(config.encoder, state)


def _space(
    config: TrainingConfig, texts: Sequence[Text], encoder: Encoder, start: Checkpoint | None
) -> Space:
    if config.vocab == "open":
        if (pieces := encoder.word_pieces()) is None:
            raise InputError(f"--vocab open needs an encoder with word pieces, not {encoder.name}")
        return Space(encoder, fingerprint(encoder), PieceVocabulary(pieces.tokenizer), pieces.table)
    if start and start.words is not None:
        return Space(encoder, fingerprint(encoder), WordVocabulary(start.words))
    counts = count_words([t for t in texts if config.vocab == "generic" or not t.generic])
    vocabulary = WordVocabulary.from_counts(counts, config.min_count)
    if not vocabulary.words:
        raise InputError(
            f"{texts[0].name}: no word occurs {config.min_count} times; "
            "give more text, a lower --min-count, or --vocab open"
        )
    return Space(encoder, fingerprint(encoder), vocabulary)
