"""What DOCX and XLSX share: a zip archive, checked before a library unpacks it."""

import io
import zipfile

from centrosum.readers import limits
from centrosum.readers.request import Request


def office_format(data: bytes, expected: str | None, request: Request) -> str:
    damaged = request.refusal(f"damaged {(expected or 'zip').upper()} file")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than an entry declares, so these sizes can be trusted.
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise damaged from None
    is_word = any(name.startswith("word/") for name in sizes)
    limit = limits.expansion_limit(len(data))
    markup = max((size for name, size in sizes.items() if name.endswith(".xml")), default=0)
    if sum(sizes.values()) > limit:
        raise request.refusal(f"decompresses to more than the limit of {limits.size(limit)}")
    if is_word and markup > limits.MAX_MARKUP_BYTES:
        limit = limits.MAX_MARKUP_BYTES
        raise request.refusal(f"decompresses to more than the limit of {limits.size(limit)}")
    if "[Content_Types].xml" in sizes:
        if is_word:
            return "docx"
        if any(name.startswith("xl/") for name in sizes):
            return "xlsx"
    if expected:
        raise damaged
    raise request.refusal("a zip archive, but not DOCX or XLSX; unpack or convert it first")
