"""Running headers, footers and page numbers, in text that comes in pages."""

import re
from collections import Counter
from collections.abc import Sequence

from centrosum.text.layout.wrapping import is_finished

_EDGE = 3
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page )?#(?: ?(?:of|/) ?#)?[-–— .]*")


def body_lines(pages: Sequence[Sequence[str]]) -> list[list[int]]:
    """For each page, the indices of the lines that belong to its body."""
    seen = Counter(
        key for page in pages for key in {_key(line) for line in (*page[:_EDGE], *page[-_EDGE:])}
    )
    # Books alternate two headers, and leave them off the first page of a chapter.
    often = max(2, len(pages) // 4)

    def is_header_or_footer(line: str) -> bool:
        return seen[_key(line)] >= often or bool(_PAGE_NUMBER.fullmatch(_key(line)))

    kept = []
    for page in pages:
        first, last = 0, len(page)
        while first < min(_EDGE, last) and is_header_or_footer(page[first]):
            first += 1
        while last > max(first, len(page) - _EDGE) and is_header_or_footer(page[last - 1]):
            last -= 1
        # Pages that hold nothing but the same sentences are duplicates, not headers.
        repeats = [index for index, line in enumerate(page) if is_finished(line)]
        kept.append(list(range(first, last)) or (repeats if len(page) > 1 else []))
    return kept


def _key(line: str) -> str:
    line = " ".join(line.lower().split())
    # Lines of prose that differ only in a number are not one header.
    return line if is_finished(line) and "page" not in line else re.sub(r"\d+", "#", line)
