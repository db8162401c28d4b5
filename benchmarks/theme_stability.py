"""How far themes move with the seed or the sample, and whether a small planted theme is found.

    python benchmarks/theme_stability.py [--sizes 2000 20000] [--trials 10]

The records are clothing reviews, and a patients' survey from the validation split. A planted theme
is 5% of the sentences, and all make one point of a bank's customers. Themes are compared as sets of
records. It reads CENTROSUM_DATA.
"""

import argparse
import gzip
import json
import os
import random
from collections import defaultdict
from pathlib import Path
from statistics import mean

from reading_inputs import INPUTS

from centrosum import Summarizer
from centrosum.corpora.labelled import read_labelled
from centrosum.research.evaluation.theme_scores import matched_f1, overlap
from centrosum.text.document import Document
from centrosum.text.sentences import Sentences

DATA = Path(os.environ.get("CENTROSUM_DATA", "."))
RECORDS, DROPPED, SAMPLES = 1500, 0.1, 3
LOST = 0.02
PLANTED, FOUND = 0.05, 0.5


def themes(summarizer, texts, **options):
    """Each theme's records, by their place in `texts`."""
    found = defaultdict(set)
    for row, ids in enumerate(summarizer.summarize(texts, **options).coded_frame().theme_ids):
        for name in filter(None, ids.split(";")):
            found[name].add(row)
    return list(found.values())


def agreement(one, other):
    """A theme that has no match counts as 0, in whichever run it is."""
    return matched_f1(*sorted((one, other), key=len, reverse=True))


def stability(summarizer, reseeded, texts):
    whole, scores = themes(summarizer, texts), []
    for seed in range(SAMPLES):
        kept = random.Random(seed).sample(range(len(texts)), round((1 - DROPPED) * len(texts)))
        part = themes(summarizer, [texts[row] for row in kept])
        part = [{kept[row] for row in theme} for theme in part]
        scores.append(agreement([theme.intersection(kept) for theme in whole], part))
    return agreement(whole, themes(reseeded, texts)), scores


def statements_kept():
    """In the default mode, on the validation inputs of the blind reading."""
    summarizer, kept = Summarizer(), []
    for _, records in INPUTS["validation"].values():
        texts = records()
        first = {theme.text for theme in summarizer.summarize(texts).sentences[:10]}
        for seed in range(SAMPLES):
            part = random.Random(seed).sample(texts, round((1 - LOST) * len(texts)))
            kept.append(
                len(first & {theme.text for theme in summarizer.summarize(part).sentences[:10]})
            )
    return f"{mean(kept):.1f} on average, {min(kept)} to {max(kept)}"


def planted_f1(summarizer, background, point, size, seed):
    """A point has at most 100 wordings, so a large planted theme repeats them."""
    draw, count = random.Random(seed), round(PLANTED * size)
    wordings = draw.sample(point, len(point))
    texts = [wordings[at % len(point)] for at in range(count)]
    texts += draw.sample(background, size - count)
    return max(overlap(set(range(count)), found) for found in themes(summarizer, texts, lines=True))


def points():
    """The intents of the validation groups, those with the most wordings first."""
    wordings = defaultdict(set)
    for group in read_labelled(DATA / "themes" / "banking77.jsonl", "validation"):
        for text, labels in zip(group.documents, group.labels, strict=True):
            for label in labels:
                wordings[label].add(" ".join(text.split()))
    return sorted(map(sorted, wordings.values()), key=lambda texts: (-len(texts), texts))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="*", default=[2000, 20000], help="in sentences")
    parser.add_argument("--trials", type=int, default=10, help="each plants another point")
    flags = parser.parse_args()
    summarizer, reseeded = (Summarizer("extractive", seed=n) for n in (0, 1))
    print(f"with {LOST:.0%} dropped, first ten statements kept: {statements_kept()}", flush=True)
    with gzip.open(DATA / "text" / "clothing.jsonl.gz", "rt", encoding="utf-8") as file:
        reviews = [json.loads(line)["text"] for line in file][::-1]

    surveys = read_labelled(DATA / "themes" / "nhs.jsonl", "validation")
    inputs = {"clothing": reviews[:RECORDS]} | {f"nhs {g.id}": g.documents for g in surveys}
    for name, texts in inputs.items():
        seeds, parts = stability(summarizer, reseeded, texts)
        print(
            f"{name}, {len(texts):,} records: matched F1 {100 * seeds:.0f} between seeds, "
            f"{100 * mean(parts):.0f} with {DROPPED:.0%} dropped (least {100 * min(parts):.0f})",
            flush=True,
        )

    documents = [Document(text, row=row) for row, text in enumerate(reviews)]
    most = max(flags.sizes, default=0)
    background = Sentences.split(documents[: most // 2], "en", False).texts[:most]
    planted = points()[: flags.trials]
    for size in flags.sizes:
        scores = [planted_f1(summarizer, background, p, size, n) for n, p in enumerate(planted)]
        print(
            f"planted in {size:,} sentences: found in {sum(f1 >= FOUND for f1 in scores)} of "
            f"{len(scores)} trials, mean F1 {100 * mean(scores):.0f}; "
            f"{len(planted[-1])} to {len(planted[0])} wordings",
            flush=True,
        )


if __name__ == "__main__":
    main()
