"""Bytes to text, in whatever encoding and line endings they were saved with."""

import codecs
import re
from collections.abc import Iterator

from centrosum.readers.request import Request

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes, request: Request) -> str:
    """The text of a file, without a byte-order mark and with every line ending as "\\n"."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            text = data.decode(encoding)
            break
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text


def iter_lines(text: str) -> Iterator[str]:
    """Lines with their ends, without the copy of the text that `splitlines` makes."""
    return (line.group() for line in re.finditer(r".*\n|.+", text))
