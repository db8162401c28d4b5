"""Where sentences end: sentencex, corrected where it goes wrong on reviews and papers."""

import re
from bisect import bisect_left
from collections.abc import Iterator

import sentencex

from centrosum.text.layout.wrapping import CLOSERS
from centrosum.text.tokens import STOP_WORDS

_OPENERS = "“„‘([{（「『"
_INNER_END = re.compile(rf"[.!?…][{re.escape(CLOSERS)}]*\s+\S|[。！？][^\s」』”）]")
_ENCLOSING = re.compile(r"[\"“”„«»‹›‘()\[\]{}（）「」『』`]|(?<!\w)['’]|['’](?!\w)")
# Quotations and asides that are short enough to stay inside their sentence.
_SHORT_ASIDE = re.compile(
    r"\([^()]{1,100}\)|\[[^\[\]]{1,100}\]|“[^“”。]{1,60}”|„[^„“]{1,60}“|«[^«»]{1,60}»|»[^«»]{1,60}«"
    r"|“[^“”]{1,60}(?<!。)”|[「“][^「」“”]{1,15}[」”]|`[^`]{1,100}`"
    r"|(?<!\w)\"[^\"\s][^\"]{0,60}\"(?!\w)|(?<!\w)['‘][^'‘’\s][^'‘’]{0,60}['’](?!\w)"
)
# sentencex takes these for abbreviations: "It works for me. Battery is fine."
_MISSED_END = re.compile(
    r"(?:\w['’][a-z]{1,2}|\b(?:[Mm]e|ME|[Oo]k|OK|art|arc|ill|[Nn]o|NO))\.\s+(?=[^\W\d])"
    r"|\b(?:etc|min|sec|May|oz|lb|ft)\.\s+(?=[A-Z])|(?:\b[A-Z]\.|…)\s+(?=I\b(?!\.))"
)
_LIST_MARKER = re.compile(r"\s*\(?(?:\d{1,3}|[a-zA-H]|[iv]{2,4})(?:\.\)|[.)])\s*")
_PLAIN_END = re.compile(r"[a-z]{4}\. |.{4}[!?] ")
_LAST_WORD = re.compile(r"([^\W\d]+(?:\.[^\W\d]+)*|\d+)\.\s*(\[[\d, –-]+\]\s*)?$")
_NEVER_LAST = frozenset(
    "Mr Mrs Ms Dr Prof vs cf viz e.g i.e E.g I.e Mme Mlle inkl exkl zzgl evtl bspw".split()
)
_ABBREVIATIONS = frozenset(
    "approx appr avg max est incl excl misc temp qty tsp tbsp lbs hrs mins secs yrs pcs pkg govt "
    "fig figs eq eqs eqn ch chap vol vols tab sect para resp al a.m p.m".split()
)
_NO_VOWELS = re.compile(r"[b-df-hj-np-tv-xz]{3,4}")
_AFTER_A_TIME = re.compile(r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,3}T|UTC)\b")
_GERMAN_ORDINAL = re.compile(r"\b(?:[aiv]o?m|zu[mr]|beim|de[mnrs]|die|das)\s+\d{1,3}\.\s*$", re.I)
_GLUED_END = re.compile(r"(?<!www)(?<=[a-z\d).])\.[A-Z][a-z]*\b(?![./@(]\w)")
_SPACE_ON_THE_WRONG_SIDE = re.compile(r"(?<=[\w)] )\.(?!Net\b)([A-Za-z][a-z]*)\b(?![./@(]\w)")
_EMOJI = "[\u2600-\u2793\u2b50\u2b55\u203c\u2049\U0001f000-\U0001faff]"
_EMOJI_PART = f"{_EMOJI[:-1]}\ufe0f\u200d\U000e0020-\U000e007f]"
_EMOJIS = re.compile(rf"(?: *(?:{_EMOJI_PART}|(?:[:;]-?[()DP]+|<3)(?!\S)))+[.!?]* *")
_AFTER_EMOJI = re.compile(rf"{_EMOJI_PART} ?(?=([A-Z][a-z']*) )")


