"""Discussions in JSON: replies within comments, and a chat's notices among its messages."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice

from centrosum.readers import columns
from centrosum.readers.request import Request
from centrosum.text.record import key

Fields = dict[str, object]

_RATING = re.compile("rating|stars|score")
_NOTICE = re.compile(
    r"(?:channel|group)_[a-z_]+|(?:un)?pinned_item|bot_(?:add|remove)|tombstone|reminder_add"
    r"|GuildMemberJoin|ChannelPinnedMessage|ThreadCreated|Recipient(?:Add|Remove)"
    r"|systemEventMessage"
)


def with_replies(
    records: Iterable[Fields], flatten: Callable[[object], Fields], request: Request
) -> Iterator[Fields]:
    """Each record, then its replies at any depth. An owner's answer to a review is no record."""
    head = list(islice(records := iter(records), columns.SAMPLE_ROWS))
    nested = [(record, name) for record in head for name in record if _lists_objects(record[name])]
    threads = {name for record, name in nested if is_thread(record, name, flatten, request)}
    for name in dict.fromkeys(name for _, name in nested if name not in threads):
        if re.search("repl(?:y|ies)|comments", name, re.IGNORECASE):
            request.warn(f"left out the lists in '{name}', which are unlike their records")

    def walk(record: Fields, inherited: Fields) -> Iterator[Fields]:
        yield inherited | {name: value for name, value in record.items() if name not in threads}
        for name in (name for name in record if name in threads):
            replies = record[name]
            for reply in map(flatten, replies) if isinstance(replies, list) else ():
                yield from walk(reply, inherited)

    if not threads:
        yield from chain(head, records)
        return
    # What no reply has of its own, such as the product, is that of the whole thread.
    own = {field for record, name in nested if name in threads for field in _fields(record[name])}
    for record in chain(head, records):
        shared = (name for name in record.keys() - threads if name.split(".")[0] not in own)
        yield from walk(record, {n: record[n] for n in shared if not _RATING.search(key(n))})


def is_thread(
    record: Fields, name: str, flatten: Callable[[object], Fields], request: Request
) -> bool:
    """Whether the list holds texts of the record's own kind."""
    items = record[name]
    replies = [flatten(item) for item in items[:20]] if isinstance(items, list) else []
    theirs = {field for reply in replies for field in reply}
    ours = {field for field, value in record.items() if not isinstance(value, list)}
    if not columns.names_text(ours & theirs, request):
        return False
    if name in theirs:
        return True
    is_rated = any(_RATING.search(key(field)) for field in ours - theirs)
    return not is_rated and len(ours & theirs) >= max(2, len(ours) / 2)


def is_notice(record: Mapping[str, object]) -> bool:
    """Such as "Ann has joined the channel"."""
    kinds = (record.get(name) for name in ("subtype", "type", "messageType"))
    return any(isinstance(kind, str) and _NOTICE.fullmatch(kind) for kind in kinds)


def _lists_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _fields(items: object) -> set[str]:
    objects = items if isinstance(items, list) else ()
    return {field for item in objects if isinstance(item, dict) for field in item}
