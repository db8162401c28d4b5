"""Python's own containers as documents: strings, records, data frames and datasets tables."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from centrosum.errors import InputError
from centrosum.readers import answers, chat, columns
from centrosum.readers.inputs import read_documents
from centrosum.readers.records import as_record
from centrosum.readers.request import Request
from centrosum.readers.transcript import with_turns
from centrosum.text.document import Document
from centrosum.text.record import Record

_NAMES = ("text",)


def as_documents(
    data: object,
    *,
    text_column: str | None = None,
    group_by: str | None = None,
    encoding: str | None = None,
    keep_records: bool = False,
    as_written: bool = False,
) -> Iterator[Document]:
    """Documents from text, a Path, a table, or any iterable of strings, records and Paths.

    A string is always text, never the name of a file. An item's `row` is its position, from 1.
    `encoding`, `keep_records` and `as_written` are as in `read_documents`.
    """
    request = Request(None, text_column, group_by, encoding, keep_records, as_written)
    if isinstance(data, str) and chat.is_chat(data):
        yield from chat.read(data, request)
        return
    if isinstance(data, str):
        _refuse_grouping(request)
        yield with_turns(Document(columns.without_surrogates(data)))
        return
    row = 1
    for kind, run in groupby(_items(as_pandas(data)), _kind):
        if kind == "record":
            records = list(answers.as_columns((as_record(item, request) for item in run), request))
            yield from map(with_turns, columns.record_documents(records, request, row))
            row += len(records)
            continue
        for item in run:
            if kind == "document":
                yield item
            elif kind == "path":
                yield from read_documents(
                    [Path(item)],
                    text_column=text_column,
                    group_by=group_by,
                    encoding=encoding,
                    keep_records=keep_records,
                    as_written=as_written,
                )
            elif kind == "text" and not columns.is_unanswered(item):
                _refuse_grouping(request)
                record = Record(_NAMES, (item,)) if keep_records else None
                yield with_turns(Document(columns.without_surrogates(item), row=row, record=record))
            elif keep_records:
                group = None if group_by is None else columns.BLANK_GROUP
                yield Document("", None, row, group, record=Record(_NAMES, (item,)))
            row += 1


def as_pandas(data: Any) -> Any:
    """Another library's frame, which yields its columns or their names when iterated."""
    library = type(data).__module__.partition(".")[0]
    if library == "pandas" or not hasattr(type(data), "columns"):
        return data
    for method in ("compute", "to_pandas", "toPandas"):  # Dask; Arrow and Polars; Spark
        if hasattr(type(data), method):
            return getattr(data, method)()
    return data


def _merged(names: Sequence[object], row: Sequence[object]) -> dict[object, object]:
    """A frame may repeat a name, and all those cells are kept."""
    record = dict(zip(names, row, strict=True))
    for name in record if len(record) < len(names) else ():
        cells = [cell for other, cell in zip(names, row, strict=True) if other == name]
        if len(texts := list(dict.fromkeys(filter(None, map(columns.cell_text, cells))))) > 1:
            record[name] = texts
        elif texts and not columns.cell_text(record[name]):
            record[name] = texts[0]
    return record


def _items(data: Any) -> Iterable[Any]:
    if isinstance(data, Document | os.PathLike):
        return [data]
    # Whoever passes a frame has imported pandas; nobody else should pay for it.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(data, pandas.DataFrame):
        frame = data.reset_index(allow_duplicates=True) if any(data.index.names) else data
        rows, names = frame.itertuples(index=False, name=None), list(frame.columns)
        return (_merged(names, row) for row in rows)
    if isinstance(data, Mapping):
        if data and all(hasattr(split, "features") for split in data.values()):
            raise InputError(f"choose one split of the dataset: {', '.join(map(str, data))}")
        if data and all(isinstance(column, list) for column in data.values()):
            if len({len(column) for column in data.values()}) > 1:
                raise InputError("the columns differ in length")
            return (dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True))
        return [data]
    if isinstance(data, bytes | bytearray) or not isinstance(data, Iterable):
        raise _unsupported(data)
    return data


def _kind(item: object) -> str:
    if isinstance(item, str):
        return "text"
    if isinstance(item, Document):
        return "document"
    if isinstance(item, Mapping):
        return "record"
    if isinstance(item, os.PathLike):
        return "path"
    if not isinstance(item, list | tuple) and not columns.cell_text(item):
        return "missing"
    raise _unsupported(item)


def _unsupported(value: object) -> InputError:
    return InputError(
        f"cannot summarize a value of type {type(value).__name__}: "
        "pass text, a Path, a table, or a list of strings, dicts or Paths"
    )


def _refuse_grouping(request: Request) -> None:
    if request.group_by is not None:
        raise InputError(f"plain strings have no column '{request.group_by}' to group by")
