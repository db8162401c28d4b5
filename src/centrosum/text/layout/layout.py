"""The parts of plain text that are not prose: headings, code, tables and reference lists."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice, pairwise, takewhile
from operator import itemgetter

from centrosum.text.layout.pages import body_lines
from centrosum.text.layout.wrapping import BULLET, Span, is_finished, line_spans, paragraphs, unwrap

_SECTION_NUMBER = r"(?:(?:\d{1,2}(?:\.\d{1,2})*|[IVX]{1,4})[.)]?\s+)?"
_BACK_MATTER = re.compile(
    rf"(?:#+ )?{_SECTION_NUMBER}(?:references?(?: list| and notes| cited)?|bibliography|sources"
    r"|works cited|literature cited|(?:foot|end)notes|further reading|external links|see also"
    r"|acknowledge?ments?|(?:table of )?contents|literatur(?:verzeichnis)?|quellen"
    r"|références|bibliographie|referencias|bibliograf[ií]a|参考文献)\s*:?",
    re.IGNORECASE,
)
_APPENDIX = re.compile(r"(?:appendix|chapter)\b[^\n]{0,60}", re.IGNORECASE)
_AUTHOR = r"[A-Z][\w'’-]+, (?:[A-Z]\.[ -]?){1,3}"
_CITATION = re.compile(
    rf"\[\d{{1,3}}\] [A-Z][^\n]{{0,300}}\b(?:19|20)\d\d\b"
    rf"|(?:\d{{1,3}}\. )?{_AUTHOR}(?:,? ?(?:(?:and|&) )?{_AUTHOR}){{0,9}}(?: ?et al\.)?,? ?"
    r"\(?(?:19|20)\d\d[a-z]?\)?[.:,]"
)
_CAPTION = re.compile(r"\**(?:Figure|Fig\.|Table) \d+[.:]\**\s+[A-Z]")
_SUBTITLE_TIMES = re.compile(r"[\d:.,]{7,12} --> [\d:.,]{7,12}")
_RULE = re.compile(r"[-=_*~+| :]{3,}")
_MARKED_HEADING = re.compile(r"#{1,6} \S|={2,} .* ={2,}$")
_TABLE_ROW = re.compile(
    r"\|.*\||\S(?<![.!?:])(?: {2,}|\t+)\S.*?(?<![.!?: ])(?: {2,}|\t+)\S|\.{5,} ?\d+$"
)
_NUMBER = re.compile(r"[-+(]?[$£€]?\d[\d.,]*[%)]?")
_CODE = re.compile(
    r"(?:def|class) \w+.*:$|import [\w.]+(?: as \w+)?;?$|from [\w.]+ import |>>> |\$ [a-z]|#include"
    r"|[\w.\[\]]+ ?[-+:]?= ?[^\s=]+(?:$|.*[()\[\]+*])"
    r"|[\w.]+\(.*\)[;:]?$|return \S+(?: [-+*/] \S+)*$|.*(?:[{}]|\);)$"
)
# What a bare line of a review says, and a heading hardly ever does.
_REMARK = re.compile(
    r"\b(?:i|it|my|me|not|very|too|so|is|was|would|works?|love|great|good|bad|nice|poor|excellent"
    r"|terrible|awful|perfect|broke|arrived)\b",
    re.IGNORECASE,
)
_SAMPLE = 300
_HEADING_WORDS = 12
_FENCES = ("```", "~~~")
_DIGITS = "0123456789%"


def is_back_matter(text: str) -> bool:
    """Whether this is the heading of a reference list, or of something like one."""
    return len(text) < 40 and bool(_BACK_MATTER.fullmatch(text))


def ends_back_matter(text: str) -> bool:
    return bool(_APPENDIX.fullmatch(text))


def is_citation(text: str) -> bool:
    return bool(_CITATION.match(text))


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def prose_paragraphs(text: str) -> Iterator[list[Span]]:
    """The lines of each paragraph of a plain text that may be summarized."""
    has_headings = _is_article(text)
    found = (lines for page in _page_bodies(text) for lines in paragraphs(text, *page))
    fenced = in_references = False
    for lines, following in pairwise(chain(found, [[]])):
        texts = [text[left:right] for left, right in lines]
        heading = has_headings and _opens_with_heading(text, lines, following)
        if not (heading or fenced or in_references) and _is_ordinary(texts):
            yield lines
            continue
        prose = _prose_lines(texts)
        prose[0] &= not heading
        for index in _inner_headings(texts) if has_headings else ():
            prose[index] = False
        for index, line in enumerate(texts):
            end = lines[index][1]
            if line.startswith(_FENCES) and (fenced or text.find(line[:3], end) > 0):
                fenced, prose[index] = not fenced, False
            if is_back_matter(line) and _lists_sources(text, end):
                in_references = True
            elif in_references and index == 0 and _resumes_prose(texts):
                in_references = False
            prose[index] &= not fenced and not in_references
        for keep, run in groupby(zip(prose, lines, strict=True), itemgetter(0)):
            if keep:
                yield [line for _, line in run]


def _is_ordinary(lines: list[str]) -> bool:
    """A quick test that most paragraphs pass, and that no table, code or list of sources does."""
    for line in lines:
        ends = line[-1] in ".!?"
        if not line[0].isalpha() or not (ends or (len(line) >= 40 and line[-1] not in _DIGITS)):
            return False
        if not ends and ("  " in line or "\t" in line or "|" in line):
            return False
    return ends and not is_citation(lines[0]) and not is_caption(lines[0])


def _page_bodies(text: str) -> Iterator[Span]:
    """Text saved from a PDF has a form feed between its pages."""
    if "\f" not in text:
        yield 0, len(text)
        return
    pages = [list(line_spans(text, *page.span())) for page in re.finditer(r"[^\f]+", text)]
    kept = body_lines([[text[start:end] for start, end in page] for page in pages])
    for page, indices in zip(pages, kept, strict=True):
        if indices:
            yield page[indices[0]][0], page[indices[-1]][1]


def _prose_lines(lines: list[str]) -> list[bool]:
    is_note = is_citation(lines[0]) or is_caption(lines[0])
    if is_note and (len(lines) < 5 or sum(map(is_citation, lines)) > 1):
        return [False] * len(lines)
    prose = [True] * len(lines)
    for index, line in enumerate(lines[:2]):
        if _SUBTITLE_TIMES.match(line):
            prose[0] = prose[index] = False
    rows = [len(line) < 300 and _is_table_row(line) for line in lines]
    code = [len(line) < 200 and bool(_CODE.match(line)) for line in lines]
    if sum(code) * 2 >= len(lines) and not any(map(is_finished, lines)):
        return [False] * len(lines)
    for index, line in enumerate(lines):
        if _RULE.fullmatch(line):
            prose[index] = False
            # An underline is about as long as its heading; a rule between reviews need not be.
            above = lines[index - 1] if index else "."
            if not is_finished(above) and (abs(len(above) - len(line)) < 3 or line[0] == "="):
                prose[index - 1] = False
        elif _MARKED_HEADING.match(line):
            prose[index] = False
        elif rows[index] and sum(rows[max(0, index - 1) : index + 2]) > 1:
            prose[index] = False
            if (
                index
                and not is_finished(lines[index - 1])
                and len(lines[index - 1].split()) <= len(line.split()) + 2
            ):
                prose[index - 1] = False
    return prose


def _is_table_row(line: str) -> bool:
    if is_finished(line):
        return False
    if ("|" in line or "  " in line or "\t" in line or "....." in line) and _TABLE_ROW.search(line):
        # Justified prose has wide gaps too, but long runs of words between them.
        return "|" in line or all(
            len(cell.split()) <= 5 for cell in re.split(r" {2,}|\t|\.{5,}", line)
        )
    if not line[-1].isdigit() and line[-1] != "%":
        return False
    cells = line.split()
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
    return numbers >= 2 and numbers * 2 >= len(cells)


def _is_article(text: str) -> bool:
    """Whether the text is punctuated prose, in which a short bare line is a heading."""
    finished = bare = 0
    for lines in islice(paragraphs(text, 0, 200_000), _SAMPLE):
        for left, right in islice(unwrap(text, lines), _SAMPLE):
            block = text[left:right]
            if is_finished(block):
                finished += len(block)
            elif not (BULLET.match(block) or _is_table_row(block) or is_back_matter(block)):
                # Headings start with a capital or a number, and careless reviews often do not.
                bare += len(block) * (3 if block[0].islower() and not _CODE.match(block) else 1)
    return finished > 3 * bare


def _opens_with_heading(text: str, lines: list[Span], following: list[Span]) -> bool:
    line = text[slice(*lines[0])]
    if len(line) > 100 or is_finished(line) or line[0].islower() or line.endswith(","):
        return False
    words = line.split()
    if len(words) > _HEADING_WORDS or re.search(r"[a-z]{2}[.!?] ", line):
        return False
    capitals = [word[0].isupper() for word in words if len(word) > 3 and word[0].isalpha()]
    styled = all(capitals) and len(capitals) > 1
    if _REMARK.search(line) and not styled:
        return False
    if len(lines) == 1:
        if not following or (BULLET.match(line) and not line[0].isdigit()):
            return False
        below = text[following[0][0] : following[-1][1]]
        plainly = styled or len(words) < 3 or line[0].isdigit()
        return plainly or len(below) > 2 * len(line) or not is_finished(below)
    if text[lines[1][0]].islower():
        return False
    # Directly above its text, a heading is hard to tell from the first of a list of reviews.
    first, *rest = (text[left:right] for left, right in islice(unwrap(text, lines[:50]), 8))
    if first != line or not all(map(is_finished, rest)):
        return False
    return all(capitals) or len(rest[0]) > 4 * len(line)


def _inner_headings(lines: list[str]) -> list[int]:
    """Text pasted from a word processor has a paragraph a line, and no blank line at a heading."""
    body = list(takewhile(lambda line: not is_back_matter(line), lines))
    bare = [index for index, line in enumerate(body) if not is_finished(line)]
    for index in bare:
        line, below = body[index], "".join(body[index + 1 : index + 2])
        is_short = len(line.split()) <= 6 and (line[0].isupper() or line[0].isdigit())
        is_paragraph = is_finished(below) and (". " in below or len(below) > 100)
        if _REMARK.search(line) or not (is_short and is_paragraph and len(below) > 2 * len(line)):
            return []
    # A single bare line is as likely to be a short review.
    return bare if len(bare) > 1 and len(bare) * 8 >= len(body) else []


def _lists_sources(text: str, position: int) -> bool:
    """Whether what follows a line such as "Sources" has the dates or addresses of a list."""
    return bool(re.search(r"\b(?:19|20)\d\d\b|https?:|\[1\]", text[position : position + 400]))


def _resumes_prose(lines: list[str]) -> bool:
    paragraph = " ".join(lines)
    if ends_back_matter(lines[0]) or _MARKED_HEADING.match(paragraph):
        return True
    words = paragraph.split()
    return (
        len(words) > 25
        and sum(word.islower() for word in words) > 0.75 * len(words)
        and not re.search(r"\b(?:19|20)\d\d\b|https?:", paragraph)
    )
