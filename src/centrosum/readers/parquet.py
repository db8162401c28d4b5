"""Parquet files: records, with nested fields named as in JSON."""

import io
from collections.abc import Iterator

from centrosum.readers import columns, limits
from centrosum.readers.records import as_record
from centrosum.readers.request import Request
from centrosum.text.document import Document


def read(data: bytes, request: Request) -> Iterator[Document]:
    return columns.record_documents(_records(data, request), request)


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
        yield from (as_record(row, request) for row in batch.to_pylist())
