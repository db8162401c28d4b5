"""Users' files and Python objects as documents, one format a module."""

from collections.abc import Iterable

from centrosum.readers.inputs import list_files, read_documents
from centrosum.readers.objects import as_documents
from centrosum.text.document import Document

__all__ = ["as_documents", "group_documents", "list_files", "read_documents"]


def group_documents(documents: Iterable[Document]) -> list[tuple[str | None, list[Document]]]:
    """Gather documents by their group, in the order in which the groups first appear."""
    groups: dict[str | None, list[Document]] = {}
    for document in documents:
        groups.setdefault(document.group, []).append(document)
    return list(groups.items())
