"""Stems as ROUGE-1.5.5 makes them: NLTK's Porter stemmer, but for the one step that differs."""

from functools import cache, lru_cache
from pathlib import Path

from nltk.stem.porter import PorterStemmer

from centrosum.errors import InputError

# Where every mode of NLTK's takes off one suffix, the script takes one from each group in turn.
_STEP_FOUR = (
    "ement able ible ance ence ant ate ism iti ive ize ous al er ic ou".split(),
    ["ment"],
    ["ent", "ion"],
)


class _RougeStemmer(PorterStemmer):  # type: ignore[misc]
    def _step4(self, word: str) -> str:
        for suffixes in _STEP_FOUR:
            suffix = next((suffix for suffix in suffixes if word.endswith(suffix)), "")
            rest = word.removesuffix(suffix)
            if self._measure(rest) > 1 and (suffix != "ion" or rest.endswith(("s", "t"))):
                word = rest
        return word


_STEMMER = _RougeStemmer(PorterStemmer.MARTIN_EXTENSIONS)


@lru_cache(maxsize=1 << 17)
def stem(word: str, exceptions: Path | None = None) -> str:
    """Stem a lower-case word. `exceptions` names WordNet's irregular forms."""
    if len(word) <= 3:
        return word
    if exceptions is not None and word in (irregular := read_exceptions(exceptions)):
        return irregular[word]
    return str(_STEMMER.stem(word, to_lowercase=False))


@cache
def read_exceptions(path: Path) -> dict[str, str]:
    """Read a file of `form base` lines, or a folder's `*.exc` files."""
    files = sorted(path.glob("*.exc")) if path.is_dir() else [path]
    try:
        rows = [line.split() for file in files for line in file.read_text("latin-1").splitlines()]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    table = {row[0]: row[1] for row in rows if len(row) > 1}
    if not table:
        raise InputError(f"{path}: expected WordNet's .exc files, with lines such as 'went go'")
    return table
