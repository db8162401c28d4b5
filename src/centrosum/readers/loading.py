"""A file's bytes, decompressed and within the limits."""

import gzip
import io
import sys
import zlib
from pathlib import Path
from typing import Protocol

from centrosum.errors import first_line
from centrosum.readers import limits
from centrosum.readers.request import Request

STANDARD_INPUT = Path("-")

_GZIP_MARK = b"\x1f\x8b"
_BLOCK = 2**24


class _Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def load(path: Path, request: Request) -> bytes:
    try:
        if path == STANDARD_INPUT:
            data = _read_within(sys.stdin.buffer, limits.MAX_FILE_BYTES)
        elif path.stat().st_size > limits.MAX_FILE_BYTES:
            data = None
        elif path.is_file():
            data = path.read_bytes()
        else:
            with path.open("rb") as stream:
                data = _read_within(stream, limits.MAX_FILE_BYTES)
    except FileNotFoundError:
        is_address = str(path).startswith(("http:", "https:"))
        hint = "; save the page first, since addresses are not fetched" if is_address else ""
        raise request.refusal(f"no such file or folder{hint}") from None
    except OSError as error:
        raise request.refusal(f"cannot be read ({error.strerror or error})") from None
    if data is None:
        raise request.refusal(
            f"larger than the limit of {limits.size(limits.MAX_FILE_BYTES)}; split the file"
        )
    return _decompress(data, request) if data.startswith(_GZIP_MARK) else data


def _decompress(data: bytes, request: Request) -> bytes:
    limit = limits.expansion_limit(len(data))
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            expanded = _read_within(stream, limit)
    except (OSError, EOFError, zlib.error) as error:
        raise request.refusal(f"damaged gzip file ({first_line(error)})") from None
    if expanded is None:
        cause = f"decompresses to more than the limit of {limits.size(limit)}"
        raise request.refusal(cause + "; decompress it first" * (limit < limits.MAX_FILE_BYTES))
    if expanded.count(b"\n") > (most := limits.line_limit(len(data))):
        raise request.refusal(
            f"decompresses to more than the limit of {most:,} lines; decompress it first"
        )
    return expanded


def _read_within(stream: _Readable, limit: int) -> bytes | None:
    buffer = io.BytesIO()
    while block := stream.read(_BLOCK):
        if buffer.tell() + len(block) > limit:
            return None
        buffer.write(block)
    return buffer.getvalue()
