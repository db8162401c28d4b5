"""What the readers of pages and documents share: blocks of text, of which some are prose."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from centrosum.readers.request import Request
from centrosum.text.document import Document
from centrosum.text.layout.layout import ends_back_matter, is_back_matter, is_caption, is_citation
from centrosum.text.layout.wrapping import is_finished


class Block(NamedTuple):
    """A paragraph, or a heading of `level` 1 to 6. `pages` pairs offsets in it with their pages."""

    text: str
    level: int = 0
    pages: tuple[tuple[int, int], ...] = ()


def join_blocks(blocks: Iterable[Block], request: Request) -> Document:
    """One text with a blank line between blocks. Headings and reference lists are not prose."""
    parts: list[str] = []
    prose: list[tuple[int, int]] = []
    page_starts: list[int] = []
    position = 0
    # The level of the heading, such as "References", whose section is being passed over.
    skipping = 0
    for raw, level, pages in blocks:
        text = re.sub(r"[^\S\n]+", " ", raw.replace("\xad", "")).strip()
        if not text:
            continue
        if is_back_matter(text):
            level = skipping = min(skipping or 7, level or 6)
        elif 0 < level <= skipping or ends_back_matter(text):
            skipping = 0
        if not (level or skipping or is_citation(text) or is_caption(text)):
            prose.append((position, position + len(text)))
        for offset, page in pages:
            page_starts += [position + offset] * (page - len(page_starts))
        parts.append(text)
        position += len(text) + 2
    return Document(
        "\n\n".join(parts), request.source, prose=tuple(prose), pages=tuple(page_starts)
    )


def looks_like_heading(text: str) -> bool:
    """For a paragraph that is all in bold, which is how many people make a heading."""
    return len(text.split()) <= 12 and not is_finished(text.strip())
