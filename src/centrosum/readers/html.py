"""Web pages: the main content, as trafilatura finds it."""

import logging
import re
import unicodedata
import warnings
from collections.abc import Iterator
from typing import Any

from centrosum.errors import import_extra
from centrosum.readers.blocks import Block, join_blocks, looks_like_heading
from centrosum.readers.request import Request
from centrosum.text.document import Document

MAX_NESTING = 250

# trafilatura takes quadratic time, and a page this large is nearly all content anyway.
_MOST_ELEMENTS = 10_000
_SHORTEST_ARTICLE = 150
_PROBE = 24
_REACH = 50_000
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *"p div li ul ol dl dt dd blockquote section article main td tr body".split(),
}
_NEVER_PROSE = (
    "//head|//script|//style|//noscript|//template|//nav|//aside|//footer|//pre|//figure|//svg"
    "|//button|//select|//textarea|//dialog|//iframe|//label|//*[@hidden or @aria-hidden='true']"
    "|//header[not(ancestor::article or ancestor::main)]|//sup[a]"
    "|//*[@role='navigation' or @role='banner' or @role='contentinfo' or @role='doc-bibliography']"
    "|//*[contains(translate(@style, ' ', ''), 'display:none')]"
    # A table that lays out the page holds its paragraphs, and a table of data does not.
    "|//table[.//th or not(.//p or .//td[string-length() > 300])]"
)
_FURNITURE = re.compile(
    r"(?:^|\s)(?:references|reflist|bibliography|footnotes|breadcrumbs?|cookie[\w-]*|byline"
    r"|sidebar|footer|nav|navbar|menu|advert\w*|ads?|newsletter|related|share|mw-editsection)(?:\s|$)"
)


def read(text: str, request: Request) -> Iterator[Document]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about proxies for its downloader, which is never used
        trafilatura = import_extra("trafilatura", "documents", f"{request.source}: reading HTML")
    tree = _parse(text, request)
    if tree is None:
        return
    _prune(tree)
    blocks = list(_blocks(tree))
    if tree.xpath("count(//*)") > _MOST_ELEMENTS:
        yield join_blocks(blocks, request)
        return
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    # Its text has lost the page's structure, so it only decides which blocks stay.
    main = _key(_peer_articles(tree)) + _key(
        trafilatura.extract(tree, include_comments=False, favor_recall=True) or ""
    )
    kept = list(_within(blocks, main))
    # It finds next to nothing on a page of short reviews, which it takes for comments.
    enough = sum(len(block.text) for block in kept if not block.level) >= _SHORTEST_ARTICLE
    yield join_blocks(kept if enough else blocks, request)


def _parse(text: str, request: Request) -> Any:
    import lxml.html
    from lxml.etree import ParserError

    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        # lxml refuses to handle control characters once they are in the tree.
        text = re.sub(r"[\x00-\x08\x0b\x0e-\x1f\ufffe\uffff]|&#(?:0*27|x0*1[bB]);", "\ufffd", text)
        tree = lxml.html.document_fromstring(re.sub(r"\s{2,}", " ", text).encode(), parser)
    except ParserError:
        return None
    if tree.xpath("/*" * (MAX_NESTING + 1)):
        raise request.refusal(f"nested deeper than the limit of {MAX_NESTING} levels")
    return tree


def _prune(tree: Any) -> None:
    whole = len(tree.text_content())
    named = [
        element
        for element in tree.xpath("//body//*[@class or @id]")
        if _FURNITURE.search(f"{element.get('class', '')} {element.get('id', '')}".lower())
        and not element.xpath(".//main|.//article|.//h1")
        and len(element.text_content()) < whole / 2
    ]
    for element in tree.xpath(_NEVER_PROSE) + named:
        if element.getparent() is not None:
            element.drop_tree()


def _peer_articles(tree: Any) -> str:
    """The text of a page's articles, if none of them is the page's own: trafilatura keeps one."""
    outermost = (
        "//article[not(ancestor::article or ancestor-or-self::*[contains(@class, 'comment')])]"
    )
    articles = tree.xpath(outermost)
    texts = [article.text_content() for article in articles]
    titled = sum(bool(article.xpath(".//h1")) for article in articles)
    return "".join(texts) if titled != 1 and len(texts) > 1 else ""


def _blocks(tree: Any) -> Iterator[Block]:
    from lxml.etree import iterwalk

    # Each piece of the current block, with whether it is inside a link or in bold.
    pieces: list[tuple[str, bool, bool]] = []
    links = bold = 0
    for event, element in iterwalk(tree, events=("start", "end")):
        step = 1 if event == "start" else -1
        if element.tag in _BLOCKS:
            yield from _block(pieces, _HEADINGS.get(element.tag, 0) if event == "end" else 0)
            pieces = []
        elif element.tag == "br" and event == "start":
            pieces.append(("\n", True, True))
        links += step * (element.tag == "a" and element.get("href") is not None)
        bold += step * (element.tag in ("b", "strong"))
        if piece := element.text if event == "start" else element.tail:
            pieces.append((re.sub(r"\s+", " ", piece), links > 0, bold > 0))


def _block(pieces: list[tuple[str, bool, bool]], level: int) -> Iterator[Block]:
    text = "".join(piece for piece, _, _ in pieces)
    worded = [(linked, bold) for piece, linked, bold in pieces if re.search(r"\w", piece)]
    if level:
        yield Block(text, level)
    elif not all(linked for linked, _ in worded):
        is_heading = all(bold for _, bold in worded) and looks_like_heading(text)
        for paragraph in re.split(r"\n ?\n", text):
            yield Block(paragraph, 6 * is_heading)


def _within(blocks: list[Block], main: str) -> Iterator[Block]:
    """The blocks whose start or end is in the main text, looked for in the order of the page."""
    position = 0
    for block in blocks:
        key = _key(block.text)
        for probe in (key[:_PROBE], key[-_PROBE:]):
            found = main.find(probe, max(0, position - _REACH), position + _REACH)
            if found >= 0 or block.level:
                position = max(position, found) + len(key) * (len(key) > _REACH // 2)
                yield block
                break


def _key(text: str) -> str:
    return re.sub(r"\W+", "", unicodedata.normalize("NFKD", text))
