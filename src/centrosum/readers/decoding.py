"""Bytes to text, in whatever encoding and line endings they were saved with."""

import codecs
import logging
import re
from collections.abc import Iterator
from contextlib import suppress

from centrosum.readers.request import Request

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What spreadsheets and editors save in. A wider choice makes for wilder guesses.
_CODE_PAGES = (
    "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp850 cp932 koi8_r mac_roman "
    "iso8859_2 gb18030 big5 euc_jp euc_kr".split()
)
_SAMPLE = 2**16
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c\x1d]")
_DECLARED = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]+)""", re.IGNORECASE)
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_NON_ASCII_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*")
# Signs of a wrong guess at cp1252: a symbol inside a word, or a capital after a small letter.
_MISREAD = re.compile(r"[^\W\d][¡-³µ¶¸¹¼-¿ƒ†‡ˆ‰˜\ufffd]+[^\W\d]|[a-zß-ÿ][À-ÞŠŽŒŸ]|[À-ÿ]{4}")
_MAC_MISREAD = re.compile(r"[a-z][ŽÕÓÐÑÉ\ufffdˆ‰Š]|Ò[A-Za-z]|[a-z][—–‡ŸŒ][a-z]{1,2}\b")
_RARE = re.compile(r"[^\w\s‘’“”–—…£€°«»•©®™¿¡]")

logger = logging.getLogger("centrosum")


def decode(data: bytes, request: Request, is_html: bool = False) -> str:
    """The text of a file, without byte-order marks and with every line ending as "\\n"."""
    text = _decode(data, request, is_html)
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


def _decode(data: bytes, request: Request, is_html: bool) -> str:
    if request.encoding is not None:
        try:
            return data.decode(request.encoding)
        except LookupError:
            raise request.refusal(f"no encoding is named '{request.encoding}'") from None
        except UnicodeError as error:
            raise request.refusal(f"not {request.encoding} text ({error})") from None
    if wide := _wide_encoding(data):
        try:
            return data.decode(wide)
        except UnicodeDecodeError as error:
            raise request.refusal(f"damaged {wide.upper()} text ({error.reason})") from None
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8")
    sample = data[: _SAMPLE * 16].decode("utf-8", "surrogateescape")
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 100:
        return sample  # The caller refuses it as binary.
    if is_html and (declared := _DECLARED.search(data[:4096])):
        with suppress(LookupError, UnicodeError):
            name = codecs.lookup(declared.group(1).decode()).name
            if not name.startswith("utf"):
                # Browsers read these two as cp1252, and pages rely on it.
                return data.decode("cp1252" if name in ("iso8859-1", "ascii") else name)
    encoding = _legacy_encoding(data, request)
    return _mixed(data) if encoding is None else data.decode(encoding, "replace")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096].rstrip(b"\0")
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 16 and min(even, odd) <= max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _legacy_encoding(data: bytes, request: Request) -> str | None:
    """The encoding of text that is not UTF-8; None means cp1252, or a mix of it and UTF-8."""
    first = re.search(rb"[\x80-\xff]", data)
    start = data.rfind(b"\n", 0, first.start()) + 1 if first else 0
    sample = data[start : start + _SAMPLE]
    if len(sample) == _SAMPLE:
        sample = sample[: sample.rfind(b"\n") + 1] or sample
    words = _NON_ASCII_WORD.findall(sample)
    if _is_mac_roman(words):
        return "mac_roman"
    odd = sum(bool(_MISREAD.search(_mixed(word))) for word in words)
    if odd * 5 <= len(words) or odd < 3:
        # Czech or Turkish in its own code page looks just like French in this one.
        accented = sum(any(byte >= 0xC0 for byte in word) for word in words)
        if accented >= max(10, len(sample.split()) / 10):
            _warn_of_guess("cp1252", request)
        return None
    from charset_normalizer import from_bytes

    guess = from_bytes(sample, cp_isolation=_CODE_PAGES).best()
    if guess is None:
        raise request.refusal("binary data, or text in an unknown encoding; save it as UTF-8")
    _warn_of_guess(guess.encoding, request)
    return None if guess.encoding == "cp1252" else guess.encoding


def _warn_of_guess(encoding: str, request: Request) -> None:
    logger.warning("%s: not UTF-8; read as %s, which is a guess", request.source, encoding)


def _is_mac_roman(words: list[bytes]) -> bool:
    """Excel on a Mac saves CSV so, and a detector cannot tell from a few accents and quotes."""
    misread = sum(bool(_MAC_MISREAD.search(_mixed(word))) for word in words)
    as_mac = " ".join(word.decode("mac_roman") for word in words)
    return misread * 3 > len(words) and not (_RARE.search(as_mac) or _MISREAD.search(as_mac))


def _mixed(data: bytes) -> str:
    """Read each line as UTF-8 if it is, and as cp1252 if not, since joined exports mix the two."""
    return "".join(map(_mixed_line, data.splitlines(keepends=True)))


def _mixed_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        text = line.decode("utf-8", "surrogateescape")
    if _ESCAPED_BYTE.sub("", text).isascii() or re.search(
        rb"[\xc4-\xe1\xe3-\xef][\x80-\xbf]", line
    ):
        return line.decode("cp1252", "replace")
    return _ESCAPED_BYTE.sub(
        lambda byte: bytes([ord(byte.group()) - 0xDC00]).decode("cp1252", "replace"), text
    )
