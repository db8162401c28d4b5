"""Make data/clusters.txt: clusters that the flow finds in training text, with written statements.

    python benchmarks/cluster_sheets.py sheets FOLDER   # clusters, to be given statements
    python benchmarks/cluster_sheets.py collect FOLDER  # reads FOLDER/written-*.txt

A written line is a cluster's number and its statements: `17 | Rooms are small. | Rooms are poor.`
Members are stored as keys, since some are public text.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from tune import as_records, flow_maker

from centrosum.corpora.written import read_themes, sentence_identity
from centrosum.system.files import shipped, write_text
from centrosum.themes.choose import ranked
from centrosum.themes.weights import Weights
from centrosum.training.config import load_config
from centrosum.training.sources import corpus_path, open_sources

SHOWN, KEPT, PER_SHEET = 9, 14, 90
RUNS = (200, 700)
POOLED = 4
ONE_POINT = re.compile(r"(?!.* (and|or|but) ).+\.|.+ (is|are|was|were) \w+ and \w+\.")


def groups(config):
    """A name, the sentences and the number of clusters to take, for each group."""
    for source in (s for s in open_sources(config) if not s.corpus.clusters):
        name = Path(source.corpus.name).name.split(".")[0]
        if not source.corpus.written:
            sentences = list(source.sentences)
            for size in RUNS:
                for start in range(0, len(sentences) - size // 2, size):
                    yield name, sentences[start : start + size], size // 50 + 3
            continue
        domains = defaultdict(list)
        for theme in read_themes(corpus_path(source.corpus)):
            domains[theme.domain] += () if theme.is_held_out(config.held_out) else theme.comments
        names = [name for name, comments in domains.items() if comments]
        yield from ((name, domains[name], 8) for name in names)
        for start in range(0, len(names), POOLED):
            some = names[start : start + POOLED]
            yield " / ".join(some), [text for name in some for text in domains[name]], 14


def sheets(folder, flow=None, config=None):
    flow, random = flow or flow_maker(False)(Weights()), np.random.default_rng(0)
    blocks, key = [], []
    for name, sentences, most in groups(config or load_config("shipped")):
        group = flow.cluster(as_records(sentences))
        large = [c for c in ranked(group.space, group.clusters)[0] if len(c.members) > 3]
        for cluster in large[:most]:
            texts = [group.space.all.texts[m] for m in random.permutation(cluster.members)[:KEPT]]
            blocks.append("\n".join([f"## {len(key)}: {name}", *(t[:150] for t in texts[:SHOWN])]))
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
            if statements := [text for text in statements if ONE_POINT.fullmatch(text)]:
                lines += [f"# {name}"] * (name != last)
                lines.append(" | ".join([*dict.fromkeys(statements), " ".join(members)]))
                last = name
    write_text(shipped("data", "clusters.txt"), "\n".join(lines) + "\n")


if __name__ == "__main__":
    {"sheets": sheets, "collect": collect}[sys.argv[1]](Path(sys.argv[2]))
