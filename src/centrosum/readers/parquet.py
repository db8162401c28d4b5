"""Parquet files: records, with nested fields named as in JSON."""

import io
import json
from collections.abc import Iterator
from typing import Any

from centrosum.readers import answers, columns, limits
from centrosum.readers.records import as_record
from centrosum.readers.request import Request
from centrosum.text.document import Document


def read(data: bytes, request: Request) -> Iterator[Document]:
    return columns.record_documents(answers.as_columns(_records(data, request), request), request)


def _records(data: bytes, request: Request) -> Iterator[dict[str, object]]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(io.BytesIO(data))
    facts, limit = file.metadata, limits.MAX_DECOMPRESSED_BYTES
    if facts.num_rows * facts.num_columns > limits.MAX_CELLS:
        raise request.refusal(f"larger than the limit of {limits.MAX_CELLS:,} cells")
    too_large = request.refusal(f"decompresses to more than the limit of {limits.size(limit)}")
    if sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups)) > limit:
        raise too_large
    # The stated sizes count a repeated value once.
    for batch in file.iter_batches(256, use_threads=False):
        if (limit := limit - batch.nbytes) < 0:
            raise too_large
        yield from (as_record(row, request) for row in _with_periods(batch).to_pylist())


def _with_periods(batch: Any) -> Any:
    """pandas stores a month or a quarter as a count from 1970, which would pass for a number."""
    import pyarrow as pa

    for at, field in enumerate(batch.schema):
        about = field.metadata or {}
        if about.get(b"ARROW:extension:name") == b"pandas.period":
            unit, counts = json.loads(about[b"ARROW:extension:metadata"])["freq"], batch[at]
        elif getattr(field.type, "extension_name", None) == "pandas.period":
            unit, counts = field.type.freq, batch[at].storage
        else:
            continue
        from pandas import Period

        names = [n if n is None else str(Period(ordinal=n, freq=unit)) for n in counts.to_pylist()]
        batch = batch.set_column(at, field.name, pa.array(names, pa.string()))
    return batch
