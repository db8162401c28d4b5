"""Plain text. The splitter works out its layout, as it does for text passed from Python."""

from collections.abc import Iterator

from centrosum.readers.request import Request
from centrosum.text.document import Document


def read(text: str, request: Request) -> Iterator[Document]:
    yield Document(text, request.source)
