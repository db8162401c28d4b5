"""Plain text. The splitter works out its layout, as it does for text passed from Python."""

import re
from collections.abc import Iterator

from centrosum.readers.limits import MAX_UNBROKEN_CHARACTERS
from centrosum.readers.request import Request
from centrosum.text.document import Document


def read(text: str, request: Request) -> Iterator[Document]:
    if len(text) > MAX_UNBROKEN_CHARACTERS and not re.search(r"[\s。！？，、]\S", text):
        raise request.refusal(
            "runs on without a space for more than the limit of "
            f"{MAX_UNBROKEN_CHARACTERS:,} characters, so it is not prose"
        )
    yield Document(text, request.source)
