"""Plain text."""

from collections.abc import Iterator

from centrosum.readers.decoding import decode
from centrosum.readers.request import Request
from centrosum.text.document import Document


def read(data: bytes, request: Request) -> Iterator[Document]:
    yield Document(decode(data, request), request.source)
