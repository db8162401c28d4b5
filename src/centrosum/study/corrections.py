"""`--corrections`: a coded file whose `theme_ids` were edited, and perhaps sorted or cut down."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from centrosum.errors import InputError
from centrosum.figures.coded import QUESTION, Coded, Header
from centrosum.readers import read_documents
from centrosum.readers.columns import cell_text
from centrosum.study.bundle import Bundle
from centrosum.study.edits import Check
from centrosum.study.rows import theme_ids
from centrosum.study.study import Study
from centrosum.summary import THEME_COLUMNS, ThemeId
from centrosum.text.record import key

_IDS, _TEXT, _SUBJECTS = map(key, ("theme_ids", "theme_text", "subject_ids"))
_COMPARED = 500
"""Characters of a cell. A spreadsheet may cut a very long one."""
_MOST_VERSIONS = 12

Cells = dict[str, str]


@dataclass(frozen=True)
class _Line:
    """A row of a coded file. `row` is a study's, or else the one that a spreadsheet shows."""

    row: int | None
    cells: Cells
    study: int | None = None


def corrected(bundle: Bundle, path: Path) -> tuple[Bundle, int]:
    """Also says how many rows were corrected."""
    tables = [table for _, table in bundle.groups]
    added = [*THEME_COLUMNS, *[QUESTION] * any(table.question for table in tables)]
    header = Header((d for table in tables for d in table.documents), added, bundle.with_source)
    ours = [line for at, s in enumerate(bundle.studies) for line in _lines(s, header, at)]
    own = [name for name in ours[0].cells if name not in map(key, THEME_COLUMNS)]
    main = max(own, key=lambda name: sum(map(len, {line.cells[name] for line in ours})))
    theirs = _read(path, next(name for name in header.names if key(name) == main))
    edited: list[dict[int, _Line]] = [{} for _ in bundle.studies]
    for line, match in zip(theirs, _matched(ours, theirs, own, main), strict=True):
        if match and match.study is not None and match.row is not None:
            edited[match.study][match.row] = line
        elif line.cells[_IDS]:
            raise InputError(
                f"{path}: row {line.row} is no record of this study with text; "
                "edit only the column theme_ids"
            )
    codes = [
        _changes(s, lines, header, path) for s, lines in zip(bundle.studies, edited, strict=True)
    ]
    studies = tuple(study.correct(each) for study, each in zip(bundle.studies, codes, strict=True))
    return replace(bundle, studies=studies), sum(map(len, codes))


def _lines(study: Study, header: Header, number: int | None = None) -> Iterator[_Line]:
    summary = study.summary
    assert isinstance(summary.coded, Coded)
    documents, rows = study.records.table.documents, iter(study.rows.numbers)
    with_text = {id(documents[at]) for at in study.records.documents.tolist()}
    for row in summary.coded.rows(summary):
        cells = _cells(header.names, header.cells(row))
        yield _Line(next(rows) if id(row[1]) in with_text else None, cells, number)


def _cells(names: Sequence[str], cells: Sequence[object]) -> Cells:
    """As they are after a spreadsheet has had them."""
    texts = (re.sub(r"[\s\x00-\x1f]+", " ", cell_text(cell)).strip().lstrip("' ") for cell in cells)
    return {key(name): text[:_COMPARED] for name, text in zip(names, texts, strict=True)}


def _read(path: Path, text_column: str) -> list[_Line]:
    found = [
        _Line(document.sheet_row or document.row, _cells(row.names, row.cells))
        for document in read_documents([path], text_column=text_column, keep_records=True)
        if (row := document.record) and _IDS in map(key, row.names)
    ]
    if not found:
        raise InputError(f"{path}: has no rows under a column theme_ids; edit a file from --coded")
    return found


def _matched(
    ours: list[_Line], theirs: list[_Line], columns: list[str], main: str
) -> list[_Line | None]:
    """By the text, and by each column that the spreadsheet did not respell, as it does dates."""
    known = {name: {line.cells[name] for line in ours} for name in columns}
    found = [line for line in theirs if line.cells.get(main) in known[main]]
    same = [name for name in columns if all(line.cells.get(name) in known[name] for line in found)]
    waiting: dict[tuple[str | None, ...], deque[_Line]] = defaultdict(deque)
    for line in ours:
        waiting[*map(line.cells.get, same)].append(line)
    queues = (waiting[*map(line.cells.get, same)] for line in theirs)
    return [queue.popleft() if queue else None for queue in queues]


def _changes(
    study: Study, lines: dict[int, _Line], header: Header, path: Path
) -> dict[int, tuple[ThemeId, ...]]:
    written, found = _as_written(study, lines, header), {}
    for row, line in lines.items():
        names = _names(line.cells[_IDS], study)
        if {*names} == {*_names(written[row][_IDS], study)}:
            continue
        try:
            ids = theme_ids(study.codebook, names)
        except InputError as error:
            raise InputError(f"{path}: row {line.row}: {error}") from None
        if row not in study.answers or {*study.answers[row].themes} != {*ids}:
            found[row] = ids
    return found


def _as_written(study: Study, lines: dict[int, _Line], header: Header) -> dict[int | None, Cells]:
    """The rows before the user edited them.

    The study may have learned since. A row that only differs for that reason is no correction,
    so this looks for the version whose `theme_text` and `subject_ids` the file has.
    """
    best: tuple[int, dict[int | None, Cells]] | None = None
    lengths = [at for at, edit in enumerate(study.edits) if not isinstance(edit, Check)][::-1]
    for length in dict.fromkeys([len(study.edits), *lengths[:_MOST_VERSIONS], 0]):
        written = {line.row: line.cells for line in _lines(study.after(length), header)}
        differing = sum(
            line.cells.get(name, written[row][name]) != written[row][name]
            for row, line in lines.items()
            for name in (_TEXT, _SUBJECTS)
        )
        if best is None or differing < best[0]:
            best = differing, written
        if not differing:
            break
    assert best is not None
    return best[1]


def _names(cell: str, study: Study) -> list[str]:
    """People also part ids with commas or spaces, which an id of their own may hold."""
    ids = {str(theme.id).casefold() for theme in study.codebook.themes}
    parts = (part.strip() for part in cell.casefold().split(";"))
    names = (n for part in parts for n in ([part] if part in ids else re.split(r"[,\s]+", part)))
    return [re.sub(r"^(\d+)\.0$", r"\1", name) for name in names if name]
