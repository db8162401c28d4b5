"""Self-encoding: each shard becomes two cached Arrow tables, of vectors and of tokens."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
from datasets import Dataset
from filelock import Timeout

from centrosum.arrays import Integers, Vectors
from centrosum.errors import CentrosumError
from centrosum.system.files import atomic_path, cache_folder
from centrosum.system.locks import take_lock
from centrosum.text.tokens import words
from centrosum.training.progress import progress_bar
from centrosum.training.shards import Shard
from centrosum.training.space import Space

logger = logging.getLogger("centrosum")

NEIGHBOURS = 8
_TABLE_VERSION = 1
_ENCODING_BATCH = 2048


class ShardCache:
    """Vectors are keyed on the text, the fingerprint and the back end; tokens on the vocabulary."""

    def __init__(self, space: Space) -> None:
        self._space = space
        root = ("training", f"tables-{_TABLE_VERSION}")
        self._vectors = cache_folder(*root, f"{space.fingerprint.key}-{space.encoder.backend}")
        tokens = space.words if space.words is not None else space.fingerprint.key
        self._tokens = cache_folder(*root, hashlib.sha256(json.dumps(tokens).encode()).hexdigest())

    def fill(self, shards: Sequence[Shard], rank: int = 0, ranks: int = 1) -> None:
        """Encode this rank's share, then whatever the others have not, until all is there.

        Locks take the place of a barrier, so a slow rank is helped, no collective times out, and
        nodes need not share a cache.
        """
        jobs = ((self._vectors, self._encode), (self._tokens, self._tokenize))
        for folder, build in jobs:
            missing = [s for s in shards if not _is_whole(folder / f"{s.digest}.arrow", s.rows)]
            rows = {shard: shard.rows for shard in missing}
            shown = bool(missing) and rank == 0 and folder == self._vectors
            if shown:
                logger.info("encoding %s sentences", f"{sum(rows.values()):,}")
            with progress_bar("Encoding", sum(rows.values()), shown) as advance:
                for queue, patience in ((shards[rank::ranks], 0), (missing, 0), (missing, -1)):
                    for shard in (shard for shard in queue if shard in rows):
                        with suppress(Timeout):
                            _build_once(folder / f"{shard.digest}.arrow", shard, build, patience)
                            advance(rows.pop(shard), "")

    def open(self, shard: Shard) -> tuple[Dataset, Dataset]:
        """The shard's vectors and tokens, memory-mapped."""
        name = f"{shard.digest}.arrow"
        vectors, tokens = (Dataset.from_file(str(f / name)) for f in (self._vectors, self._tokens))
        return vectors, tokens

    def _encode(self, texts: list[str]) -> pa.Table:
        encoder = self._space.encoder
        starts = range(0, len(texts), _ENCODING_BATCH)
        vectors = np.concatenate([encoder.encode(texts[i : i + _ENCODING_BATCH]) for i in starts])
        if not np.isfinite(vectors).all():
            raise CentrosumError(f"the encoder {encoder.name} gave vectors that are not finite")
        return pa.table(
            {
                "vector": _fixed_lists(vectors.astype(np.float16)),
                "neighbours": _fixed_lists(_nearest(vectors).astype(np.int32)),
            }
        )

    def _tokenize(self, texts: list[str]) -> pa.Table:
        tokens = [self._space.vocabulary.encode(text) for text in texts]
        return pa.table(
            {
                "tokens": pa.array(tokens, pa.list_(pa.int32())),
                "identity": pa.array(map(_identity, texts), pa.int64()),
            }
        )


def _build_once(
    path: Path, shard: Shard, build: Callable[[list[str]], pa.Table], patience: float
) -> None:
    with take_lock(path.with_suffix(".lock"), timeout=patience):
        if not _is_whole(path, shard.rows):
            table = build(shard.read())
            with atomic_path(path) as draft, pa.ipc.new_stream(str(draft), table.schema) as writer:
                writer.write_table(table)


def _is_whole(path: Path, rows: int) -> bool:
    try:
        with pa.memory_map(str(path)) as file:
            return bool(pa.ipc.open_stream(file).read_all().num_rows == rows)
    except (OSError, pa.ArrowException):
        return False


def _fixed_lists(matrix: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(pa.array(matrix.ravel()), matrix.shape[1])


def _identity(text: str) -> int:
    """Equal for a sentence's duplicates, so that none is trained on while another is held out."""
    digest = hashlib.blake2b(" ".join(words(text)).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


def _nearest(vectors: Vectors) -> Integers:
    """Each row's closest others within the shard, which holds neighbouring documents."""
    found = np.repeat(np.arange(len(vectors))[:, None], NEIGHBOURS, axis=1)
    wanted = min(NEIGHBOURS, len(vectors) - 1)
    for start in range(0, len(vectors) if wanted else 0, 256):
        distances = -(vectors[start : start + 256] @ vectors.T)
        np.fill_diagonal(distances[:, start:], np.inf)
        found[start : start + 256, :wanted] = np.argpartition(distances, wanted - 1)[:, :wanted]
    return found
