"""A summary's records as JSON, for the page's script to list and search.

Of a row, only the text, the date, the rating and the compared column leave the input.
"""

import json
import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import NamedTuple

from markupsafe import Markup

from centrosum.errors import InputError
from centrosum.figures.coded import Coded
from centrosum.output.inert import ACTIVE, inert
from centrosum.output.report.part import Part
from centrosum.output.wording import name
from centrosum.readers.columns import cell_text
from centrosum.summary import Evidence, SummarySentence
from centrosum.text.document import Document

Sources = Mapping[str | None, str]
_Key = tuple[str, int, int]
"""A source, a row and an offset."""


class _Listed(NamedTuple):
    """A unit is a theme's index, then its span in `text` if it has one."""

    text: str
    facts: list[str]
    units: list[tuple[int, ...]]
    subjects: list[int]


def source_names(parts: list[Part]) -> Sources:
    """None if there is only one, and without their folders unless only those tell two apart."""
    sources = {each.source for part in parts for each in _cited(part) if each.source}
    is_plain = len({PurePath(source).name for source in sources}) == len(sources)
    return {s: PurePath(s).name if is_plain else s for s in sources if len(sources) > 1}


def place(at: Evidence, sources: Sources, sheet_row: int | None = None) -> str:
    """Only a spreadsheet's own number is called a row, so that a reader can go to it."""
    row = f"row {sheet_row}" if sheet_row else at.row and f"record {at.row}"
    within = [part for part in (at.speaker, row, at.page and f"page {at.page}") if part]
    found = [sources.get(at.source), *(within or [f"character {at.start:,}"])]
    return ", ".join(filter(None, found))


def as_json(part: Part, sources: Sources) -> Markup:
    summary, coded = part.summary, part.coded
    found = dict(_whole(part, coded, sources) if coded else _quoted(part, sources))
    keys, records = sorted(found), list(found.values())
    numbers = {key: number for number, key in enumerate(found)}
    subjects = {subject.id: at for at, subject in enumerate(summary.subjects)}
    themes = []
    for at, theme in enumerate(part.themes):
        is_proposed, closest = at >= len(summary.sentences), []
        subject = None if theme.subject is None else subjects.get(theme.subject)
        for member in _members(theme) if keys else ():
            key = keys[bisect_right(keys, _key(member)) - 1]
            record, start = found[key], member.start - key[2]
            if is_proposed or not coded:
                record.units.append((at, start, start + len(member.text)) if coded else (at,))
                record.subjects.extend([] if subject is None or coded else [subject])
            if any(unit[0] == at for unit in record.units):
                closest.append(numbers[key])
        tag = inert(f"#{theme.id} {name(theme)}")
        themes.append(
            {"text": inert(theme.text), "tag": tag, "side": theme.sentiment, "subject": subject}
            | {"isProposed": is_proposed, "closest": closest}
        )
    stored = {
        "name": inert(summary.name or ""),
        "noun": part.noun,
        "isWhole": coded is not None,
        "subjects": [inert(subject.label) for subject in summary.subjects],
        "themes": themes,
        "records": records,
    }
    # With no "<" in it, nothing can end the element that holds it.
    return Markup(
        json.dumps(stored, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    )


def _whole(part: Part, coded: Coded, sources: Sources) -> Iterator[tuple[_Key, _Listed]]:
    """A table's record is its cell, and that of running text is a sentence."""
    codes, documents = coded.codes, coded.table.documents
    units: list[list[tuple[int, ...]]] = [[] for _ in codes.documents]
    subjects: list[list[int]] = [[] for _ in codes.documents]
    stretches = codes.stretches.tolist() or [(0, 0)] * len(codes.records)
    for record, theme, span in zip(codes.records, codes.themes.tolist(), stretches, strict=True):
        units[record].append((theme, *span))
    for record, subject in zip(codes.subject_records, codes.subjects.tolist(), strict=True):
        subjects[record].append(subject)
    rows = zip(codes.documents.tolist(), codes.spans.tolist(), units, subjects, strict=True)
    for index, span, own, on in rows:
        document = documents[index]
        start, end = span if document.row is None else (0, len(document.text))
        where = document.page_at(start), document.speaker_at(start)
        whole = Evidence(
            document.text[start:end], document.source, document.row, start, end, *where
        )
        facts = [place(whole, sources, document.sheet_row), *_facts(part, coded, index)]
        marked = [(theme, a - start, b - start) if b else (theme,) for theme, a, b in own]
        listed = _Listed(_shown(whole.text), [inert(fact) for fact in facts if fact], marked, on)
        yield _key(whole), listed


def _facts(part: Part, coded: Coded, index: int) -> Iterator[str]:
    table = coded.table
    if part.dated:
        yield part.dated.texts[index]
    if table.ratings is not None and not math.isnan(rating := table.ratings[index]):
        yield f"rated {rating:g}"
    if table.strata and not table.strata.periods:
        yield _cell(table.documents[index], table.strata.column)


def _cell(document: Document, column: str) -> str:
    """Empty where records are compared by their file, which their place names already."""
    try:
        text = cell_text(document.record.cell(column)) if document.record else ""
    except InputError:
        return ""
    return text and f"{column}: {text}"


def _quoted(part: Part, sources: Sources) -> Iterator[tuple[_Key, _Listed]]:
    """A summary that has lost its rows still has its themes' closest units."""
    for member in _cited(part):
        assert isinstance(member, Evidence)
        yield _key(member), _Listed(_shown(member.text), [inert(place(member, sources))], [], [])


def _cited(part: Part) -> Iterator[Document | Evidence]:
    if part.coded:
        return iter(part.coded.table.documents)
    return (member for theme in part.themes for member in _members(theme))


def _members(theme: SummarySentence) -> tuple[Evidence, ...]:
    return theme.members or theme.evidence


def _key(at: Evidence) -> _Key:
    return at.source or "", at.row or 0, at.start


def _shown(text: str) -> str:
    """As `inert`, but with its line breaks, and of the same length so that spans still fit."""
    return ACTIVE.sub(lambda sign: sign[0] if sign[0] == "\n" else inert(sign[0]) or " ", text)
