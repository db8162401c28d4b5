"""Finding records, and saying where they are from."""

from centrosum.readers.columns import cell_text
from centrosum.study.study import Study
from centrosum.text.document import Document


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


def _document(study: Study, row: int) -> Document:
    return study.records.table.documents[int(study.records.documents[study.rows.record(row)])]
