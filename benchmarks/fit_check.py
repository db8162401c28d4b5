"""Fit the decoder's check, and the weights that choose quotes, to labelled candidates.

    python benchmarks/fit_check.py sheets FOLDER ROUND   # candidates, to be labelled
    python benchmarks/fit_check.py collect FOLDER   # adds FOLDER/labels-*.txt to data/check.tsv
    python benchmarks/fit_check.py fit [FOLDER]     # writes check.json there, or in the default one

The clusters are of validation inputs: of all their records in round 0, and of a part in later ones.
A line of labels is a cluster's number and a mark of
readings/rubric.md for each candidate: `17 s n b v`. data/check.tsv keeps each cluster's members and
candidates, not their measures, so those are taken anew at every fit.
"""

import json
import sys
import zlib
from itertools import compress, groupby
from pathlib import Path

import numpy as np
from reading_inputs import DATA, INPUTS, export, opinosis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold
from tune import LABELLED, read_units

from centrosum.corpora import load_benchmark
from centrosum.corpora.labelled import read_labelled
from centrosum.decoder import check_model
from centrosum.decoder.statements import Draft
from centrosum.model.folder import default_folder, open_models
from centrosum.system.files import shipped, write_text
from centrosum.themes import check
from centrosum.themes.choose import ranked
from centrosum.themes.cluster import find_clusters, gathered
from centrosum.themes.quotes import QuoteMeasures, best_quotes, measure_quotes
from centrosum.themes.statements import decode
from centrosum.themes.weights import Weights

LABELS = shipped("data", "check.tsv")
SHOWN, PER_SHEET, CLUSTERS, DRAFTS = 10, 70, 26, 4
PART = 0.45
QUOTE_RANKS = (0, 1, 3)
STATE_SCALE = 0.35
"""The draft's state has many numbers, so they are held back more than the measures."""
MOST_WRONG = 0.12


def inputs():
    found = {name: (about, records()) for name, (about, records) in INPUTS["validation"].items()}
    known = [records for _, records in found.values()]
    for name in LABELLED:
        for group in read_labelled(DATA / "themes" / f"{name}.jsonl", "validation"):
            if group.documents not in known:
                found[f"{name} {group.id}"] = (f"{name}: {group.id}", group.documents)
    found["gadgets-a"] = ("sentences of reviews", opinosis("validation", ""))
    for name, about, topics, step in (
        ("products", "products", load_benchmark("amazon", "validation"), 14),
        ("hotel", "a hotel", load_benchmark(DATA / "space.jsonl")[2:4], 1),
    ):
        for start in range(0, len(topics), step):
            texts = [text for topic in topics[start : start + step] for text in topic.documents]
            found[f"{name} {start}"] = (f"reviews of {about}", texts)
    content = export("app-reviews", "review", lambda row: int(row["stars"]) > 2)
    found["app-content"] = ("three- to five-star reviews of an accounting app", content)
    for start in (600, 900):
        found[f"vehicles {start}"] = (found["vehicles"][0], export("nhtsa")[start : start + 300])
    return found


def key_of(units, row):
    return (
        f"{zlib.crc32(f'{units.sentences.texts[units.owners[row]]} {units.texts[row]}'.encode()):x}"
    )


def sheets(folder, turn):
    models = open_models(None, None, True, True, cache=True)
    random, blocks, key = np.random.default_rng(int(turn)), [], []
    for name, (about, records) in inputs().items():
        kept = random.random(len(records)) < (PART if int(turn) else 1)
        units = read_units(models.reader, [*compress(records, kept)])
        clusters, major = ranked(units, find_clusters(units))
        clusters = clusters[: min(major, CLUSTERS)]
        for cluster, drafts in zip(clusters, decode(units, clusters, models.decoder), strict=True):
            drafts = sorted(drafts, key=lambda draft: np.mean(draft.surprises))[:DRAFTS]
            drafts = [each for each in drafts if np.mean(each.surprises) <= Weights().most_surprise]
            quotes = best_quotes(units, cluster)[0]
            options = [
                (units.texts[quotes[at]], "@" + key_of(units, quotes[at]))
                for at in QUOTE_RANKS
                if at < len(quotes)
            ]
            for text, draft in zip(
                check.Members(units, cluster).spelled(drafts), drafts, strict=True
            ):
                options.append(
                    (text, " ".join([*draft.words, "|", *(f"{s:.2f}" for s in draft.surprises)]))
                )
            options = [options[at] for at in random.permutation(len(options))]
            members = [
                f"- {units.texts[row][:170]}" for row in random.permutation(cluster.members)[:SHOWN]
            ]
            lines = [f"{place}. {text}" for place, (text, _) in enumerate(options, 1)]
            blocks.append("\n".join([f"## {len(key)}: {about}", *members, *lines]))
            key.append(
                [
                    name,
                    " ".join(key_of(units, row) for row in cluster.members),
                    [stored for _, stored in options],
                ]
            )
    for start in range(0, len(blocks), PER_SHEET):
        write_text(
            Path(folder, f"sheet-{start // PER_SHEET:02d}.txt"),
            "\n\n".join(blocks[start : start + PER_SHEET]) + "\n",
        )
    write_text(Path(folder, "key.json"), json.dumps(key))


