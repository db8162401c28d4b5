"""A table's row, and finding a column by what a user calls it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from centrosum.errors import InputError


@dataclass(frozen=True, slots=True)
class Record:
    """A row as its file has it, with one cell for each name. The table's rows share `names`.

    A survey's export gives each column a second name, which `questions` holds.
    """

    names: tuple[str, ...]
    cells: tuple[object, ...]
    questions: tuple[str, ...] = ()

    def position(self, name: str, source: str | None = None) -> int:
        """Where the column is. If it is missing, the InputError names `source`."""
        return find_column(name, self.names, self.questions, source)

    def cell(self, name: str, source: str | None = None) -> object:
        return self.cells[self.position(name, source)]


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column's name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name.strip()


@lru_cache(maxsize=256)
def find_column(
    wanted: str, names: tuple[str, ...], questions: tuple[str, ...], source: str | None
) -> int:
    cause = f"no column is named '{wanted}'; the columns are {listed(names, questions)}"
    tries = [
        [at for at, name in enumerate(spelled) if same(name) == same(wanted)]
        for spelled, same in ((names, str), (names, str.strip), (names, key), (questions, key))
    ]
    # A nested field may be named from the top of its file: "feed.entry.title".
    endings = [at for at, name in enumerate(names) if name and wanted.endswith(f".{name}")]
    for matches in (*tries, sorted(endings, key=lambda at: len(names[at]))[-1:]):
        if len(matches) == 1:
            return matches[0]
        if matches:
            cause = f"{len(matches)} columns are named '{wanted}'; rename one"
            break
    raise InputError(f"{source}: {cause}" if source else cause)


def listed(names: Sequence[str], questions: Sequence[str] = ()) -> str:
    shown = [
        f"'{_short(name)}'" + (f" ({_short(asked)})" if key(asked) not in key(name) else "")
        for name, asked in zip(names[:40], questions or names, strict=False)
        if name.strip()
    ]
    return ", ".join(shown) + (f" and {len(names) - 40} more" if len(names) > 40 else "")


def _short(name: str) -> str:
    return " ".join(name.split())[:60]


def folded(text: str) -> str:
    """Equal for cells that differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
