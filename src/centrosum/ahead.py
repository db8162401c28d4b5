"""Small groups make small batches, which the encoder is slow on. So several are encoded as one."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from centrosum.arrays import Vectors
from centrosum.errors import InputError
from centrosum.models import Models
from centrosum.tables.table import Table
from centrosum.text.sentences import Sentences, characters

Group = tuple[str | None, Table]

_CHARACTERS_TOGETHER = 80_000


def encoding_ahead(
    groups: Iterable[Group], models: Models, language: str, lines: bool
) -> Iterator[Group]:
    """Pass on each group once `models.ahead` has its vectors, while the next ones are encoded."""

    def encode(batch: list[Group]) -> dict[str, Vectors]:
        texts: list[str] = []
        for _, table in batch if len(batch) > 1 else ():
            with suppress(InputError):  # The group's own turn reports it.
                texts += Sentences.split(table.documents, language, lines).texts
        return dict(zip(texts, models.encoder.encode(texts), strict=True))

    def passed(batch: list[Group], vectors: Future[dict[str, Vectors]]) -> Iterator[Group]:
        models.ahead.update(found := vectors.result())
        try:
            yield from batch
        finally:
            for text in found:
                models.ahead.pop(text, None)

    if not models.encoder.is_repeatable:
        yield from groups
        return
    with ThreadPoolExecutor(1) as background:
        ready: Iterable[Group] = ()
        for batch in _batches(groups):
            following = passed(batch, background.submit(encode, batch))
            yield from ready
            ready = following
        yield from ready


def _batches(groups: Iterable[Group]) -> Iterator[list[Group]]:
    batch: list[Group] = []
    total = 0
    for group in groups:
        total += (size := characters(group[1].documents))
        if batch and total > _CHARACTERS_TOGETHER:
            yield batch
            batch, total = [], size
        batch.append(group)
    yield batch
