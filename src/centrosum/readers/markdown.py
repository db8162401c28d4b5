"""Markdown: paragraphs, lists and quotations, without their marks."""

import html
import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from centrosum.readers import limits
from centrosum.readers.blocks import Block, join_blocks, looks_like_heading
from centrosum.readers.request import Request
from centrosum.text.document import Document
from centrosum.text.layout.wrapping import is_finished

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)\n(?=[\w-]+ ?[:=]).*?\n(?:\1|\.\.\.) *(?:\n|\Z)", re.S
)
_NOT_PROSE = re.compile(r"\$\$|\[\^[^\]]+\]:|\|.*\|$|:::|\{[{%]", re.DOTALL)
_MARKS = re.compile(r"\[\^[^\]\s]{1,40}\]|^\[[ xX]\] |^\[![A-Z]+\]")
_LOOSE_HEADING = re.compile(r"^(#{2,6}(?=[^\W\d])|#(?=[A-Z][a-z]+[\w ]*$))", re.MULTILINE)
_HTML_PARAGRAPH = re.compile(r"<p(?:\s[^<>]*)?>((?:(?!<p[\s>]).)*?)</p>", re.IGNORECASE | re.DOTALL)


def read(text: str, request: Request) -> Iterator[Document]:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.MAX_NESTING + 2})
    text = _LOOSE_HEADING.sub(r"\1 ", _FRONT_MATTER.sub("", text.replace("\xa0", " ")))
    tokens = parser.enable(["table", "strikethrough"]).parse(text)
    # The parser drops whatever lies deeper, without a word.
    if any(token.level >= limits.MAX_NESTING for token in tokens):
        raise request.refusal(f"nested deeper than the limit of {limits.MAX_NESTING} levels")
    yield join_blocks(_blocks(tokens), request)


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    for index, token in enumerate(tokens):
        if token.type == "html_block" and not re.match(r"\s*<(?:!--|table|script)", token.content):
            for paragraph in _HTML_PARAGRAPH.findall(token.content):
                yield Block(html.unescape(re.sub(r"<[^<>]*>", "", paragraph)))
        if token.type != "inline":
            continue
        parent, inside = tokens[index - 1], token.children or []
        if parent.type == "heading_open":
            yield Block(_text(inside), int(parent.tag[1]))
        elif parent.type == "paragraph_open" and not _NOT_PROSE.match(token.content):
            yield from _paragraph(inside, _is_wrapped(token.content))


def _is_wrapped(source: str) -> bool:
    """Judged on the source, since taking the links out leaves the lines ragged."""
    first, *rest = source.split("\n")
    ends = is_finished(source) or source.endswith(":")
    return ends and (any(line[:1].islower() for line in rest) or len(rest) == 1) and len(first) > 50


def _paragraph(tokens: Sequence[Token], wrapped: bool) -> Iterator[Block]:
    tokens = [token for token in tokens if token.type != "text" or token.content]
    kinds = [token.type for token in tokens]
    if (
        kinds[:3] == ["strong_open", "text", "strong_close"]
        and looks_like_heading(tokens[1].content)
        and (len(kinds) == 3 or kinds[3] in ("softbreak", "hardbreak"))
    ):
        yield Block(tokens[1].content, 6)
        tokens = tokens[4:]
    # A paragraph of nothing but links or code is a table of contents, a badge or a command.
    depth = 0
    for token in tokens:
        depth += token.nesting if token.tag == "a" else 0
        if token.type == "text" and not depth and re.search(r"\w", token.content):
            yield Block(_MARKS.sub("", _text(tokens, " " if wrapped else "\n")))
            return


def _text(tokens: Sequence[Token], soft_break: str = " ") -> str:
    parts = []
    struck = 0
    for token in tokens:
        struck += token.nesting if token.tag == "s" else 0
        if token.type in ("text", "code_inline") and not struck:
            parts.append(token.content)
        elif token.type == "softbreak":
            parts.append(soft_break)
        elif token.type == "hardbreak" or token.content.startswith("<br"):
            parts.append("\n")
    return "".join(parts)
