"""A column's numbers as answers on a scale, without what exports and spreadsheets did to them."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Flags, Floats, Integers
from centrosum.errors import InputError
from centrosum.figures.dates import CLOCK
from centrosum.figures.months import named_months
from centrosum.figures.scales import NO_ANSWER, counted_words, worded_scale
from centrosum.readers.columns import is_missing
from centrosum.text.record import folded

_TOPS = (5, 10, 7)
_DAY_AND_MONTH = re.compile(r"\d\d?(?:[-/]|\. ?| )[^\W\d]{3,9}\.?(?:-\d+)?|[^\W\d]{3,9}\.?-\d\d?")
_IN_FIGURES = re.compile(
    r"\d{4}[-/](\d\d?)[-/](\d\d?)|(\d\d?)[-/.](\d\d?)[-/.](?:\d\d){1,2}"
    r"|(\d\d?)[月월] ?(\d\d?)[日일]"
)
_CODE = re.compile(r"-?(?:9+\d|(\d)\1+)")
_MAP_ENTRY = re.compile(r"([^=]+)=\s*([+-]?\d*\.?\d+|)\s*(?:[,;]|$)")
_STRAY_SHARE = 0.05
_SHOW_THE_SCALE = 20
# Records on the scale, times the unused steps above it, before 8 or 9 counts as a code.
_EVIDENCE_OF_A_GAP = 15


class Ratings(NamedTuple):
    """A number for each distinct cell, and what the user must be told of how it was read."""

    numbers: Floats
    warnings: list[str]


def read_map(given: str | Mapping[str, float | None]) -> dict[str, float]:
    """From "Poor=1,Fair=2,Unsure=". A word with no number is no rating."""
    refusal = InputError(
        f"cannot read the rating map '{given}': write it as 'Poor=1,Fair=2,Good=3'"
    )
    if isinstance(given, str) and not _MAP_ENTRY.sub("", given).strip():
        entries: list[tuple[object, object]] = _MAP_ENTRY.findall(given)
    elif isinstance(given, Mapping):
        entries = list(given.items())
    else:
        raise refusal
    numbers: dict[str, float] = {}
    for word, written in entries:
        try:
            number = math.nan if written in (None, "") else float(str(written))
        except ValueError:
            raise refusal from None
        word = str(word).strip()
        word = word[1:-1] if len(word) > 2 and word[0] == word[-1] in "\"'" else word
        if folded(word) in numbers:
            raise InputError(f"the rating map has '{word}' twice")
        numbers[folded(word)] = number
    if not any(map(math.isfinite, numbers.values())) or any(map(math.isinf, numbers.values())):
        raise refusal
    return numbers


def mapped_ratings(
    texts: Sequence[str], numbers: Floats, counts: Integers, given: Mapping[str, float]
) -> Ratings:
    """Cells that the map lacks keep their numbers, as where only a scale's ends have words."""
    is_mapped = np.array([folded(text) in given for text in texts])
    numbers = np.where(_is_answer(texts), numbers, np.nan)
    numbers[is_mapped] = [given[folded(texts[at])] for at in np.flatnonzero(is_mapped).tolist()]
    numbers[_codes(numbers, counts, True, True) & ~is_mapped] = np.nan
    lacking = np.flatnonzero(np.isnan(numbers) & ~is_mapped & _is_answer(texts) & (counts > 0))
    words = ", ".join(
        f"'{texts[at][:40]}'" for at in sorted(lacking.tolist(), key=lambda at: -counts[at])[:5]
    )
    share = f"{counts[lacking].sum():,} of {counts.sum():,}"
    told = f"the rating map lacks {words}, so {share} have no rating"
    return Ratings(numbers, [told] * bool(words))


def check_nps(numbers: Floats, counts: Integers) -> list[str]:
    """Refuse another scale than 0 to 10, or warn where it may be one."""
    known = numbers[~np.isnan(numbers) & (counts > 0)]
    if not len(known):
        return []
    told = f"the ratings run from {known.min():g} to {known.max():g}, and --nps needs 0 to 10"
    is_many = counts[~np.isnan(numbers)].sum() >= _SHOW_THE_SCALE
    if known.min() < 0 or known.max() > 10 or (is_many and known.min() > 0 and known.max() <= 5):
        raise InputError(f"{told}; --rating-map can convert them")
    return [told] * bool(known.max() < 9)


def _is_answer(texts: Sequence[str]) -> Flags:
    return np.array([not (is_missing(text) or NO_ANSWER.search(text)) for text in texts])


def read_ratings(
    texts: Sequence[str], numbers: Floats, counts: Integers, is_sure: bool, is_to_ten: bool = False
) -> Ratings:
    """`is_sure` says that the column is a rating. If not, only the plainest signs are heeded."""
    numbers, warnings = numbers.copy(), []
    is_answer = _is_answer(texts)
    numbers[~is_answer] = np.nan
    if is_sure:
        warnings += _undo_dates(texts, numbers, counts)
    warnings += _read_words(texts, numbers, counts, is_answer)
    if (is_code := _codes(numbers, counts, is_sure, is_to_ten) & (counts > 0)).any():
        listed = ", ".join(f"{code:g}" for code in np.unique(numbers[is_code])[:9])
        rest = numbers[~is_code & ~np.isnan(numbers) & (counts > 0)]
        warnings.append(
            f"{listed} is taken for a missing-value code in {counts[is_code].sum():,} of "
            f"{counts.sum():,} records, since the others run from {rest.min():g} to {rest.max():g}"
        )
        numbers[is_code] = np.nan
    return Ratings(numbers, warnings)


