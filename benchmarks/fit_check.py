"""Fit the check of statements, `themes/chances.json`, to model-labelled validation statements.

    python benchmarks/fit_check.py sheets FOLDER       # clusters and candidates, to be labelled
    python benchmarks/fit_check.py half_sheets FOLDER  # the same, from half of each input's records
    python benchmarks/fit_check.py collect FOLDER      # add FOLDER/labels-*.txt to data/check.tsv
    python benchmarks/fit_check.py fit

A line of labels is a cluster's number and, for each of its statements, the first letter of
broken, false, empty, narrow or usable: `17 1u 2n 3b`.
"""

import csv
import json
import sys
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from centrosum.themes.measures import Measures
from reading_inputs import inputs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from tune import as_records, flow_maker

from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.system.files import shipped, write_text
from centrosum.themes import chances, check
from centrosum.themes.choose import ranked
from centrosum.themes.weights import Weights

LABELLED = shipped("data", "check.tsv")
COLUMNS = ("input", "cluster", "kind", "text", "label", *Measures._fields)
CLUSTERS, MEMBERS, PER_SHEET = 12, 10, 40
DECODER = shipped("checkpoints", "default")
FRAME_INPUTS, SOME_USABLE = 4, 0.2
TARGETS = {"usable": "u", "wrong": "bf"}


def sheets(folder, flow=None, every=1):
    flow, random = (
        flow or flow_maker(True)(Weights(least_point=0, least_cosine=0)),
        np.random.default_rng(0),
    )
    blocks, key = [], []
    for name, about, records in inputs("validation"):
        group = flow.cluster(as_records(records[::every]))
        space = group.space
        clusters, major = ranked(space, group.clusters)
        clusters = clusters[: min(major, CLUSTERS)]
        found = check.candidates(space, clusters, flow.models.decode(space, clusters))
        for cluster, options in zip(clusters, found, strict=True):
            options = [options[index] for index in random.permutation(len(options))]
            members = random.permutation(cluster.members)[:MEMBERS]
            lines = [
                f"## {len(blocks)}: {about}",
                *(f"- {space.all.texts[m][:220]}" for m in members),
            ]
            lines += [f"{n} {option.placed.texts[0][:220]}" for n, option in enumerate(options, 1)]
            blocks.append("\n".join(lines))
            key.append(
                [name, [[o.kind == "decoded", o.placed.texts[0], o.measures] for o in options]]
            )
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


def _logistic(parts, wanted, sources, name):
    """Its weights, and its chances for inputs that it was not fitted to.

    `parts` are named tables of features. Measures are scaled for the fit, and frames are not.
    """
    given = pd.concat(parts, axis=1)
    is_frame = given.columns.get_level_values(0) == "frames"
    mean, scale = given.mean(), np.where(is_frame, 1, given.std() + 1e-6)
    scaled, model = ((given - mean) / scale).to_numpy(), LogisticRegression(C=0.05, max_iter=500)
    held_out = cross_val_predict(
        model, scaled, wanted, groups=sources, cv=GroupKFold(8), method="predict_proba"
    )[:, 1]
    print(
        f"{name}: {wanted.mean():.0%} of {len(wanted)}, AUC {roc_auc_score(wanted, held_out):.2f}"
    )
    slopes = pd.Series(model.fit(scaled, wanted).coef_[0] / scale, given.columns).round(3)
    weights = {part: slopes[part].to_dict() for part in parts}
    return {"constant": round(model.intercept_[0] - slopes @ mean, 3)} | weights, held_out


def fit():
    """Also shows what the weights would choose, on inputs that the models were not fitted to."""
    rows = pd.read_csv(LABELLED, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    names, everyday = list(Measures._fields), load_checkpoint(DECODER).common_words
    fitted = {"everyday": " ".join(everyday)}
    for kind, some in rows.groupby("kind"):
        parts = {"each": some[names], "mean": some.groupby("cluster")[names].transform("mean")}
        if kind == "decoded":
            found = [chances.frames(text, everyday) for text in some.text]
            users = some.assign(frame=found).explode("frame").groupby("frame").input.nunique()
            kept = users.index[users >= FRAME_INPUTS]
            parts["frames"] = pd.DataFrame([kept.isin(f) * 1.0 for f in found], some.index, kept)
        for name, letters in TARGETS.items():
            wanted, model = some.label.isin(list(letters)), f"{kind} {name}"
            fitted[model], rows.loc[some.index, name] = _logistic(parts, wanted, some.input, model)
    clusters = rows.groupby("cluster").first()
    has_a_point = (rows.label == "u").groupby(rows.cluster).mean() > SOME_USABLE
    fitted["cluster"], clusters["point"] = _logistic(
        {"each": clusters[names[-4:]]}, has_a_point, clusters.input, "cluster"
    )
    lines = (f"{json.dumps(name)}: {json.dumps(model)}" for name, model in fitted.items())
    write_text(chances.FITTED, "{\n" + ",\n".join(lines) + "\n}\n")

    weights, decoded = Weights(), rows.kind == "decoded"
    leading = decoded / (1 + weights.quotable / np.exp(rows["size"]))
    for least_point, detail, lead in product((0, 0.5), (0.2, 1, 2), (-9, 0.4, 0.6, 0.8)):
        merits = rows.usable - weights.wrong_cost * rows.wrong + lead * leading
        merits += detail * rows.centred
        passes = (rows.wrong <= weights.most_wrong) & (rows.surprise <= weights.most_surprise)
        allowed = merits[~decoded | passes]
        chosen = rows.loc[allowed.groupby(rows.cluster).idxmax()[clusters.point >= least_point]]
        shares = "  ".join(f"{letter} {np.mean(chosen.label == letter):.1%}" for letter in "unebf")
        written = f"{np.mean(chosen.kind == 'decoded'):.0%} of {len(chosen)} decoded"
        tried = f"least_point {least_point:.1f}, detail_gain {detail:.1f}, written_lead {lead:4.1f}"
        print(f"{tried}: {written}  {shares}")


if __name__ == "__main__":
    steps = {
        "sheets": sheets,
        "half_sheets": partial(sheets, every=2),
        "collect": collect,
        "fit": fit,
    }
    steps[sys.argv[1]](*map(Path, sys.argv[2:]))