def boundaries(text: str, language: str) -> Iterator[int]:
    """Where each sentence of one line ends; the last is the end of the text."""
    start = 0
    for end in sorted([*_candidates(text, language), *_ends_at_emoji_or_misplaced_stop(text)]):
        if start < end < len(text) and not _is_false_end(text, start, end, language):
            if emojis := _EMOJIS.match(text, end):
                end = emojis.end()
            if end < len(text):
                yield end
                start = end
    yield len(text)


def _candidates(text: str, language: str) -> Iterator[int]:
    start = 0
    for piece in _segments(language, text):
        if _INNER_END.search(piece):
            yield from (start + end for end in _missed_ends(piece, language))
        start += len(piece)
        yield start


def _ends_at_emoji_or_misplaced_stop(text: str) -> Iterator[int]:
    if " ." in text:
        yield from (stop.start(1) for stop in _SPACE_ON_THE_WRONG_SIDE.finditer(text))
    if not text.isascii():
        # An emoji often stands in for the stop, but "I ❤️ Paris" goes on.
        yield from (at.end() for at in _AFTER_EMOJI.finditer(text) if at[1].lower() in STOP_WORDS)


def _segments(language: str, text: str) -> list[str]:
    try:
        return list(sentencex.segment(language, text))
    except BaseException as error:
        # A panic in its Rust code is no Exception, and one cell must not end a whole job.
        if type(error).__name__ != "PanicException":
            raise
        return re.split(r"(?<=[.!?] )", text)


def _missed_ends(piece: str, language: str) -> list[int]:
    ends = set(_enclosed_ends(piece, language)) if _ENCLOSING.search(piece) else set()
    if language == "en":
        ends.update(match.end() for match in _MISSED_END.finditer(piece))
    if not ends:
        return []
    ordered, whole = sorted(ends), len(piece.strip())
    for aside in _SHORT_ASIDE.finditer(piece):
        # A quotation that stands alone, or runs to three sentences, is no aside.
        first, last = bisect_left(ordered, aside.start() + 1), bisect_left(ordered, aside.end())
        if len(aside.group()) < whole and last - first < 2:
            del ordered[first:last]
    return ordered


def _enclosed_ends(piece: str, language: str) -> Iterator[int]:
    """sentencex never splits inside quotes or brackets, even after a stray `"` or `[`."""
    end = 0
    for part in _segments(language, _ENCLOSING.sub(" ", piece))[:-1]:
        end += len(part)
        cut = stop = end - (len(part) - len(part.rstrip()))
        while cut < len(piece) and piece[cut] in CLOSERS and piece[cut] not in _OPENERS:
            cut += 1
        # '"Is it?" he asked' goes on after the closing mark.
        if cut == stop or not piece[cut : cut + 4].lstrip()[:1].islower():
            yield cut


def _is_false_end(text: str, start: int, end: int, language: str) -> bool:
    """Whether the sentence that began at `start` has not ended at `end` after all."""
    if end - start < 8 and _LIST_MARKER.fullmatch(text, start, end):
        return start == 0 or text[end : end + 3].lstrip()[:1].isupper()
    if text[end - 1] == "." and text[end].isascii() and text[end].isalnum():
        if word_after := _SPACE_ON_THE_WRONG_SIDE.match(text, end - 1):
            return word_after[1].islower() and word_after[1] not in STOP_WORDS
        return not _GLUED_END.match(text, end - 1)  # an address, or a name such as ASP.NET
    if text[end - 1] == "」":
        return text[end] in "とっ"
    if text[end].isupper() and _PLAIN_END.match(text, max(0, end - 6)) and end > 5:
        return False
    tail = text[max(start, end - 24) : end]
    if language == "de" and _GERMAN_ORDINAL.search(tail):
        return True
    last = _LAST_WORD.search(tail, tail.rstrip().rstrip("]").rpartition(".")[0].rfind(" ") + 1)
    if last is None:
        return False
    word, following = last.group(1), text[end : end + 12].lstrip()
    if word in _NEVER_LAST or (word == "M" and language == "fr"):
        return True
    if word in ("a.m", "p.m") and _AFTER_A_TIME.match(following):
        return True
    if last.group(2) or word.lower() in _ABBREVIATIONS or _NO_VOWELS.fullmatch(word):
        # In text without capitals, a small letter says nothing.
        cased = not text[start : start + 3].lstrip()[:1].islower()
        return following[:1] in "0123456789([$£€?,;" or (cased and following[:1].islower())
    return False
