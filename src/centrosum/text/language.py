"""Catch text that an English encoder would turn into nonsense."""

import re
from collections import Counter
from collections.abc import Sequence

from centrosum.errors import InputError

_SAMPLE = 200
_PASSAGE = 200
_LETTERS = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[a-zß-ɏ\ufb00-\ufb06]")
# Common in English, even in a terse review, and seldom words of another language.
_ENGLISH = frozenset(
    "the and of it this that with for but not very you they are were have has had be been would "
    "could should my your our their its from at which what when there than then too really just "
    "good great well works nice love easy after out about does can she his we all".split()
)


def check_language(texts: Sequence[str], language: str) -> None:
    """Raise InputError if English is expected and most of the text plainly is not English."""
    if language != "en":
        return
    step = max(1, len(texts) / _SAMPLE)
    sample = [texts[int(index * step)][:300] for index in range(min(len(texts), _SAMPLE))]
    if _plainly_english(" ".join(sample)):
        return
    passages = _passages(sample)
    votes = Counter(_foreign_language(passage) for passage in passages)
    if votes.pop(None, 0) * 2 < len(passages):
        code = votes.most_common(1)[0][0]
        raise InputError(
            f"the text does not look like English: pass --language {code} (our best guess) "
            "for an extractive summary, or --language en to go on as if it were"
        )


def _plainly_english(text: str) -> bool:
    words = _LETTERS.findall(text.lower())
    letters = "".join(words)
    if len(_LATIN.findall(letters)) < 0.7 * len(letters):
        return False
    # A few Latin words are too little to judge by.
    return len(words) < 6 or sum(word in _ENGLISH for word in words) >= 0.08 * len(words)


def _passages(sample: Sequence[str]) -> list[str]:
    """Join short sentences, since one alone is easily mistaken."""
    passages = [""]
    for text in sample:
        if len(passages[-1]) >= _PASSAGE:
            passages.append("")
        passages[-1] += f"{text} "
    return passages


def _foreign_language(passage: str) -> str | None:
    if _plainly_english(passage):
        return None
    import py3langid

    ranked = py3langid.rank(passage.lower())
    code, score = ranked[0]
    return str(code) if score - dict(ranked)["en"] > 10 else None
