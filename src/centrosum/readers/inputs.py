"""Files, folders and standard input as documents."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from centrosum.readers import delimited, plain, records
from centrosum.readers.request import Request
from centrosum.text.document import Document


def read_documents(
    paths: Sequence[str | Path],
    *,
    text_column: str | None = None,
    group_by: str | None = None,
    per_file: bool = False,
) -> Iterator[Document]:
    """Read files, folders and "-" (standard input), in order."""
    for given in map(Path, paths):
        for path in sorted(given.rglob("*.*")) if given.is_dir() else [given]:
            request = Request(str(path), text_column, group_by)
            try:
                data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
            except OSError as error:
                raise request.refusal(str(error.strerror)) from None
            readers = {".csv": delimited, ".tsv": delimited, ".json": records, ".jsonl": records}
            for document in readers.get(path.suffix.lower(), plain).read(data, request):
                yield replace(document, group=str(path)) if per_file else document
