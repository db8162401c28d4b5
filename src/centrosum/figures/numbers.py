"""Numbers as people export them: "4 stars", "4/5", "4,5", "$1,200.50"."""

import re
import unicodedata
from collections.abc import Iterable

_CELL = re.compile(
    r"""(?:(?:[^\W\d_]+[ :,'’]+){1,8}(?:[-–—]\ )?  # Not at all likely - 0
    |[\u3040-\ud7a3]{1,6}  # 星4
    |(?:[^\W\d_]+\ ){0,7}[^\W\d_]{4,}[-–]?(?=(?:10|\d)$))?  # Extremely likely10
    [^\w<>≤≥.,+-]*(?P<sign>[+-]?)[^\w\s<>≤≥.,-]?
    (?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d+(?:[.,]\d+)*)(?P<power>e[+-]?\d{1,2})?
    (?:\D{1,12}(?<![-\s]to\s)(?<=[/\s])(?<!-\s)(?:5|7|10|100)(?:[.,]0)?)?  # out of 5
    (?![a-z]{1,2}\b)\D*  # 4 stars, but not 4k""",
    re.VERBOSE | re.IGNORECASE,
)
_GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{2,3}})*\{mark}\d{{3}}") for mark in ".,"
}
_AS_IN_ACCOUNTS = re.compile(r"\(.*\)|.*\d-")
# The scale may come first, as in "5つ星のうち4.0" or "5 üzerinden 4".
_WITH_SCALE = re.compile(r"\D*(\d+(?:[.,]\d+)?)(\D{2,20})(\d+(?:[.,]\d+)?)\D*")
_RANGE = re.compile(r"\W*(?:to|or|and|bis|à|a|al|y|e|o|ou|et|oder|und)?\W*", re.IGNORECASE)
_STARS = re.compile("([★⭐]+)☆*")
_OTHER = {".": ",", ",": "."}


def read_number(text: str, decimal: str = ".") -> float | None:
    """`decimal` settles only what could be either, such as 1,234."""
    text = _plain(text)
    if stars := _STARS.fullmatch(text.replace("\ufe0f", "")):
        return len(stars[1])
    if (rating := _beside_scale(text)) is not None:
        return rating
    if not (cell := _CELL.fullmatch(text)):
        return None
    digits = re.sub("[ '’]", "", cell["digits"])
    marks = _decimal_marks(digits)
    if not marks:
        return None
    digits = digits.replace(_OTHER[decimal if decimal in marks else marks], "").replace(",", ".")
    is_negative = cell["sign"] == "-" or _AS_IN_ACCOUNTS.fullmatch(text)
    return float(digits + (cell["power"] or "")) * (-1 if is_negative else 1)


def _beside_scale(text: str) -> float | None:
    if not (found := _WITH_SCALE.fullmatch(text)) or _RANGE.fullmatch(found[2]):
        return None
    rating, top = sorted(float(figures.replace(",", ".")) for figures in found.group(1, 3))
    return rating if top in (5, 10) and "-" not in text and not text.isascii() else None


def decimal_mark(texts: Iterable[str]) -> tuple[str, str | None]:
    """A column's decimal mark and, if no cell shows which it is, a cell that depends on it."""
    shown, doubtful = set(), None
    for text in texts:
        if ("." in text or "," in text) and (cell := _CELL.fullmatch(_plain(text))):
            marks = _decimal_marks(re.sub("[ '’]", "", cell["digits"]))
            if len(marks) == 1:
                shown.add(marks)
            elif marks and re.search("[.,]", cell["digits"]):
                doubtful = doubtful or text
    return (shown.pop(), None) if len(shown) == 1 else (".", doubtful)


def _decimal_marks(digits: str) -> str:
    """Those with which the digits make a number."""
    marks = ""
    for mark, other in _OTHER.items():
        whole, _, fraction = digits.partition(mark)
        if (other not in whole or _GROUPED[other].fullmatch(whole)) and f"0{fraction}".isdecimal():
            marks += mark
    return marks


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip() if len(text) < 100 else ""
