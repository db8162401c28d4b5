"""When each record was written, whether or not the report compares periods."""

import re
from datetime import date
from typing import NamedTuple

from centrosum.errors import InputError
from centrosum.figures.coded import Coded
from centrosum.figures.column import Column
from centrosum.figures.dates import Days
from centrosum.figures.timeline import Timeline
from centrosum.text.record import key

_DATE_NAME = re.compile(r"(?!.*birth).*(dat(e|um)|timestamp|created|submitted|published)")


class Dated(NamedTuple):
    """`texts` has an entry for each of the table's documents. `span` is that of its records."""

    texts: list[str]
    span: Days | None


def dated(coded: Coded) -> Dated | None:
    """By the compared periods, or else by the first column of dates that is named as one."""
    table = coded.table
    if table.strata and table.strata.timeline:
        return _on(table.strata.timeline, coded)
    record = table.documents[0].record if table.documents else None
    for name in filter(lambda name: _DATE_NAME.match(key(name)), record.names if record else ()):
        try:
            column = Column(name, table.documents, table.asked.date_order)
        except InputError:  # Another of the input's files lacks it.
            continue
        try:
            if column.is_mostly(column.dates):
                return _on(Timeline.of(column.dates, column.rows), coded)
        except InputError:  # Nothing tells the days from the months, so they are shown as typed.
            return Dated([column.texts[row] for row in column.rows], None)
    return None


def spelled(days: Days) -> str:
    first, last = (f"{day.day} {day:%b %Y}" for day in days)
    return first if first == last else f"{first} to {last}"


def _on(timeline: Timeline, coded: Coded) -> Dated:
    rows = timeline.rows.tolist()
    ends = {row: timeline.days[row].tolist() for row in set(rows)}
    texts = {row: spelled(Days(*map(date.fromordinal, e))) for row, e in ends.items() if e[0]}
    return Dated([texts.get(row, "") for row in rows], timeline.take(coded.codes.documents).span)
