"""Make data/clusters.txt: clusters that the flow finds in training text, with written statements.

    python benchmarks/cluster_sheets.py sheets FOLDER ROUND   # clusters, to be given statements
    python benchmarks/cluster_sheets.py collect FOLDER        # adds FOLDER/written-*.txt

Each round takes other sentences. Rounds 0 and 1 are in the file.
A written line is a cluster's number and its statements: `17 | Rooms are small. | Rooms are tiny.`
Members are stored as keys, since they are public text.
"""

import json
import sys
from pathlib import Path

import numpy as np
from tune import read_units

from centrosum.corpora.written import sentence_identity
from centrosum.model.folder import open_models
from centrosum.system.files import shipped, write_text
from centrosum.themes.choose import ranked
from centrosum.themes.cluster import find_clusters
from centrosum.training.config import load_config
from centrosum.training.sources import open_corpus

SHOWN, KEPT, PER_SHEET = 8, 16, 130
MOST_SENTENCES = 1800
RUNS = {300: 10, 900: 22}
"""The sentences in a group, and how many of its clusters are taken."""


def groups(config, turn):
    for corpus in (each for each in config.corpora if not each.weight):
        sentences = list(open_corpus(corpus, config).sentences)
        sentences = sentences[: -turn * MOST_SENTENCES or None][-MOST_SENTENCES:]
        for size, most in RUNS.items():
            for start in range(0, len(sentences) - size // 2, size):
                yield Path(corpus.name).name.split(".")[0], sentences[start : start + size], most


def sheets(folder, turn):
    reader = open_models(None, None, False, True, cache=True).reader
    random = np.random.default_rng(0)
    blocks, key = [], []
    for name, sentences, most in groups(load_config("points"), int(turn)):
        units = read_units(reader, sentences, lines=True)
        for cluster in ranked(units, find_clusters(units))[0][:most]:
            rows = random.permutation(cluster.core(0.9, 2 * KEPT))
            texts = [units.texts[row] for row in rows if units.is_whole[row]][:KEPT]
            if len(texts) > 2:
                blocks.append(
                    "\n".join([f"## {len(key)}: {name}", *(t[:140] for t in texts[:SHOWN])])
                )
                key.append([name, [f"{sentence_identity(text):x}" for text in texts]])
    for start in range(0, len(blocks), PER_SHEET):
        sheet = folder / f"sheet-{start // PER_SHEET:02d}.txt"
        write_text(sheet, "\n".join(blocks[start : start + PER_SHEET]) + "\n")
    write_text(folder / "key.json", json.dumps(key))


def collect(folder):
    key, lines, last = json.loads((folder / "key.json").read_bytes()), [], None
    for file in sorted(folder.glob("written-*.txt")):
        for line in filter(str.strip, file.read_text("utf-8").splitlines()):
            number, *statements = map(str.strip, line.split("|"))
            name, members = key[int(number)]
            if statements := [text for text in statements if text.endswith(".")]:
                lines += [f"# {name}"] * (name != last)
                lines.append(" | ".join([*dict.fromkeys(statements), " ".join(members)]))
                last = name
    path = shipped("data", "clusters.txt")
    write_text(path, path.read_text("utf-8") + "\n".join(lines) + "\n")


if __name__ == "__main__":
    {"sheets": sheets, "collect": collect}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
