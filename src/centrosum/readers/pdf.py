"""PDF files with a text layer: paragraphs rebuilt from lines, without the pages' furniture."""

import io
import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from centrosum.errors import import_extra
from centrosum.readers import limits
from centrosum.readers.blocks import Block, join_blocks, looks_like_heading
from centrosum.readers.request import Request
from centrosum.text.document import Document
from centrosum.text.layout import is_back_matter, prose_paragraphs
from centrosum.text.pages import without_furniture
from centrosum.text.wrapping import is_finished, unwrapped

_BOLD = re.compile(r"bold|black|medi|cmbx|demi", re.IGNORECASE)
_FIXED_WIDTH = re.compile(r"courier|mono|consolas|menlo|cmtt|sftt", re.IGNORECASE)
_LIGATURE = re.compile("[\ufb00-\ufb06]")

logger = logging.getLogger("centrosum")


class _Line(NamedTuple):
    text: str
    size: float
    font: str
    height: float


def read(data: bytes, request: Request) -> Iterator[Document]:
    pypdf = import_extra("pypdf", "documents", f"{request.source}: reading PDF")
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    reader = pypdf.PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise request.refusal("protected by a password; save a copy without one")
    pages, unpacked = [], 0
    for page in reader.pages:
        contents = page.get_contents()
        unpacked += 0 if contents is None else len(contents.get_data())
        if unpacked > limits.MAX_MARKUP_BYTES:
            limit = limits.size(limits.MAX_MARKUP_BYTES)
            raise request.refusal(f"decompresses to more than the limit of {limit}")
        pages.append(_lines(page))
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise request.refusal("has no text layer; run OCR on it first")
    if blank > len(pages) / 4:
        logger.warning("%s: %d of %d pages have no text layer", request.source, blank, len(pages))
    kept = without_furniture([[line.text for line in page] for page in pages])
    lines = [page[index] for page, indices in zip(pages, kept, strict=True) for index in indices]
    yield join_blocks(_blocks(lines), request)


def _lines(page: Any) -> list[_Line]:
    """A page's lines in reading order, each in the style of its longest piece."""
    rows: list[list[_Line]] = [[]]

    def visit(
        text: str, user: Sequence[float], matrix: Sequence[float], font: Any, size: float
    ) -> None:
        size = round(abs(size) * math.hypot(*matrix[2:4]) * math.hypot(*user[2:4]), 1)
        height = matrix[4] * user[1] + matrix[5] * user[3] + user[5]
        for index, piece in enumerate(text.split("\n")):
            if index:
                rows.append([])
            rows[-1].append(_Line(piece, size, str((font or {}).get("/BaseFont", "")), height))

    page.extract_text(visitor_text=visit)
    lines = []
    for row in rows:
        if text := _cleaned("".join(piece.text for piece in row)):
            lines.append(max(row, key=lambda piece: len(piece.text.strip()))._replace(text=text))
    return lines


def _cleaned(text: str) -> str:
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match.group()), text)
    return text.replace("\0", "").encode("utf-8", "replace").decode().strip()


def _blocks(lines: Sequence[_Line]) -> Iterator[Block]:
    styles: Counter[tuple[float, str]] = Counter()
    for line in lines:
        styles[line.size, line.font] += len(line.text)
        if is_back_matter(line.text) and styles.total() > 200:
            break
    if not styles:
        return
    body = styles.most_common(1)[0][0]
    words = set(re.findall(r"\w+(?:-\w+)*", " ".join(line.text for line in lines).lower()))
    # Footnotes and the labels of figures would cut into a sentence that runs on to the next page.
    lines = [line for line in lines if line.size > 0.82 * body[0]]
    for role, run in groupby(lines, lambda line: _role(line, *body)):
        if role == "heading":
            yield from (Block(line.text, 1) for line in run)
        elif role == "body":
            yield from _paragraphs(list(run), words)


def _role(line: _Line, size: float, font: str) -> str:
    if _FIXED_WIDTH.search(line.font) and not _FIXED_WIDTH.search(font):
        return "code"
    bold = _BOLD.search(line.font) and not _BOLD.search(font) and not line.text[0].islower()
    if line.size > 1.12 * size or is_back_matter(line.text):
        return "heading"
    return "heading" if bold and looks_like_heading(line.text) else "body"


def _paragraphs(lines: Sequence[_Line], words: set[str]) -> Iterator[Block]:
    parts = [lines[0].text]
    drops = [above.height - below.height for above, below in pairwise(lines)]
    usual = Counter(round(drop) for drop in drops if drop > 1).most_common(1)
    leading = max(usual[0][0] if len(drops) > 3 and usual else 0, 1.25 * lines[0].size)
    for above, line, drop in zip(lines, lines[1:], drops, strict=False):
        runs_on = line.text[0].islower() and not is_finished(above.text)
        parts += ["\n\n" if drop > 1.3 * leading and not runs_on else "\n", line.text]
    text = "".join(parts)
    held = ""
    for start, end in unwrapped(text, prose_paragraphs(text)):
        # Unlike a text file's, a page's long lines are always wrapped.
        if len(held) > 40 and text[start].islower() and (held[-1].isalpha() or held[-1] in ",-"):
            held += f"\n{text[start:end]}"
        else:
            yield Block(_joined(held, words))
            held = text[start:end]
    yield Block(_joined(held, words))


def _joined(paragraph: str, words: set[str]) -> str:
    """Undo the line breaks. A hyphen stays if the document spells the word with it elsewhere."""

    def mend(match: re.Match[str]) -> str:
        left, right = match.groups()
        compound = f"{left}-{right}"
        keeps = compound.lower() in words or not right[0].islower()
        return compound if keeps else left + right

    return re.sub(r"\b(\w+) ?[-\xad‐]\n(\w+)", mend, paragraph).replace("\n", " ")
