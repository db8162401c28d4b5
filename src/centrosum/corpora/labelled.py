"""Documents with themes that people labelled, as JSON Lines: `id`, `documents` and `labels`."""

from pathlib import Path
from typing import NamedTuple

from centrosum.corpora.jsonl import identified, records
from centrosum.errors import InputError


class LabelledGroup(NamedTuple):
    id: str
    documents: list[str]
    labels: list[frozenset[str]]
    """Empty for a document that belongs to no theme."""


def labelled_files(path: Path) -> list[Path]:
    """The file itself, or a folder's files, where they have labels and no reference summaries."""
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path] * path.is_file()
    labelled = []
    for file in files:
        place, first = next(records(file), ("", {}))
        if "labels" in first and "references" not in first:
            if "documents" not in first:
                raise InputError(f"{place}: 'documents' is missing")
            labelled.append(file)
    return labelled


def read_labelled(path: Path, split: str = "all") -> list[LabelledGroup]:
    groups = []
    for place, identifier, record in identified(path):
        documents, labels = record.get("documents"), record.get("labels")
        if not isinstance(documents, list) or not all(isinstance(d, str) for d in documents):
            raise InputError(f"{place}: 'documents' must be a list of strings")
        if not isinstance(labels, list) or len(labels) != len(documents):
            raise InputError(f"{place}: 'labels' must have one entry for each document")
        if (own := record.get("split", "test")) not in ("validation", "test"):
            raise InputError(f'{place}: \'split\' must be "validation" or "test", not {own!r}')
        lists = (each if isinstance(each, list) else [each] for each in labels)
        named = [frozenset(str(name) for name in each if name not in (None, "")) for each in lists]
        if not any(text.strip() for text in documents):
            raise InputError(f"{place}: 'documents' holds no text")
        if not any(named):
            raise InputError(f"{place}: no document has a label")
        if split in ("all", own):
            groups.append(LabelledGroup(identifier, documents, named))
    if not groups:
        raise InputError(f"{path}: no groups in the {split} split")
    return groups
