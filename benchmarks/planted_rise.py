"""Whether --compare-by marks a real rise, and leaves chance alone.

python benchmarks/planted_rise.py $CENTROSUM_DATA/themes/banking77.jsonl [MODE]

Two periods of 1,000 labelled records are drawn from the file. 5% of the first and 12% of the second
carry one label, and no others do. Each label of 100 records or more takes its turn, up to ten, and
one with fewer than 170 repeats some. The rise is found if a theme is marked as rising, and most of
that theme's records carry the label. With the periods shuffled, nothing should be marked.
"""

import json
import logging
import random
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from centrosum import Summarizer, Summary
from centrosum.encoders import load_encoder
from centrosum.encoders.base import Encoder

RECORDS, PLANTED, SHUFFLES = 1000, {"2026-Q1": 50, "2026-Q2": 120}, 20
LABELS, SMALLEST_LABEL = 10, 100
Answer = tuple[str, list[str]]
Rows = list[dict[str, object]]


def remembering(encoder: Encoder) -> Encoder:
    """The samples overlap, and no sentence need be encoded twice."""
    encode, known = encoder.encode, {}

    def recall(texts: Sequence[str]) -> np.ndarray:
        if new := sorted({*texts} - known.keys()):
            known.update(zip(new, encode(new), strict=True))
        return np.array([known[text] for text in texts]).reshape(-1, encoder.dimension)

    encoder.encode = recall
    return encoder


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
    """For each theme that is marked as rising, the share of its records that were planted."""
    rows = summary.coded_frame()
    members = rows.theme_ids.str.get_dummies(";").astype(bool)
    rising = (change for change in summary.comparison.changes if change.is_higher)
    return [(rows.planted[members[str(change.id)]].mean(), change.text) for change in rising]


def main(path: str, mode: str | None = None) -> None:
    logging.disable(logging.WARNING)
    groups = map(json.loads, Path(path).read_text("utf-8").splitlines())
    answers = [pair for g in groups for pair in zip(g["documents"], g["labels"], strict=True)]
    sizes = Counter(label for _, labels in answers for label in labels)
    draw = random.Random(0)
    labels = [label for label, size in sizes.most_common(LABELS) if size >= SMALLEST_LABEL]
    samples = [sample(answers, label, draw) for label in labels]
    summarizer = Summarizer(mode, encoder=remembering(load_encoder("minilm")))

    found = 0
    for label, rows in zip(labels, samples, strict=True):
        marked = rises(summarizer.summarize(rows, compare_by="period"))
        found += any(share > 0.5 for share, _ in marked)
        told = " ".join(f"{text} ({share:.0%} planted)" for share, text in marked)
        print(f"{label}: {told or 'nothing marked'}", flush=True)
    print(f"The rise was found for {found} of {len(labels)} labels.")

    alarms = 0
    for rows in islice(cycle(samples), SHUFFLES):
        periods = draw.sample([row["period"] for row in rows], len(rows))
        shuffled = [row | {"period": period} for row, period in zip(rows, periods, strict=True)]
        alarms += bool(summarizer.summarize(shuffled, compare_by="period").comparison.changes)
    print(f"With the periods shuffled, something was marked in {alarms} of {SHUFFLES} runs.")


if __name__ == "__main__":
    main(*sys.argv[1:])
