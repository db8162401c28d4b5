"""Bytes to text, in whatever encoding and line endings they were saved with."""

import re
from collections.abc import Iterator

from centrosum.readers.request import Request
from centrosum.text.encoding import guess_encoding

_SAMPLE = 2**16
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c\x1d]")


def decode(data: bytes, request: Request) -> str:
    """The text of a file, without byte-order marks and with every line ending as "\\n"."""
    encoding = request.encoding or guess_encoding(data)
    is_certain = request.encoding or encoding.startswith(("ascii", "utf-16", "utf-32"))
    try:
        text = data.decode(encoding, "strict" if is_certain else "replace")
    except LookupError:
        raise request.refusal(f"no encoding is named '{encoding}'; try utf-8 or cp1252") from None
    except UnicodeError as error:
        place = f" at byte {error.start:,}" if isinstance(error, UnicodeDecodeError) else ""
        cause = f"damaged {encoding.upper()} text{place}, or another encoding; see --encoding"
        raise request.refusal(cause) from None
    sample = text[:_SAMPLE].rstrip("\0")
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 100:
        raise request.refusal("binary data, not a format that centrosum reads")
    is_utf8 = encoding.startswith("utf-8") and ("\ufffd" not in text or b"\xef\xbf\xbd" in data)
    if not (is_certain or is_utf8):
        request.warn(f"read as {encoding}, which is a guess; if that is wrong, pass --encoding")
    return normalize(text.rstrip("\0\x1a"))


def normalize(text: str) -> str:
    # Joined files carry a mark in the middle, and fixed-width exports pad with NUL.
    text = text.replace("\ufeff", "").replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def iter_lines(text: str) -> Iterator[str]:
    """Lines with their ends, without the copy of the text that `splitlines` makes."""
    return (line.group() for line in re.finditer(r".*\n|.+", text))
