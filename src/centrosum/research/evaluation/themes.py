"""Score centrosum's themes and its peers' on labelled files."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from centrosum.corpora.labelled import LabelledGroup
from centrosum.errors import InputError, import_extra
from centrosum.readers import read_documents
from centrosum.readers.columns import cell_text
from centrosum.research.evaluation import markdown
from centrosum.research.evaluation.systems import System, tracked
from centrosum.research.evaluation.theme_peers import THEME_PEERS, peer_themes, peer_title
from centrosum.research.evaluation.theme_scores import (
    Themes,
    ThemeScore,
    coded_sets,
    major_labels,
    score_themes,
)
from centrosum.text.record import folded

FORMAT_VERSION = 1
_OURS = "centrosum"

Finder = Callable[[Sequence[str]], tuple[Themes, Themes]]
"""From documents to their themes and their subjects."""


def read_table(path: Path, label_column: str, text_column: str | None) -> LabelledGroup:
    """Any table that can be summarized, as one group. Semicolons part a row's labels."""
    documents = list(read_documents([path], text_column=text_column, keep_records=True))
    if not all(document.record for document in documents):
        raise InputError(f"{path}: not a table, so it has no column '{label_column}'")
    cells = [each.record.cell(label_column, each.source) for each in documents if each.record]
    lists = (cell if isinstance(cell, list) else cell_text(cell).split(";") for cell in cells)
    labels = [frozenset(folded(cell_text(name)) for name in names) - {""} for names in lists]
    if all(folded(d.text) == folded(cell_text(c)) for d, c in zip(documents, cells, strict=True)):
        raise InputError(f"{path}: no text beside the labels; name its column with --text-column")
    return LabelledGroup(path.stem, [document.text for document in documents], labels)


def evaluate(
    files: Mapping[Path, Sequence[LabelledGroup]], system: System, only: Collection[str], split: str
) -> dict[str, Any]:
    """A file's score is the mean over its groups, and a system's the mean over the files."""
    for path, groups in files.items():
        for group in groups:
            if not major_labels(group.labels):
                raise InputError(f"{path}: no label holds 3% of the documents of '{group.id}'")
    systems = {}
    for title, find in _finders(system, only).items():
        scored = {}
        for path, groups in files.items():
            scores = {
                group.id: score_themes(group.labels, *find(group.documents))._asdict()
                for group in tracked(f"{title}: {path.stem}", groups)
            }
            scored[str(path)] = _mean(scores.values()) | {"groups": scores}
        systems[title] = _mean(scored.values()) | {"files": scored}
    described = {"centrosum": version("centrosum"), "split": split, "system": system.options}
    return {"format_version": FORMAT_VERSION, **described, "scores": systems}


def _mean(scores: Collection[dict[str, Any]]) -> dict[str, Any]:
    return {name: float(np.mean([each[name] for each in scores])) for name in ThemeScore._fields}


def _finders(system: System, only: Collection[str]) -> dict[str, Finder]:
    known = [_OURS, *THEME_PEERS]
    for name in set(only) - set(known):
        raise InputError(f"unknown system '{name}': choose from {', '.join(known)}")
    names = [name for name in known if name in (only or known)]
    if "bertopic" in names and find_spec("bertopic") is None:
        if only:
            import_extra("bertopic", "peers", "BERTopic")
        logging.getLogger("centrosum").warning("BERTopic is left out: it needs the 'peers' extra")
        names.remove("bertopic")
    finders = {_OURS: _our_themes(system)} if _OURS in names else {}
    seed = system.seed or 0
    return finders | {peer_title(n): partial(peer_themes, n, seed) for n in names if n != _OURS}


def _our_themes(system: System) -> Finder:
    summarize = system.summarizer()
    return lambda documents: coded_sets(summarize(documents))


def as_table(record: dict[str, Any], per_group: bool) -> str:
    """Lay out `evaluate`'s record as Markdown, with a column for each system."""
    systems = list(record["scores"].values())
    rows, groups = [], 0
    for path, file in systems[0]["files"].items():
        files = [system["files"][path] for system in systems]
        rows.append(_row(Path(path).stem, files))
        groups += len(file["groups"])
        for name in file["groups"] if per_group else ():
            rows.append(_row(f"… {name}", [each["groups"][name] for each in files]))
    if len(systems[0]["files"]) > 1:
        rows.append(_row("Mean of files", systems))
    options = ", ".join(f"{name} {value}" for name, value in record["system"].items())
    caption = (
        "Theme F1 / purity × 100 (F1 without subjects; number of themes). "
        f"Split: {record['split']}; groups: {groups}; "
        f"centrosum {record['centrosum']}, {options or 'no options'}."
    )
    return f"{markdown.table(['File', *record['scores']], rows)}\n\n{markdown.escape(caption)}\n"


def _row(name: str, scores: Sequence[dict[str, Any]]) -> list[str]:
    cells = (
        f"{100 * s['f1']:.1f} / {100 * s['purity']:.1f} "
        f"({100 * s['themes_f1']:.1f}; {s['themes']:.0f})"
        for s in scores
    )
    return [markdown.escape(name), *cells]
