"""A user, played from the labelled groups, for the benchmarks of corrections and of the audit."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from tune import DATA, LABELLED, plain_codebook

from centrosum import Study, Summarizer
from centrosum.corpora.labelled import read_labelled
from centrosum.themes.codebook import Codebook, Theme

STARTS = ("found", "written")
"""The themes that centrosum finds, or a codebook of one plain sentence for each label."""


@dataclass(frozen=True)
class Played:
    """`truth` has a line for each record of the study, and a column for each of its themes."""

    file: str
    study: Study
    truth: np.ndarray
    texts: list[str]

    def answers(self, rows):
        ids, records = [theme.id for theme in self.study.codebook.themes], self.study.rows.records
        return {row: [ids[at] for at in np.flatnonzero(self.truth[records[row]])] for row in rows}


def played_groups(split, least_rows, starts=STARTS):
    """For each start, the groups that have so many rows."""
    summarizer, found = Summarizer("extractive"), {start: [] for start in starts}
    for file in LABELLED:
        for group in read_labelled(DATA / "themes" / f"{file}.jsonl", split):
            if len(group.documents) < least_rows:
                continue
            study = summarizer.study(group.documents, genre="feedback")
            documents, labels = study.records.documents, plain_codebook(group)
            texts = [group.documents[at] for at in documents]
            for start in starts:
                begun, order = (_tidied if start == "found" else _written)(study, labels)
                truth = np.array([[at in labels[label][1] for label in order] for at in documents])
                found[start].append(Played(file, begun, truth, texts))
    return found


def _written(study, labels):
    themes = (Theme(number, text) for number, (text, _) in enumerate(labels, 1))
    return replace(study, codebook=Codebook(tuple(themes))), range(len(labels))


def _tidied(study, labels):
    """The user merges the themes of each label, ignores the others, and adds those it lacks."""
    under, homes = {}, {}
    for theme in study.codebook.themes:
        rows = [row - 1 for row in study.rows_in(theme.id)]
        votes = Counter({at: len(own.intersection(rows)) for at, (_, own) in enumerate(labels)})
        label, count = votes.most_common(1)[0]
        under.setdefault(label if 2 * count > len(rows) else None, []).append(theme.id)
    for theme in under.pop(None, ()):
        study = study.ignore(theme)
    for label, (text, _) in enumerate(labels):
        if label not in under:
            study = study.add(text)
        elif len(under[label]) > 1:
            study = study.merge(under[label])
        homes[under[label][0] if label in under else study.codebook.themes[-1].id] = label
    return study, [homes[theme.id] for theme in study.codebook.themes]


def coded(study):
    """In the form of `Played.truth`."""
    found = np.zeros((len(study.records), len(study.codebook.themes)), bool)
    found[study.coding.pairs] = True
    return found


def mean_by_file(groups, figures):
    """Each file's mean over its groups, and last the mean of those."""
    files = dict.fromkeys(each.file for each in groups)
    means = {
        file: np.mean([f for g, f in zip(groups, figures, strict=True) if g.file == file], axis=0)
        for file in files
    }
    return means | {"Mean": np.mean(list(means.values()), axis=0)}
