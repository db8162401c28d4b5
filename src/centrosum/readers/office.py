"""What DOCX and XLSX share: a zip archive, checked before a library unpacks it."""

import io
import re
import zipfile
from xml.etree import ElementTree

from centrosum.readers import limits
from centrosum.readers.request import Request

_STRICT = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_SHEETS = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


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
        cause = f"decompresses to more than the limit of {limits.size(limit)}"
        raise request.refusal(f"{cause}; save it as plain text or CSV")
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


def as_libraries_expect(data: bytes, plain_styles: bool = False) -> bytes:
    """Strict Open XML under the usual names and, if asked, a workbook without its looks."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        is_strict = "_rels/.rels" in names and _STRICT.search(archive.read("_rels/.rels"))
        if not (is_strict or plain_styles):
            return data
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as rewritten:
            for name in dict.fromkeys(names):
                part = _STRICT.sub(
                    rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(name)
                )
                is_dropped = plain_styles and name == "xl/styles.xml"
                rewritten.writestr(name, _number_formats(part) if is_dropped else part)
    return stream.getvalue()


def _number_formats(styles: bytes) -> bytes:
    """Of all the styles only these matter, since they tell dates from numbers."""
    old, new = ElementTree.fromstring(styles), ElementTree.Element("styleSheet", xmlns=_SHEETS)
    for group, name in (("numFmts", "numFmt"), ("cellXfs", "xf")):
        kept = ElementTree.SubElement(new, group)
        for each in old.iterfind(f"{{*}}{group}/{{*}}{name}"):
            wanted = {k: v for k, v in each.attrib.items() if k in ("numFmtId", "formatCode")}
            ElementTree.SubElement(kept, name, wanted)
    return bytes(ElementTree.tostring(new))
