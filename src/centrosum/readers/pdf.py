"""PDF files with a text layer: paragraphs rebuilt from lines, without headers and footers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from centrosum.errors import import_extra
from centrosum.readers.blocks import Block, join_blocks, looks_like_heading
from centrosum.readers.pdf_lines import Line, read_pages
from centrosum.readers.request import Request
from centrosum.text.document import Document
from centrosum.text.layout.layout import is_back_matter, prose_paragraphs
from centrosum.text.layout.pages import body_lines
from centrosum.text.layout.wrapping import Span, is_finished, unwrapped

_BOLD = re.compile(r"bold|black|medi|cmbx|demi", re.IGNORECASE)
_FIXED_WIDTH = re.compile(r"courier|mono|consolas|menlo|cmtt|sftt", re.IGNORECASE)


def read(data: bytes, request: Request) -> Iterator[Document]:
    import_extra("pdfminer", "documents", f"{request.source}: reading PDF")
    pages = list(read_pages(data, request))
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise request.refusal("has no text layer; run OCR on it first")
    if blank > len(pages) / 4:
        request.warn(f"{blank} of {len(pages)} pages have no text layer")
    kept = body_lines([[line.text for line in page] for page in pages])
    lines = [page[index] for page, indices in zip(pages, kept, strict=True) for index in indices]
    yield join_blocks(_blocks(lines), request)


def _blocks(lines: Sequence[Line]) -> Iterator[Block]:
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
            yield from (Block(line.text, 1, ((0, line.page),)) for line in run)
        elif role == "body":
            yield from _paragraphs(list(run), words)


def _role(line: Line, size: float, font: str) -> str:
    if _FIXED_WIDTH.search(line.font) and not _FIXED_WIDTH.search(font):
        return "code"
    bold = _BOLD.search(line.font) and not _BOLD.search(font) and not line.text[0].islower()
    if line.size > 1.12 * size or is_back_matter(line.text):
        return "heading"
    return "heading" if bold and looks_like_heading(line.text) else "body"


def _paragraphs(lines: Sequence[Line], words: set[str]) -> Iterator[Block]:
    text, page_starts = lines[0].text, {lines[0].page: 0}
    drops = [above.height - below.height for above, below in pairwise(lines)]
    usual = Counter(round(drop) for drop in drops if drop > 1).most_common(1)
    leading = max(usual[0][0] if len(drops) > 3 and usual else 0, 1.25 * lines[0].size)
    for above, line, drop in zip(lines, lines[1:], drops, strict=False):
        runs_on = line.text[0].islower() and not is_finished(above.text)
        text += "\n\n" if drop > 1.3 * leading and not runs_on else "\n"
        page_starts.setdefault(line.page, len(text))
        text += line.text
    spans: list[Span] = []
    for start, end in unwrapped(text, prose_paragraphs(text)):
        held = text[slice(*spans[-1])] if spans else ""
        # Unlike a text file's, a page's long lines are always wrapped.
        if len(held) > 40 and text[start].islower() and (held[-1].isalpha() or held[-1] in ",-"):
            start = spans.pop()[0]
        spans.append((start, end))
    for start, end in spans:
        pages = tuple(
            (len(_joined(text[start:first], words)), page)
            for page, first in page_starts.items()
            if first < end
        )
        yield Block(_joined(text[start:end], words), 0, pages)


def _joined(paragraph: str, words: set[str]) -> str:
    """Undo the line breaks. A hyphen stays if the document spells the word with it elsewhere."""

    def mend(match: re.Match[str]) -> str:
        left, right = match.groups()
        compound = f"{left}-{right}"
        keeps = compound.lower() in words or not right[0].islower()
        return compound if keeps else left + right

    return re.sub(r"\b(\w+) ?[-\xad‐]\n(\w+)", mend, re.sub(r"\n+", "\n", paragraph)).replace(
        "\n", " "
    )
