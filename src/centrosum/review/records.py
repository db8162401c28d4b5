"""Finding records, and the themes to offer for one."""

from collections.abc import Callable, Sequence

import numpy as np

from centrosum.arrays import Floats, Integers, best_first
from centrosum.readers.columns import cell_text
from centrosum.study.study import Study
from centrosum.summary import SummarySentence, ThemeId
from centrosum.text.document import Document
from centrosum.themes.coding import theme_scores


def rows_on(study: Study, subject: str) -> list[int]:
    """A subject's rows, whether they are in one of its themes or not."""
    records, subjects = study.coding.subject_pairs
    index = [str(each.id) for each in study.codebook.subjects].index(subject)
    return [study.rows.numbers[record] for record in records[subjects == index].tolist()]


def matching(study: Study, rows: list[int], query: str) -> list[int]:
    """Those whose text has all of the words, or that have the query as a whole cell."""
    words = query.lower().split()

    def matches(row: int) -> bool:
        document, (start, end) = _document(study, row), study.records.spans[study.rows.record(row)]
        text = (document.text if document.row else document.text[start:end]).lower()
        cells = document.record.cells if document.record else ()
        return all(word in text for word in words) or any(
            cell_text(cell).lower().split() == words for cell in cells
        )

    return list(filter(matches, rows)) if words else rows


def place(study: Study, row: int) -> str:
    """Where the user's own file has it."""
    document = _document(study, row)
    return f"row {document.sheet_row or document.row}" if document.row else f"sentence {row}"


def own_cells(study: Study, row: int) -> list[tuple[str, str]]:
    """Those that are filled, but for the text's."""
    record = study.record(row)
    text = record.text.split()
    return [(name, cell) for name, cell in record.cells if cell.split() not in ([], text)]


def likeliest(study: Study, row: int) -> list[SummarySentence]:
    """Every theme: the record's own, and then the others by how near they came."""
    units, records = study.units.occurrences
    own = units[records == study.rows.record(row)]
    return _ranked(study, own, study.record(row).themes, np.max)


def neighbours(study: Study, theme: SummarySentence) -> list[SummarySentence]:
    """The other themes, by how near this one's units came to them."""
    members = study.coding.members([each.id for each in study.codebook.themes].index(theme.id))
    return _ranked(study, members, [theme.id], np.mean)[1:]


def _ranked(study: Study, units: Integers, first: Sequence[ThemeId], pool: Callable[..., Floats]) -> list[SummarySentence]:
    scores = theme_scores(study.units, study.codebook, units)
    nearest = best_first(pool(scores, axis=0)).tolist() if len(units) else range(scores.shape[1])
    ids = dict.fromkeys([*first, *(study.codebook.themes[at].id for at in nearest)])
    themes = {theme.id: theme for theme in study.summary.sentences}
    return [themes[name] for name in ids]


def _document(study: Study, row: int) -> Document:
    return study.records.table.documents[int(study.records.documents[study.rows.record(row)])]
