"""Bytes to text, in whatever encoding and line endings they were saved with."""

import re
from collections.abc import Iterator

from centrosum.readers.request import Request
from centrosum.text.encoding import guess_encoding
from centrosum.text.record import key

_SAMPLE = 2**16
_REPLACEMENT = "\ufffd".encode()
_STRAY = re.compile("[\udc80-\udcff]{1,3}")
_CUT_SHORT = re.compile(rb"[\xc2\xc3]|[\xe0-\xf4][\x80-\xbf]")
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c\x1d]")


def decode(data: bytes, request: Request) -> str:
    """The text of a file, without byte-order marks and with every line ending as "\\n"."""
    encoding = request.encoding or guess_encoding(data)
    is_wide = encoding.lower().startswith(("utf-16", "utf-32"))
    if not is_wide and _may_be_utf8(request) and (text := _flawed_utf8(data, request)):
        return _checked(text, request)
    is_certain = request.encoding or is_wide or encoding == "ascii"
    try:
        text = data.decode(encoding, "strict" if is_certain else "replace")
    except LookupError:
        raise request.refusal(f"no encoding is named '{encoding}'; try utf-8 or cp1252") from None
    except UnicodeError as error:
        place = f" at byte {error.start:,}" if isinstance(error, UnicodeDecodeError) else ""
        cause = f"damaged {encoding.upper()} text{place}, or another encoding; see --encoding"
        raise request.refusal(cause) from None
    checked = _checked(text, request)
    is_utf8 = encoding.startswith("utf-8") and ("\ufffd" not in text or _REPLACEMENT in data)
    if not (is_certain or is_utf8):
        request.warn(f"read as {encoding}, which is a guess; if that is wrong, pass --encoding")
    return checked


def _may_be_utf8(request: Request) -> bool:
    return key(request.encoding or "utf-8") in ("utf8", "utf8sig")


def _flawed_utf8(data: bytes, request: Request) -> str | None:
    """The text, if it is UTF-8 but for a few bytes, which must not spoil every other accent."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        text, first = data.decode(errors="surrogateescape"), error.start
    else:
        return None
    sound_text, flaws = _STRAY.subn("", text)
    stray = len(text) - len(sound_text)
    sound = len(sound_text) - len(sound_text.encode("ascii", "ignore"))
    is_rare = request.encoding and flaws <= 1 + len(data) // 1000
    if not (is_rare or stray <= max(min(sound, 3), sound // 4)):
        return None
    line = data.count(b"\n", 0, first) + 1
    request.warn(
        f"UTF-8 but for {stray:,} of its bytes, first at byte {first:,}, on line {line:,}; "
        "those are read as cp1252, or as \ufffd"
    )
    return _STRAY.sub(_mended, text)


def _mended(stray: re.Match[str]) -> str:
    """Such bytes were pasted from a Windows program, or are the start of a character cut short."""
    data = stray[0].encode(errors="surrogateescape")
    return "\ufffd" if _CUT_SHORT.match(data) else data.decode("cp1252", "replace")


def _checked(text: str, request: Request) -> str:
    sample = text[:_SAMPLE].rstrip("\0")
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 100:
        raise request.refusal("binary data, not a format that centrosum reads")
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