def collect(folder):
    key, lines = json.loads(Path(folder, "key.json").read_bytes()), []
    for file in sorted(Path(folder).glob("labels-*.txt")):
        for number, *marks in map(str.split, filter(str.strip, file.read_text().splitlines())):
            name, members, options = key[int(number)]
            if len(marks) == len(options):
                lines.append(
                    "\t".join([name, members, *map(" ".join, zip(marks, options, strict=True))])
                )
    write_text(LABELS, LABELS.read_text("utf-8") + "\n".join(lines) + "\n")


def measured():
    """The input, the cluster's number, the mark and the features: of drafts, and of quotes."""
    reader, sources = open_models(None, None, False, True, cache=True).reader, inputs()
    lines = enumerate(line.split("\t") for line in sorted(LABELS.read_text("utf-8").splitlines()))
    drafts, quotes = [], []
    for name, some in groupby(lines, key=lambda line: line[1][0]):
        units = read_units(reader, sources[name][1])
        rows = {key_of(units, row): row for row in range(len(units))}
        for number, (_, keys, *options) in some:
            if not (found := [rows[key] for key in keys.split() if key in rows]):
                continue
            members = check.Members(units, cluster := gathered(units, np.array(found)))
            for mark, stored in ((each[0], each[2:]) for each in options):
                if stored[1:] in rows:
                    features = measure_quotes(units, np.array([rows[stored[1:]]]), cluster.members)
                    quotes.append((name, number, mark, np.ravel(features)))
                elif "|" in stored:
                    words, surprises = map(str.split, stored.split("|"))
                    draft = Draft(tuple(words), tuple(map(float, surprises)))
                    said = units.place(members.spelled([draft]))
                    measures = check.measure(members, draft, said, 0)
                    if check.is_borne_out(members, draft, measures):
                        drafts.append(
                            (name, number, mark, np.append(measures, said.reading.states[0]))
                        )
    return drafts, quotes


def logistic(rows, marks, measures):
    """The constant and the slopes; and each row's chance, from a fit to the other inputs."""
    features, wanted = (
        np.array([row[3] for row in rows]),
        np.array([row[2] in marks for row in rows]),
    )
    mean, spread = features.mean(axis=0), features.std(axis=0)
    spread[measures:] = spread[measures:].mean() / (STATE_SCALE / 4) if len(mean) > measures else 1
    scaled, model = (features - mean) / spread, LogisticRegression(C=0.3, max_iter=1000)
    chances = np.zeros(len(rows))
    for seen, unseen in GroupKFold(6).split(scaled, groups=[row[0] for row in rows]):
        chances[unseen] = model.fit(scaled[seen], wanted[seen]).predict_proba(scaled[unseen])[:, 1]
    print(
        f"{len(rows)} rows, {wanted.mean():.0%} '{marks}', "
        f"held-out AUC {roc_auc_score(wanted, chances):.2f}"
    )
    slopes = model.fit(scaled, wanted).coef_[0] / spread
    return float(model.intercept_[0] - slopes @ mean), slopes.round(4).tolist(), chances


def outcomes(drafts, good, wrong, quotes, quoted, lead, most_wrong):
    """The labels of what would be chosen for each cluster, by the held-out chances."""
    options = [(chance, row, "quote") for row, chance in zip(quotes, quoted, strict=True)]
    options += [
        (g + lead, row, "decoded")
        for row, g, w in zip(drafts, good, wrong, strict=True)
        if w <= most_wrong
    ]
    best = {row[1]: (row[2], kind) for _, row, kind in sorted(options, key=lambda each: each[0])}
    marks, kinds = zip(*best.values(), strict=True)
    shares = (marks.count("s"), marks.count("b") + marks.count("f"), kinds.count("decoded"))
    return "specific {:.1%}, broken or false {:.1%}, decoded {:.0%}".format(
        *np.array(shares) / len(best)
    )


def fit(folder=None):
    drafts, quotes = measured()
    size, stored, chances = len(check.Measures._fields), {}, []
    for name, marks in (("good", "s"), ("wrong", "bf")):
        constant, slopes, found = logistic(drafts, marks, size)
        stored[name] = {
            "constant": round(constant, 4),
            **dict(zip(check.Measures._fields, slopes, strict=False)),
            "state": slopes[size:],
        }
        chances.append(found)
    constant, slopes, quoted = logistic(quotes, "s", len(QuoteMeasures._fields))
    print(f"For Weights: quote_base = {constant:.2f}, quote = {tuple(round(s, 2) for s in slopes)}")
    print("quotes only:", outcomes(drafts, *chances, quotes, quoted, 0, 0))
    for most_wrong in (MOST_WRONG, 0.25, 1):
        for lead in (-0.1, 0, 0.1, 0.2):
            print(
                f"most_wrong {most_wrong}, decoded_lead {lead}:",
                outcomes(drafts, *chances, quotes, quoted, lead, most_wrong),
            )
    stored = {"format_version": check_model.FORMAT_VERSION, "most_wrong": MOST_WRONG} | stored
    write_text(Path(folder or default_folder(), check_model.FILE), json.dumps(stored) + "\n")


if __name__ == "__main__":
    {"sheets": sheets, "collect": collect, "fit": fit}[sys.argv[1]](*sys.argv[2:])