def _undo_dates(texts: Sequence[str], numbers: Floats, counts: Integers) -> list[str]:
    """Excel takes 4/5 for the fifth of April or the fourth of May, and 4.5 too in some places."""
    named = named_months([text for text in texts if _DAY_AND_MONTH.fullmatch(text)])
    pairs: dict[int, list[int]] = {}
    for at, text in enumerate(texts):
        if found := named.get(text):
            pairs[at] = [found.month, int((*found.before, *found.after)[0])]
        elif figures := _IN_FIGURES.fullmatch(CLOCK.sub("", text[:40])):
            pairs[at] = [int(part) for part in figures.groups() if part]
    if not pairs:
        return []
    places, example = list(pairs), texts[next(iter(pairs))]
    numbers[places] = np.nan
    others = [texts[at] for at in np.flatnonzero(~np.isnan(numbers)).tolist()]
    for top in _TOPS:
        # Beside bare numbers, a date may as well have been a decimal.
        are_fractions = all(text.replace(" ", "").endswith(f"/{top}") for text in others)
        if are_fractions and all(max(pair) == top for pair in pairs.values()):
            numbers[places] = [min(pair) for pair in pairs.values()]
            return [
                f"a spreadsheet seems to have turned ratings out of {top} into dates; "
                f"'{example}' is read as {numbers[places[0]]:g}, and the others likewise"
            ]
    if others and counts[places].sum() > _STRAY_SHARE * counts.sum():
        raise InputError(
            f"there are dates such as '{example}', which Excel makes of ratings such as 4/5 or "
            "4.5; export the column again, as text"
        )
    return []


def _read_words(
    texts: Sequence[str], numbers: Floats, counts: Integers, is_answer: Flags
) -> list[str]:
    unread = np.flatnonzero(is_answer & np.isnan(numbers)).tolist()
    words = [texts[at] for at in unread]
    if counts[unread].sum() <= _STRAY_SHARE * counts.sum() or len(words) > 100:
        return []
    if 2 * len(found := counted_words(words)) > len(words):
        numbers[unread] = [found.get(word, np.nan) for word in words]
        return []
    known = numbers[~np.isnan(numbers)]
    usual = [texts[at] for at in unread if counts[at] > _STRAY_SHARE / 5 * counts.sum()]
    found = worded_scale(words) or worded_scale(usual)
    # Where only the ends of a scale have words, the figures between must fit it.
    if not found or (len(known) and known.max() >= max(found.values())):
        return []
    numbers[unread] = [found.get(word, np.nan) for word in words]
    steps = {number: word for word, number in found.items()}
    return ["words count as " + ", ".join(f"{steps[step]}={step}" for step in sorted(steps))]


def _codes(numbers: Floats, counts: Integers, is_sure: bool, is_to_ten: bool) -> Flags:
    """Such as 99 or -9, which stand for no answer and lie well off the scale."""
    known = ~np.isnan(numbers)
    is_shaped = np.array([bool(_CODE.fullmatch(f"{number:g}")) for number in numbers])
    is_far = known & ~is_shaped & (abs(numbers) > 10)
    # A rare slip of the keyboard does not widen the scale.
    if is_sure and counts[is_far].sum() <= counts[known].sum() / 100:
        is_shaped |= is_far
    rest = numbers[known & ~is_shaped & (counts > 0)]
    if not len(rest) or abs(rest).max() > 100 or not (is_sure or len(set(rest)) > 2):
        return np.zeros(len(numbers), bool)
    if abs(rest).max() > 10:
        is_code = is_shaped & ((abs(numbers) > 100) | ((numbers < 0) & (rest.min() >= -9)))
        return np.asarray(is_code & is_sure)
    if not is_sure:
        return np.asarray(is_shaped & (abs(numbers) > 90))
    top = rest.max()
    is_code = is_shaped & ((numbers != 11) | (top < 8))  # Some tools store 0 to 10 as 1 to 11.
    is_two_sided = ((rest < 0) & (rest > -7) & (top <= 2 - rest)).any()
    if top > 0 and not is_two_sided:
        is_code |= (numbers < 0) & (numbers == numbers.round())
    low, high = known & ~is_code & (numbers <= 7), (numbers == 8) | (numbers == 9)
    if low.any() and high.any() and top <= 9 and not is_to_ten and not (rest % 1).any():
        on_scale = counts[low].sum()
        gap = numbers[high].min() - max(numbers[low].max(), 5) - 1
        if gap * on_scale >= _EVIDENCE_OF_A_GAP and on_scale > 2 * counts[high].sum():
            is_code |= high
    return np.asarray(is_code)
