"""Sheets on which statements are read blind, and the shares of their labels.

    python benchmarks/blind_reading.py sheets FOLDER SPLIT [CHECKPOINT...]
    python benchmarks/blind_reading.py score FOLDER     # reads FOLDER/labels-*.txt

The systems are the checkpoints, and the same flow with quotes only. Each input gives its first ten
themes, each with ten members drawn at random. A reader labels them as for `fit_check.py`.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from reading_inputs import inputs

from centrosum import Summarizer
from centrosum.system.files import shipped, write_text

THEMES, MEMBERS, PER_SHEET, MANY = 10, 10, 120, 100
LABELS = {"u": "usable", "n": "narrow", "e": "empty", "b": "broken", "f": "false"}


def themes(summarizer, records, random):
    summary = summarizer.summarize([{"text": text} for text in records], with_map=True)
    for theme in summary.sentences[:THEMES]:
        members = [member.text for member in theme.members]
        yield (
            theme.text,
            theme.kind,
            [members[i] for i in random.permutation(len(members))[:MEMBERS]],
        )


def sheets(folder, split, *checkpoints, chosen=None):
    from centrosum.themes import report

    report.MOST_MEMBERS = 10**9  # The draw is from all of them.
    systems = {"quotes": Summarizer("extractive")}
    for checkpoint in checkpoints or [shipped("checkpoints", "default")]:
        systems[Path(checkpoint).name] = Summarizer(checkpoint=checkpoint)
    random, items = np.random.default_rng(0), []
    for name, about, records in chosen or inputs(split):
        if len(records) >= MANY:
            for system, summarizer in systems.items():
                items += [(system, name, about, *t) for t in themes(summarizer, records, random)]
    items = [items[index] for index in random.permutation(len(items))]
    blocks = [
        "\n".join([f"## {number}: {about}", *(f"- {m[:220]}" for m in members), f"1 {text}"])
        for number, (_, _, about, text, _, members) in enumerate(items)
    ]
    for start in range(0, len(blocks), PER_SHEET):
        sheet = folder / f"sheet-{start // PER_SHEET:02d}.txt"
        write_text(sheet, "\n\n".join(blocks[start : start + PER_SHEET]) + "\n")
    key = [(system, name, text, kind) for system, name, _, text, kind, _ in items]
    write_text(folder / "key.json", json.dumps(key))


def labelled(folder):
    key = json.loads((folder / "key.json").read_bytes())
    for file in sorted(folder.glob("labels-*.txt")):
        for number, mark in map(str.split, filter(str.strip, file.read_text().splitlines())):
            yield *key[int(number)], LABELS[mark[-1]]


def readings(folder, by_kind=False):
    """Each system's percentages, and its number of themes."""
    tallies = defaultdict(Counter)
    for system, name, _, kind, label in labelled(folder):
        tallies[f"{system}, {name.split()[0]}" if by_kind else system].update([label, kind, "all"])
    return {
        system: {
            name: round(100 * tally[name] / tally["all"], 1)
            for name in (*LABELS.values(), "decoded")
        }
        | {"themes": tally["all"]}
        for system, tally in sorted(tallies.items())
    }


def score(folder):
    for system, shares in (readings(folder) | readings(folder, by_kind=True)).items():
        print(f"{system:24}", "  ".join(f"{name} {share:5}" for name, share in shares.items()))


if __name__ == "__main__":
    {"sheets": sheets, "score": score}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
