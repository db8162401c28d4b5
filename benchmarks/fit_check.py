"""Fit the check of statements, `themes/check.json`, to model-labelled validation statements.

    python benchmarks/fit_check.py sheets FOLDER   # clusters and their candidates, to be labelled
    python benchmarks/fit_check.py collect FOLDER  # add FOLDER/labels-*.txt to data/check.tsv
    python benchmarks/fit_check.py fit

A line of labels is a cluster's number and, for each of its statements, the first letter of
broken, false, empty, narrow or usable: `17 1u 2n 3b`.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from reading_inputs import inputs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tune import as_records, flow_maker

from centrosum.files import shipped, write_text
from centrosum.themes import check
from centrosum.themes.choose import ranked
from centrosum.themes.measures import Measures
from centrosum.themes.weights import Weights

LABELLED = shipped("data", "check.tsv")
COLUMNS = ("input", "cluster", "kind", "text", "label", *Measures._fields)
CLUSTERS, MEMBERS, PER_SHEET = 12, 10, 40
TARGETS = {"usable": "u", "wrong": "bf"}


def sheets(folder, flow=None):
    flow, random = flow or flow_maker(True)(Weights()), np.random.default_rng(0)
    blocks, key = [], []
    for name, about, records in inputs("validation"):
        group = flow.cluster(as_records(records))
        space = group.space
        clusters, major = ranked(space, group.clusters)
        clusters = clusters[: min(major, CLUSTERS)]
        found = check.candidates(space, clusters, flow.models.decode(space, clusters))
        for cluster, options in zip(clusters, found, strict=True):
            options = [
                options[i] for i in random.permutation(len(options)) if options[i].is_borne_out
            ]
            members = random.permutation(cluster.members)[:MEMBERS]
            lines = [
                f"## {len(blocks)}: {about}",
                *(f"- {space.all.texts[m][:220]}" for m in members),
            ]
            lines += [f"{n} {option.placed.texts[0][:220]}" for n, option in enumerate(options, 1)]
            blocks.append("\n".join(lines))
            key.append([name, [[o.is_decoded, o.placed.texts[0], o.measures] for o in options]])
    for start in range(0, len(blocks), PER_SHEET):
        sheet = folder / f"sheet-{start // PER_SHEET:02d}.txt"
        write_text(sheet, "\n\n".join(blocks[start : start + PER_SHEET]) + "\n")
    write_text(folder / "key.json", json.dumps(key))


def collect(folder):
    """Quotes are public text, so only their measures are kept."""
    key, rows = json.loads((folder / "key.json").read_bytes()), _labelled()
    first = 1 + max((int(row["cluster"]) for row in rows), default=0)
    for line in "\n".join(file.read_text() for file in sorted(folder.glob("labels-*.txt"))).split(
        "\n"
    ):
        number, *marks = line.split() or [None]
        for mark in marks:
            name, options = key[int(number)]
            is_decoded, text, measures = options[int(mark[:-1]) - 1]
            said = ("decoded", text) if is_decoded else ("extracted", "")
            values = (
                name[:40],
                first + int(number),
                *said,
                mark[-1],
                *(f"{m:.3g}" for m in measures),
            )
            rows.append(dict(zip(COLUMNS, values, strict=True)))
    lines = ["\t".join(COLUMNS), *("\t".join(map(str, row.values())) for row in rows)]
    write_text(LABELLED, "\n".join(lines) + "\n")


def _labelled():
    lines = LABELLED.read_text("utf-8").splitlines() if LABELLED.exists() else []
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def fit():
    """Also shows what the weights would choose, on inputs that the models were not fitted to."""
    rows = _labelled()
    measures = np.array([[float(row[name]) for name in Measures._fields] for row in rows])
    labels, kinds, sources, clusters = (
        np.array([row[name] for row in rows]) for name in ("label", "kind", "input", "cluster")
    )
    fitted, chances = {}, {name: np.zeros(len(rows)) for name in TARGETS}
    for kind in ("decoded", "extracted"):
        for name, letters in TARGETS.items():
            mine = kinds == kind
            given, wanted = measures[mine], np.isin(labels[mine], list(letters))
            model = make_pipeline(StandardScaler(), LogisticRegression(C=0.05, max_iter=500))
            chances[name][mine] = cross_val_predict(
                model, given, wanted, groups=sources[mine], cv=GroupKFold(8), method="predict_proba"
            )[:, 1]
            area = roc_auc_score(wanted, chances[name][mine])
            print(f"{kind} {name}: {wanted.mean():.0%} of {len(wanted)}, AUC {area:.2f}")
            scaler, logistic = model.fit(given, wanted)
            slopes = logistic.coef_[0] / scaler.scale_
            values = np.round([logistic.intercept_[0] - slopes @ scaler.mean_, *slopes], 3).tolist()
            fitted[f"{kind} {name}"] = dict(
                zip(("constant", *Measures._fields), values, strict=True)
            )
    write_text(check.FITTED, json.dumps(fitted, indent=1) + "\n")

    weights, decoded = Weights(), kinds == "decoded"
    merits = (
        chances["usable"] - weights.wrong_cost * chances["wrong"] + weights.written_lead * decoded
    )
    for most_wrong in (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5):
        allowed = np.where(decoded & (chances["wrong"] > most_wrong), -np.inf, merits)
        chosen = [np.where(clusters == c, allowed, -np.inf).argmax() for c in np.unique(clusters)]
        shares = "  ".join(
            f"{letter} {np.mean(labels[chosen] == letter):.1%}" for letter in "unebf"
        )
        print(f"most_wrong {most_wrong:.2f}: decoded {decoded[chosen].mean():.0%}  {shares}")


if __name__ == "__main__":
    {"sheets": sheets, "collect": collect, "fit": fit}[sys.argv[1]](*map(Path, sys.argv[2:]))
