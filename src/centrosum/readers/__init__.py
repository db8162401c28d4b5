"""Users' files and Python objects as documents, one format a module."""

from centrosum.readers.inputs import list_files, read_documents
from centrosum.readers.objects import as_documents

__all__ = ["as_documents", "list_files", "read_documents"]
