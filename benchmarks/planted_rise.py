"""Whether --compare-by marks a real rise, and leaves chance alone.

python benchmarks/planted_rise.py $CENTROSUM_DATA/themes/nhs.jsonl [validation|test] [MODE]

Two periods of 1,000 labelled records are drawn from the split's groups. 5% of the first and 12% of
the second carry one label, and no others do. Each label of 60 records or more takes its turn, up to
ten, and records are repeated where there are too few. The rise is found if a theme or a subject is
marked as rising, and most of its records carry the label. With the periods shuffled, nothing
should be marked. Two periods of one size have no say in the themes, so those are found only once.
"""

import json
import logging
import random
import sys
from collections import Counter
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from centrosum import Study, Summarizer, Summary

RECORDS, PLANTED, SHUFFLES = 1000, {"2026-Q1": 50, "2026-Q2": 120}, 200
LABELS, SMALLEST_LABEL = 10, 60
Answer = tuple[str, list[str]]
Rows = list[dict[str, object]]


def sample(answers: list[Answer], label: str, draw: random.Random) -> Rows:
    pools = {
        planted: [text for text, labels in answers if (label in labels) == planted]
        for planted in (True, False)
    }
    for pool in pools.values():
        draw.shuffle(pool)
    texts = {planted: cycle(pool) for planted, pool in pools.items()}
    return [
        {"period": period, "planted": planted, "text": next(texts[planted])}
        for period, count in PLANTED.items()
        for planted in [True] * count + [False] * (RECORDS - count)
    ]


def rises(summary: Summary) -> list[tuple[float, str]]:
    """For each theme or subject that is marked as rising, the share of it that was planted."""
    rows, compared, found = summary.coded_frame(), summary.comparison, []
    marked = {"theme_ids": compared.changes, "subject_ids": compared.subject_changes}
    for column, changes in marked.items():
        members = rows[column].str.get_dummies(";").astype(bool)
        found += [(rows.planted[members[str(c.id)]].mean(), c.text) for c in changes if c.is_higher]
    return found


def is_marked_by_chance(study: Study, draw: random.Random) -> bool:
    table, summary = study.records.table, study.summary
    order = np.array(draw.sample(range(len(table.documents)), len(table.documents)))
    records = replace(study.records, table=replace(table, strata=table.strata.take(order)))
    return bool(records.comparison(summary.sentences, summary.subjects, study.coding).all_changes)


def main(path: str, split: str = "test", mode: str = "extractive") -> None:
    logging.disable(logging.WARNING)
    lines = Path(path).read_text("utf-8").splitlines()
    groups = [group for group in map(json.loads, lines) if group["split"] == split]
    answers = [pair for g in groups for pair in zip(g["documents"], g["labels"], strict=True)]
    sizes = Counter(label for _, labels in answers for label in labels)
    draw = random.Random(0)
    labels = [label for label, size in sizes.most_common(LABELS) if size >= SMALLEST_LABEL]
    samples = [sample(answers, label, draw) for label in labels]
    summarizer = Summarizer(mode)

    found = alarms = 0
    for label, rows in zip(labels, samples, strict=True):
        study = summarizer.study(rows, compare_by="period")
        marked = rises(study.summary)
        alarms += sum(is_marked_by_chance(study, draw) for _ in range(SHUFFLES))
        found += any(share > 0.5 for share, _ in marked)
        told = " ".join(f"{text} ({share:.0%} planted)" for share, text in marked)
        print(f"{label}: {told or 'nothing marked'}", flush=True)
    print(f"The rise was found for {found} of {len(labels)} labels.")
    runs = SHUFFLES * len(labels)
    print(f"With the periods shuffled, something was marked in {alarms} of {runs} runs.")


if __name__ == "__main__":
    main(*sys.argv[1:])
