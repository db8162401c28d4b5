"""What the baselines learn from Brown, in place of the tables that their programs ship."""

import json
import logging
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from centrosum.corpora import brown_tagged, brown_texts
from centrosum.system.files import cache_folder, write_text
from centrosum.text.tokens import words

_PENN_GROUPS = {
    "NN": "nn nn$ nr nr$ pn pn$", "NNS": "nns nns$ nrs", "NNP": "np np$", "NNPS": "nps nps$",
    "JJ": "jj ap od", "JJR": "jjr", "JJS": "jjs jjt", "CD": "cd",
    "RB": "rb rn ql qlp *", "RBR": "rbr", "RBS": "rbt", "RP": "rp",
    "DT": "at dt dti dts dtx abl abn abx", "PRP": "pps ppss ppo ppl ppls pp$$", "PRP$": "pp$",
    "IN": "in cs", "TO": "to", "CC": "cc", "MD": "md", "EX": "ex", "UH": "uh",
    "WDT": "wdt wps wpo wp$", "WRB": "wrb wql",
    "VB": "vb be", "VBP": "bem ber do hv", "VBZ": "vbz bez doz hvz",
    "VBD": "vbd bed bedz dod hvd", "VBG": "vbg beg hvg", "VBN": "vbn ben hvn",
}  # fmt: skip
_PENN = {brown: penn for penn, group in _PENN_GROUPS.items() for brown in group.split()}
_BY_SPELLING = {".": ".", "!": ".", "?": ".", ",": ",", "to": "TO"}
_RARE = 5
_SUFFIX = 3


def inverse_document_frequencies() -> dict[str, float]:
    table: dict[str, float] = _cached(cache_folder("baselines") / "idf-1.json", _count_documents)
    return table


class Tagger:
    """Tags by the word and the tag before it, else by the word alone, else by its ending."""

    def __init__(self) -> None:
        self._tables = _cached(cache_folder("baselines") / "tagger-1.json", _count_tags)

    def tag(self, tokens: Sequence[str]) -> list[str]:
        """Penn tags for lower-cased tokens."""
        tags: list[str] = []
        for token in tokens:
            previous = tags[-1] if tags else "."
            tags.append(
                _by_spelling(token)
                or self._tables["in_context"].get(f"{previous} {token}")
                or self._tables["words"].get(token)
                or self._tables["endings"].get(token[-_SUFFIX:], "NN")
            )
        return tags


def penn_tag(word: str, brown: str) -> str:
    """A contraction takes its first part's tag; title, headline and negation marks are dropped."""
    base = brown.removeprefix("fw-").split("+")[0].split("-")[0]
    return _by_spelling(word) or _PENN.get(base) or _PENN.get(base.rstrip("*"), "NN")


def _by_spelling(token: str) -> str | None:
    if token in _BY_SPELLING:
        return _BY_SPELLING[token]
    if not any(character.isalnum() for character in token):
        return ":"
    return "CD" if token[0].isdigit() else None


def _count_tags() -> dict[str, dict[str, str]]:
    in_context: dict[str, Counter[str]] = defaultdict(Counter)
    alone: dict[str, Counter[str]] = defaultdict(Counter)
    to_penn = cache(penn_tag)
    for sentence in chain.from_iterable(brown_tagged()):
        previous = "."
        for spelling, brown in sentence:
            word = spelling.lower()
            penn = to_penn(word, brown)
            in_context[f"{previous} {word}"][penn] += 1
            alone[word][penn] += 1
            previous = penn
    # Unknown words behave like rare ones.
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    for word, counts in alone.items():
        if counts.total() <= _RARE and len(word) > _SUFFIX:
            endings[word[-_SUFFIX:]] += counts
    usual = _commonest(alone)
    exceptions = {
        key: penn for key, penn in _commonest(in_context).items() if penn != usual[key.split()[1]]
    }
    return {"in_context": exceptions, "words": usual, "endings": _commonest(endings)}


def _commonest(counts: dict[str, Counter[str]]) -> dict[str, str]:
    return {key: tags.most_common(1)[0][0] for key, tags in counts.items()}


def _count_documents() -> dict[str, float]:
    texts = [set(words(" ".join(text))) for text in brown_texts()]
    counts = Counter(word for text in texts for word in text)
    return {word: round(math.log(len(texts) / count), 4) for word, count in counts.items()}


@cache
def _cached(path: Path, build: Callable[[], Any]) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        logging.getLogger("centrosum").info("counting the words of the Brown corpus, once")
        table = build()
        write_text(path, json.dumps(table))
        return table
