"""Records that come again under their id, as where the pages of a feed overlap."""

import re
from collections import defaultdict
from collections.abc import Iterable

from centrosum.text.record import key

_ID = re.compile(
    r"(?:review|comment|response|respondent|submission|feedback|message|post|tweet|ticket|entry"
    r"|record|case|answer)?(?:id|uuid|guid)(?:str)?|cid|recommendationid"
)
# Short ids start again at 1 in the next file.
_UNIQUE_ANYWHERE = 8


def is_id_name(name: str) -> bool:
    return bool(_ID.fullmatch(key(name)))


def are_own_ids(pairs: Iterable[tuple[str, str]]) -> bool:
    """From ids with their texts. A product's or a thread's id stands beside many texts."""
    texts = defaultdict(set)
    for name, text in pairs:
        if name.strip() and text.strip():
            texts[name].add(text)
    return bool(texts) and 4 * sum(len(each) > 1 for each in texts.values()) <= len(texts)


class Repeats:
    """One table's. `earlier` holds what the run's other tables had, and gains this one's."""

    def __init__(self, earlier: set[int]) -> None:
        self._earlier = earlier
        self._seen: set[int] = set()
        self._ids: set[int] = set()
        self.count = self.changed = 0

    def is_repeat(self, name: str, text: str, group: str | None) -> bool:
        mark, owner = hash((name, text.strip(), group)), hash((name, group))
        if mark in self._seen or (len(name) >= _UNIQUE_ANYWHERE and mark in self._earlier):
            self.count += 1
            return True
        self.changed += owner in self._ids
        self._seen.add(mark)
        self._ids.add(owner)
        return False

    def finish(self) -> None:
        """Only at the end, since none of a file that turns out to be damaged is used."""
        self._earlier |= self._seen
