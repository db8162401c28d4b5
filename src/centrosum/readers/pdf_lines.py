"""A PDF's pages as lines of text in reading order. pdfminer finds the lines."""

import io
import logging
import math
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from statistics import mean
from typing import Any, NamedTuple

from centrosum.readers import limits
from centrosum.readers.request import Request

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)|\0")


class Line(NamedTuple):
    """A line, in the style of most of its letters."""

    text: str
    size: float
    font: str
    height: float
    left: float
    right: float
    page: int


def read_pages(data: bytes, request: Request) -> Iterator[list[Line]]:
    from pdfminer.converter import PDFPageAggregator
    from pdfminer.pdfdocument import PDFPasswordIncorrect
    from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
    from pdfminer.pdfpage import PDFPage
    from pdfminer.pdftypes import stream_value

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    resources = PDFResourceManager()
    device = PDFPageAggregator(resources)
    room = limits.MAX_MARKUP_BYTES
    try:
        for number, page in enumerate(PDFPage.get_pages(io.BytesIO(data)), 1):
            for stream in map(stream_value, page.contents):
                if (room := room - _unpacked_size(stream, room + 1)) < 0:
                    limit = limits.size(limits.MAX_MARKUP_BYTES)
                    raise request.refusal(f"decompresses to more than the limit of {limit}")
            PDFPageInterpreter(resources, device).process_page(page)
            turns = Counter(map(_rotation, _chars(device.get_result())))
            if turns and (turn := turns.most_common(1)[0][0]):
                page.rotate = (page.rotate + turn) % 360
                PDFPageInterpreter(resources, device).process_page(page)
            yield _merged(_by_columns(list(_pieces(device.get_result(), number))))
    except PDFPasswordIncorrect:
        raise request.refusal("protected by a password; save a copy without one") from None


def _unpacked_size(stream: Any, most: int) -> int:
    """pdfminer would unpack a stream of any size."""
    packed = stream.get_rawdata() or b""
    if packed and stream.decipher:
        packed = stream.decipher(stream.objid, stream.genno, packed, stream.attrs)
    with suppress(zlib.error):
        return len(zlib.decompressobj().decompress(packed, most))
    return len(packed)


def _pieces(page: Any, number: int) -> Iterator[Line]:
    """Runs of letters with no wide gap, in the order in which they are drawn."""
    from pdfminer.layout import LAParams

    # Sideways text is a stamp, or a figure's label.
    upright = [char for char in _chars(page) if _rotation(char) == 0]
    for piece in page.group_objects(LAParams(), upright) if upright else ():
        if text := _cleaned(piece.get_text()):
            letters = (char for char in piece if hasattr(char, "fontname"))
            styles = Counter((round(c.size, 1), str(c.fontname), c.matrix[5]) for c in letters)
            yield Line(text, *styles.most_common(1)[0][0], piece.x0, piece.x1, number)


def _rotation(char: Any) -> int:
    """By how many degrees a page must turn clockwise for this letter to stand upright."""
    return round(math.atan2(char.matrix[1], char.matrix[0]) / math.pi * 6) * 30 % 360


def _chars(item: Any) -> Iterator[Any]:
    for child in item:
        if hasattr(child, "fontname"):
            yield child
        elif hasattr(child, "matrix"):  # a form, in which a whole page may be wrapped
            yield from _chars(child)


def _cleaned(text: str) -> str:
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match.group()), text)
    text = _UNKNOWN_GLYPH.sub("", text).encode("utf-8", "replace").decode()
    return re.sub(r"\xad(?!$)", "", " ".join(text.split()))


def _is_beside(first: Line, second: Line) -> bool:
    return abs(first.height - second.height) < first.size / 2 and second.left > first.left


def _by_columns(pieces: list[Line]) -> list[Line]:
    """Most programs draw a page in reading order, but some draw its columns row by row."""
    # For each place where a piece starts beside a run of words, how many words such pieces hold.
    beside = defaultdict(list)
    for first, second in pairwise(pieces):
        is_level = abs(first.height - second.height) < first.size
        if is_level and second.left > first.right and len(first.text.split()) >= 3:
            beside[round(second.left)].append(len(second.text.split()))
    often = max(2, len(pieces) / 12)
    gutters = [at - 2 for at, words in beside.items() if len(words) >= often and mean(words) >= 3]
    if not gutters:
        return pieces
    # A line across the gutter, or a wide gap, starts the columns afresh.
    band, places = 0, {}
    for above, piece in pairwise([pieces[0], *pieces]):
        spans = any(line.left < at < line.right for line in (above, piece) for at in gutters)
        band += spans or abs(above.height - piece.height) > 3.2 * piece.size
        places[piece] = band, sum(piece.left > at for at in gutters)
    return sorted(pieces, key=places.__getitem__)


def _merged(pieces: list[Line]) -> list[Line]:
    """Justified text, numbered headings and rows of tables have wide gaps within a line."""
    lines: list[Line] = []
    for piece in pieces:
        if lines and _is_beside(lines[-1], piece):
            longer = max(left := lines.pop(), piece, key=lambda line: len(line.text))
            piece = longer._replace(text=f"{left.text} {piece.text}", left=left.left)
        lines.append(piece)
    return lines
