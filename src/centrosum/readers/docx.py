"""Word documents: the body's paragraphs, without tables, headers, captions or code."""

import io
import re
from collections.abc import Iterator
from typing import Any

from centrosum.errors import import_extra
from centrosum.readers.blocks import Block, join_blocks, looks_like_heading
from centrosum.readers.request import Request
from centrosum.text.document import Document

_HEADING = re.compile(r"heading (\d)|(?:sub)?title")
_NOT_PROSE = re.compile(r"caption|toc |code|source|preformatted|macro|bibliograph|header|footer")
_FIXED_WIDTH = re.compile(r"courier|consolas|menlo|monaco|\bmono\b", re.IGNORECASE)
# Tracked insertions, links and content controls hold runs too; text boxes hold other paragraphs.
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"


def read(data: bytes, request: Request) -> Iterator[Document]:
    docx = import_extra("docx", "documents", f"{request.source}: reading DOCX")
    document = docx.Document(io.BytesIO(data))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    body = document.element.body
    paragraphs = body.xpath(".//w:p[not(ancestor::w:tbl or ancestor::w:txbxContent)]")
    if not any(paragraph.text.strip() for paragraph in paragraphs) and body.xpath(".//w:tbl"):
        raise request.refusal("all of its text is in tables; paste them into a spreadsheet")
    yield join_blocks((block for each in paragraphs for block in _blocks(each, styles)), request)


def _blocks(paragraph: Any, styles: dict[str, str]) -> Iterator[Block]:
    style = styles.get(paragraph.style, "")
    runs = [(run, run.text) for run in paragraph.xpath(_RUNS)]
    text = "".join(piece for _, piece in runs)
    worded = [run for run, piece in runs if piece.strip()]
    if heading := _HEADING.match(style):
        yield Block(text, min(6, int(heading.group(1) or 1)))
    elif _NOT_PROSE.search(style):
        return
    elif looks_like_heading(text) and all(
        run.xpath("w:rPr/w:b[not(@w:val='0')]") for run in worded
    ):
        yield Block(text, 6)
    elif not (all(map(_is_fixed_width, worded)) and re.search(r"[=(){}<>_;]", text)):
        yield Block(text)


def _is_fixed_width(run: Any) -> bool:
    return any(map(_FIXED_WIDTH.search, run.xpath("w:rPr/w:rFonts/@w:ascii")))
