"""JSON and JSON Lines: records, or plain strings."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, filterfalse
from typing import TypeGuard

from centrosum.readers import answers, columns, limits, pieces, threads
from centrosum.readers.request import Request
from centrosum.readers.table import TypedRow, table_documents
from centrosum.text.document import Document
from centrosum.text.layout.wrapping import is_finished

_SAMPLE = 20
_NEXT_VALUE = re.compile(r"[^\s\x1e]")


def read(text: str, request: Request) -> Iterator[Document]:
    """Either suffix may hold either layout: one value, or many in a row."""
    values = _values(text, request)
    head = [value for _, value in zip(range(2), values, strict=False)]
    items = _unwrap(head[0], request) if len(head) == 1 else _spread(chain(head, values))
    if isinstance(items, list) and items and all(_is_row(item) for item in items):
        rows = ((None, TypedRow(row, columns.cell_text)) for row in _lists(items))
        return table_documents(rows, request)
    records = (record for each in _flat(items, request) for record in _expanded(each, request))
    found = threads.with_replies(records, partial(as_record, request=request), request)
    return columns.record_documents(filterfalse(threads.is_notice, found), request)


def _flat(items: Iterable[object], request: Request) -> Iterator[dict[str, object]]:
    return answers.as_columns((as_record(item, request) for item in items), request)


def _is_row(item: object) -> bool:
    return isinstance(item, list) and not any(isinstance(cell, list | dict) for cell in item)


def _expanded(record: dict[str, object], request: Request) -> Iterator[dict[str, object]]:
    """{"product": "lamp", "reviews": [{...}, {...}]} is one record for each review."""
    tables = {name: item for name, item in record.items() if _is_table(item)}
    if tables and not columns.names_text(record.keys() - tables.keys(), request):
        name = max(tables, key=lambda name: _text_evidence(tables[name], request))
        is_named, words = _text_evidence(tables[name], request)
        if request.text_column is None:
            # A record with a sentence of its own is the text, and its list holds the replies.
            is_named = columns.is_text_name(name) or (
                words > 0 and not any(map(_is_prose, record.values()))
            )
        if is_named:
            outer = {other: item for other, item in record.items() if other not in tables}
            for inner in _flat(tables[name], request):
                yield from _expanded(outer | inner, request)
            return
    yield record


def _is_table(value: object) -> TypeGuard[list[object]]:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _is_prose(value: object) -> bool:
    return isinstance(value, str) and columns.count_words(value) >= (
        3 if is_finished(value) else 10
    )


def _text_evidence(table: list[object], request: Request) -> tuple[bool, int]:
    """How likely a list is to hold the text: whether a field is named so, then by its words."""
    named, words = False, 0
    for record in _flat(table[:_SAMPLE], request):
        named |= columns.names_text(record, request)
        for value in record.values():
            if _is_table(value):
                inner = _text_evidence(value, request)
                named, words = named or inner[0], words + inner[1]
            elif isinstance(value, str):
                words += columns.count_words(value)
    return named, words * len(table) // min(len(table), _SAMPLE)


def _values(text: str, request: Request) -> Iterator[object]:
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while start := _NEXT_VALUE.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise request.refusal(
                f"not valid JSON at line {error.lineno}, column {error.colno} ({error.msg})"
            ) from None
        except RecursionError:
            raise _too_deep(request) from None
        except ValueError:
            raise request.refusal("holds a number too long to read") from None
        yield value


def _spread(values: Iterable[object]) -> Iterator[object]:
    for value in values:
        yield from value if isinstance(value, list) else (value,)


def _unwrap(value: object, request: Request) -> Iterable[object]:
    """The records of a single value, which an export often wraps: {"reviews": [...]}."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict):
        return [value]
    fields = as_record(value, request)
    lists = {name: item for name, item in fields.items() if isinstance(item, list) and item}
    if isinstance(lists.get("columns"), list) and "data" in lists:  # pandas' "split" layout
        return [dict(zip(lists["columns"], row, strict=False)) for row in _lists(lists["data"])]
    if len(value) > 1 and all(isinstance(item, dict) for item in value.values()):
        inner = list(value.values())
        if all(index.isdigit() for item in inner for index in item):  # pandas' default layout
            return [{name: value[name].get(index) for name in value} for index in inner[0]]
        if all(item.keys() & inner[0].keys() for item in inner) and not lists:
            return [{"key": name} | item for name, item in value.items()]
    tables = {name: item for name, item in lists.items() if isinstance(item[0], dict)}
    shared = {name: item for name, item in fields.items() if not isinstance(item, list)}
    evidence = [_text_evidence(table, request) for table in tables.values()]
    has_text = columns.names_text(shared, request)
    flatten = partial(as_record, request=request)
    if any(threads.is_thread(fields, name, flatten, request) for name in tables):
        return [value]
    # A feed of one entry holds it bare, beside a list of links.
    if evidence and (max(evidence) > (False, 9) or not has_text):
        largest = max(tables.values(), key=lambda table: _text_evidence(table, request))
        # {"kettle": [...], "lamp": [...]} is one table, whose keys name its groups.
        alike = {name: item for name, item in tables.items() if item[0].keys() == largest[0].keys()}
        inherited = {name: item for name, item in shared.items() if name == request.group_by}
        return (
            inherited | ({"key": name} if len(alike) > 1 else {}) | as_record(item, request)
            for name, table in alike.items()
            for item in table
        )
    if len({len(item) for item in lists.values()}) == 1 and not has_text:
        rows = zip(*lists.values(), strict=True)
        return (shared | dict(zip(lists, row, strict=True)) for row in rows)
    return [value]


def _lists(values: Iterable[object]) -> Iterator[list[object]]:
    return (value for value in values if isinstance(value, list))


def as_record(value: object, request: Request) -> dict[str, object]:
    """A flat record: nested keys are joined by dots, and a bare value is the text."""
    if not isinstance(value, Mapping):
        if isinstance(value, list):
            _check_depth(value, request, 1)
        return {} if value is None else {request.text_column or "text": value}
    record: dict[str, object] = {}
    _flatten(value, "", record, request, 1)
    return record


def _flatten(
    value: Mapping[object, object],
    prefix: str,
    record: dict[str, object],
    request: Request,
    depth: int,
) -> None:
    if depth > limits.MAX_NESTING:
        raise _too_deep(request)
    for name, item in value.items():
        if isinstance(item, list) or (isinstance(item, dict) and "type" in item):
            _check_depth([item], request, depth)
            item = pieces.joined(str(name), item) or item
        if isinstance(item, dict):
            _flatten(item, f"{prefix}{name}.", record, request, depth + 1)
            continue
        record[f"{prefix}{name}"] = item


def _check_depth(items: Iterable[object], request: Request, depth: int) -> None:
    if depth > limits.MAX_NESTING:
        raise _too_deep(request)
    for item in items:
        if isinstance(item, list | dict):
            _check_depth(item.values() if isinstance(item, dict) else item, request, depth + 1)


def _too_deep(request: Request) -> Exception:
    return request.refusal(f"nested deeper than the limit of {limits.MAX_NESTING} levels")
