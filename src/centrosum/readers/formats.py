"""Which reader a file needs: by its first bytes, then its suffix, then the look of its text."""

import json
import re
from collections.abc import Iterator
from importlib import import_module

from centrosum.errors import InputError, first_line
from centrosum.readers import chat, delimited, limits
from centrosum.readers.decoding import decode
from centrosum.readers.request import Request
from centrosum.readers.transcript import with_turns
from centrosum.text.document import Document

_TEXT_FORMATS = {
    **dict.fromkeys((".txt", ".text"), "plain"),
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mdx"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "records"),
    **dict.fromkeys((".vtt", ".srt"), "subtitles"),
}
_BINARY_FORMATS = {
    ".pdf": "pdf",
    ".docx": "docx",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".parquet": "parquet",
    ".sav": "sav",
    ".zsav": "sav",
}
_TABLES = ("delimited", "records", "xlsx", "parquet", "sav", "chat")
_CODE = frozenset(
    ".py .js .ts .css .sh .c .h .cpp .java .rs .go .sql .yaml .yml .toml .ini .svg .ipynb".split()
)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as DOCX or XLSX",
    b"{\\rtf": "an RTF file; save it as DOCX or plain text",
    b"\x1f\x8b": "compressed twice; decompress it first",
}
_HEAD_CHARACTERS = 200_000
_HTML_START = re.compile(
    r"(?:<\?xml[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*<(?:!doctype html|html)", re.I | re.S
)
_SUBTITLES_START = re.compile(r"WEBVTT\b|\d+ *\n[\d:.,]+ *--> *[\d:.,]+")
_MARKDOWN_MARK = re.compile(r"^(?:#{1,6} \w|```)", re.MULTILINE)


def read_data(data: bytes, suffix: str, in_folder: bool, request: Request) -> Iterator[Document]:
    if in_folder and suffix in _CODE:
        raise request.refusal("code or settings, not a document")
    form = _binary_format(data, suffix, request)
    content = data if form else decode(data, request)
    if isinstance(content, str):
        form = _text_format(content, suffix, request)
    if form not in _TABLES and request.group_by is not None:
        raise request.refusal(
            f"not a table, so it has no column '{request.group_by}'; --per-file groups by file"
        )
    if form in ("html", "markdown", "subtitles") and len(data) > limits.MAX_MARKUP_BYTES:
        raise request.refusal(f"larger than the limit of {limits.size(limits.MAX_MARKUP_BYTES)}")
    return _read_or_refuse(str(form), content, request)


def _read_or_refuse(form: str, content: bytes | str, request: Request) -> Iterator[Document]:
    try:
        yield from map(
            with_turns, import_module(f"centrosum.readers.{form}").read(content, request)
        )
    except InputError:
        raise
    except Exception as error:
        if isinstance(content, str):
            raise
        # The PDF, Office, Parquet and SPSS libraries raise errors of every type on a damaged file.
        raise request.refusal(f"damaged {form.upper()} file ({first_line(error, 100)})") from error


def _binary_format(data: bytes, suffix: str, request: Request) -> str | None:
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return "parquet"
    if data.startswith((b"$FL2@(#)", b"$FL3@(#)")):
        return "sav"
    if data.startswith(b"PK\x03\x04"):
        from centrosum.readers.office import office_format

        return office_format(data, _BINARY_FORMATS.get(suffix), request)
    for mark, cause in _OTHER_FORMATS.items():
        if data.startswith(mark):
            raise request.refusal(cause)
    if suffix in _BINARY_FORMATS:
        raise request.refusal(f"damaged {_BINARY_FORMATS[suffix].upper()} file, or another format")
    return None


def _text_format(text: str, suffix: str, request: Request) -> str:
    form = _TEXT_FORMATS.get(suffix)
    if form not in (None, "plain"):
        return form
    head = text[:_HEAD_CHARACTERS].lstrip()
    if _HTML_START.match(head):
        return "html"
    if suffix == ".xml" or head.startswith("<?xml"):
        raise request.refusal("XML is not read; save its text as plain text, CSV or JSON")
    if _SUBTITLES_START.match(head):
        return "subtitles"
    if _is_json(head):
        return "records"
    if chat.is_chat(head):
        return "chat"
    if delimited.is_table(head, request):
        return "delimited"
    marked = form is None and len(text) < _HEAD_CHARACTERS * 10 and _MARKDOWN_MARK.search(head)
    return "markdown" if marked else "plain"


def _is_json(head: str) -> bool:
    if re.match(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"(?:[^"\\\n]|\\.)*"\s*[,\]]', head):
        return True
    try:
        return head.startswith(("{", "[")) and not json.loads(head)
    except (ValueError, RecursionError):
        return False
