"""Word documents: the body's text as a reader sees it, without headers, captions or code."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from centrosum.errors import import_extra
from centrosum.readers import limits
from centrosum.readers.blocks import Block, join_blocks, looks_like_heading
from centrosum.readers.columns import count_words
from centrosum.readers.office import as_libraries_expect
from centrosum.readers.request import Request
from centrosum.text.document import Document

_HEADING = re.compile(r"heading (\d)|(?:sub)?title")
_NOT_PROSE = re.compile(
    r"(?:\w+ )?caption|toc .*|source|(?:source ?|html |inline )?code(?: ?(?:block|listing|sample))?"
    r"|(?:html )?preformatted(?: text)?|macro text|bibliography(?: \d)?|header|footer"
)
_FIXED_WIDTH = re.compile(r"courier|consolas|menlo|monaco|\bmono\b", re.IGNORECASE)
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_UNSEEN = ("vanish", "strike", "dstrike")
_MANY_WORDS = 60
_PARAGRAPHS = ".//w:p[not(ancestor::w:txbxContent)]"
# Tracked insertions, links and content controls hold runs too; text boxes hold other paragraphs.
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"


def read(data: bytes, request: Request) -> Iterator[Document]:
    docx = import_extra("docx", "documents", f"{request.source}: reading DOCX")
    document = docx.Document(io.BytesIO(as_libraries_expect(data)))
    styles = {style.style_id: style for style in document.styles}
    body = document.element.body
    if body.xpath("count(.//w:p) + count(.//w:r) + count(.//w:tc)") > limits.MAX_WORD_PARTS:
        raise request.refusal(
            f"over the limit of {limits.MAX_WORD_PARTS:,} paragraphs, runs and cells; "
            "save it as plain text"
        )
    paragraphs = body.xpath(_PARAGRAPHS)
    blocks = {each: list(_blocks(each, styles)) for each in paragraphs}
    words = {each: sum(count_words(block.text) for block in blocks[each]) for each in paragraphs}
    left_out = _data_cells(body, blocks, words)
    kept = (block for each in paragraphs if each not in left_out for block in blocks[each])
    yield join_blocks(kept, request)


def _data_cells(body: Any, blocks: dict[Any, list[Block]], words: dict[Any, int]) -> set[Any]:
    """The paragraphs of tables, but for the columns of prose in a table that holds the text."""
    left_out: set[Any] = set()
    whole = sum(words.values())
    for table in body.xpath(".//w:tbl[not(ancestor::w:txbxContent)]"):
        rows = table.xpath("w:tr|w:sdt/w:sdtContent/w:tr")
        columns = defaultdict(list)
        for number, row in enumerate(rows):
            for at, cell in enumerate(row.xpath("w:tc|w:sdt/w:sdtContent/w:tc")):
                inside = cell.xpath("w:p|w:sdt/w:sdtContent/w:p")
                left_out.update(inside)
                text = " ".join(block.text for each in inside for block in blocks[each]).strip()
                is_label = text.endswith(("?", ":")) or looks_like_heading(text)
                if text and not (number == 0 and len(rows) > 1 and is_label):
                    columns[at].append(inside)
        prose = [
            each
            for cells in columns.values()
            if sum(words[each] for cell in cells for each in cell) >= 4 * len(cells)
            for cell in cells
            for each in cell
        ]
        if sum(words[each] for each in prose) >= min(_MANY_WORDS, whole / 4):
            left_out.difference_update(prose)
    return left_out


def _blocks(paragraph: Any, styles: dict[str, Any]) -> Iterator[Block]:
    style = styles.get(paragraph.style)
    name = (getattr(style, "name", None) or "").lower()
    runs = [
        run
        for run in paragraph.xpath(_RUNS)
        if not any(_is_on(mark, run, styles.get(run.style), style) for mark in _UNSEEN)
    ]
    text = "".join(run.text for run in runs)
    worded = [run for run in runs if run.text.strip()]
    if heading := _HEADING.match(name):
        yield Block(text, min(6, int(heading.group(1) or 1)))
    elif _NOT_PROSE.fullmatch(name):
        return
    elif looks_like_heading(text) and all(_is_on("b", run) for run in worded):
        yield Block(text, 6)
    elif not (all(map(_is_fixed_width, worded)) and re.search(r"[=(){}<>_;]", text)):
        yield Block(text)


def _is_on(mark: str, run: Any, *styles: Any) -> bool:
    """Whether a run has a mark such as bold, in its own right or from a style or a style's base."""
    holders = [run]
    for style in styles:
        while style is not None and style.element not in holders:
            holders.append(style.element)
            style = getattr(style, "base_style", None)
    for holder in holders:
        if (found := holder.find(f"{_W}rPr/{_W}{mark}")) is not None:
            return found.get(f"{_W}val") not in ("0", "false", "off")
    return False


def _is_fixed_width(run: Any) -> bool:
    return any(map(_FIXED_WIDTH.search, run.xpath("w:rPr/w:rFonts/@w:ascii")))
