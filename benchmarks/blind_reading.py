"""Sheets on which whole summaries are read blind, and the shares of their labels.

    python benchmarks/blind_reading.py sheets FOLDER SPLIT [CHECKPOINT...]
    python benchmarks/blind_reading.py collect FOLDER NAME   # FOLDER/labels-*.txt to readings/
    python benchmarks/blind_reading.py score NAME

The systems are the checkpoints, and the same flow with quotes only. A sheet has the first ten
themes of several summaries, shuffled, each theme with ten members drawn from all of its members.
readings/rubric.md is what a reader is told, and readings/main-points.json was written beforehand.
"""

import csv
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from reading_inputs import INPUTS

from centrosum import Summarizer
from centrosum.corpora.written import sentence_identity
from centrosum.system.files import shipped, write_text

THEMES, MEMBERS, PER_SHEET = 10, 10, 5
LABELS = {each[0]: each for each in ("specific", "vague", "narrow", "repeat", "broken", "false")}
READINGS = Path(__file__).with_name("readings")


def block(number, name, about, study):
    points = json.loads((READINGS / "main-points.json").read_bytes())[name]
    lines = [f"# Summary {number}: {about}"]
    places = {theme.id: at for at, theme in enumerate(study.codebook.themes)}
    for place, theme in enumerate(study.summary.sentences[:THEMES], 1):
        members = np.random.default_rng(place).permutation(study.coding.members(places[theme.id]))
        lines.append(f"\n## {place}. {theme.text}")
        lines += [f"- {study.units.texts[row][:200]}" for row in members[:MEMBERS]]
    return "\n".join([*lines, "\nMain points:", *(f"P{at} {p}" for at, p in enumerate(points, 1))])


def sheets(folder, split, *checkpoints):
    systems = {"quotes": Summarizer("extractive")}
    for checkpoint in checkpoints or [shipped("checkpoints", "default")]:
        if checkpoint != "none":
            systems[Path(checkpoint).name] = Summarizer(checkpoint=checkpoint)
    pairs = [(system, name) for system in systems for name in INPUTS[split]]
    blocks, key = [], []
    for number, at in enumerate(np.random.default_rng(0).permutation(len(pairs))):
        (system, name), (about, records) = pairs[at], INPUTS[split][pairs[at][1]]
        study = systems[system].study(records())
        blocks.append(block(number, name, about, study))
        key.append([system, name, [(t.kind, t.text) for t in study.summary.sentences[:THEMES]]])
    for start in range(0, len(blocks), PER_SHEET):
        sheet = Path(folder, f"sheet-{start // PER_SHEET}.txt")
        write_text(sheet, "\n\n\n".join(blocks[start : start + PER_SHEET]) + "\n")
    write_text(Path(folder, "key.json"), json.dumps(key))


def collect(folder, name):
    """A reader's line is `3 | s s v n s s r s b s | 1 2 5`. A quote is named by its hash."""
    key, rows = json.loads(Path(folder, "key.json").read_bytes()), []
    for file in sorted(Path(folder).glob("labels-*.txt")):
        for line in filter(str.strip, file.read_text().splitlines()):
            number, marks, found = (part.split() for part in line.split("|"))
            system, source, themes = key[int(number[0])]
            reader = file.stem.split("-")[1]
            for (kind, text), mark in zip(themes, marks, strict=True):
                shown = text if kind == "decoded" else f"@{sentence_identity(text):x}"
                rows.append([system, source, reader, kind, LABELS[mark], shown])
            rows.append([system, source, reader, "main points", len(found), " ".join(found)])
    lines = ["\t".join(map(str, row)) for row in sorted(rows, key=lambda row: row[:3])]
    write_text(READINGS / f"{name}.tsv", "\n".join(lines) + "\n")
    score(name)


def shares(name):
    """For each system, in per cent."""
    tallies = defaultdict(Counter)
    with (READINGS / f"{name}.tsv").open(encoding="utf-8") as file:
        for system, _, _, kind, label, _ in csv.reader(
            file, delimiter="\t", quoting=csv.QUOTE_NONE
        ):
            if kind == "main points":
                tallies[system].update(found=int(label), points=8)
            else:
                tallies[system].update([label, kind, "all"])
    return {
        system: {
            label: 100 * tally[label] / tally["all"] for label in (*LABELS.values(), "decoded")
        }
        | {"main points": 100 * tally["found"] / tally["points"]}
        for system, tally in sorted(tallies.items())
    }


def score(name):
    for system, found in shares(name).items():
        print(f"{system:12}", "  ".join(f"{label} {share:.1f}" for label, share in found.items()))


if __name__ == "__main__":
    {"sheets": sheets, "collect": collect, "score": score}[sys.argv[1]](*sys.argv[2:])
