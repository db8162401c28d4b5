"""F1 on the other rows, as a user who is played from the labels corrects more and more rows.

    python benchmarks/corrections.py          # the test groups: a table, and results/corrections.png
    python benchmarks/corrections.py tune     # `learning.Learning`, on the validation groups

F1 is the mean over a group's major labels, then over a file's groups, then over files. Groups
under 300 rows are left out, as 100 rows would be most of one. The offered rows are hard ones, which
makes the rest easier, so both baselines are scored on the same remaining rows. The regression is
one balanced model for each label, on frozen MiniLM, with the C that is best on the validation
groups. It reads CENTROSUM_DATA.
"""

import sys
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

import numpy as np
from played_user import coded, mean_by_file, played_groups
from sklearn.linear_model import LogisticRegression

from centrosum.arrays import unit
from centrosum.encoders import load_encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.research.evaluation.figures import panels
from centrosum.study import learning

COUNTS, BATCH, LEAST_ROWS, SEEDS = (0, 10, 20, 30, 50, 70, 100, 150), 10, 300, range(3)
WAYS, LINES = ("offered", "random"), ("centrosum", "codebook alone", "regression on MiniLM")
STRENGTHS = (0.1, 1, 10, 100)
MARGIN = 0.2


def sittings(group, way, seed, counts):
    """The study after each of these numbers of corrections, and the records that are left."""
    study = group.study
    for count in counts:
        while (missing := count - len(study.answers)) > 0:
            is_random = way == "random"
            rows = study.draw(missing, seed) if is_random else study.offer(min(missing, BATCH))
            study = study.correct(group.answers(rows))
        yield study, np.array([row not in study.answers for row in study.rows.numbers])


def f1(found, truth):
    has_any = truth.any(axis=0)
    both, either = (found & truth).sum(axis=0), found.sum(axis=0) + truth.sum(axis=0)
    return 200 * np.mean(both[has_any] / either[has_any])


@cache
def minilm():
    return CachedEncoder(load_encoder("minilm"))


def regression(group, is_left, strength):
    vectors, found = unit(minilm().encode(group.texts)), np.zeros_like(group.truth)
    for at, known in enumerate(group.truth[~is_left].T):
        if known.any() and not known.all():
            model = LogisticRegression(C=strength, class_weight="balanced", max_iter=1000)
            found[:, at] = model.fit(vectors[~is_left], known).predict(vectors)
    return found


def curves(group, way, strength):
    """For each of COUNTS, the F1 of each of LINES."""
    found = []
    for seed in SEEDS if way == "random" else SEEDS[:1]:
        found.append([])
        for study, left in sittings(group, way, seed, COUNTS):
            guesses = (coded(study), coded(group.study), regression(group, left, strength))
            found[-1].append([f1(each[left], group.truth[left]) for each in guesses])
    return np.mean(found, axis=0)


def best_strength():
    groups = played_groups("validation", LEAST_ROWS, ["written"])["written"]
    lefts = [np.random.default_rng(0).permutation(len(each.texts)) >= 100 for each in groups]

    def score(strength):
        pairs = zip(groups, lefts, strict=True)
        scores = [f1(regression(g, left, strength)[left], g.truth[left]) for g, left in pairs]
        return mean_by_file(groups, scores)["Mean"]

    return max(STRENGTHS, key=score)


def report():
    strength, starts = best_strength(), played_groups("test", LEAST_ROWS)
    print(f"F1 after 100 rows, with C={strength} for the regression\n")
    print("| Codebook | Rows | File |", " | ".join(LINES), "|\n|---|---|---|--:|--:|--:|")
    path, title = Path("results/corrections.png"), "F1 on the rows that were not corrected"
    with panels(path, len(starts), len(WAYS), title, sharex=True, sharey=True) as axes:
        for (start, groups), row in zip(starts.items(), axes, strict=True):
            for way, axis in zip(WAYS, row, strict=True):
                means = mean_by_file(groups, [curves(each, way, strength) for each in groups])
                for file, curve in means.items():
                    cells = " | ".join(f"{each:.1f}" for each in curve[COUNTS.index(100)])
                    print(f"| {start} | {way} | {file} | {cells} |", flush=True)
                axis.plot(COUNTS, means["Mean"], marker=".", label=LINES)
                axis.set(title=f"{start} themes, {way} rows", xlabel="Rows corrected", ylabel="F1")
                axis.label_outer()


def tune():
    """One number at a time, on random rows, so that each setting is scored on the same rest."""
    starts = played_groups("validation", LEAST_ROWS)

    def score(settings):
        learning.SETTINGS, means = settings, []
        for groups in starts.values():
            scores = [
                [
                    f1(coded(s)[left], g.truth[left])
                    for s, left in sittings(g, "random", 0, [20, 100])
                ]
                for g in groups
            ]
            means.append(mean_by_file(groups, scores)["Mean"])
        return np.mean(means)

    best = learning.SETTINGS
    most = score(best)
    print(f"{most:.1f} at the start", flush=True)
    for field in fields(best):
        for factor in (2, 0.5):
            tried = replace(best, **{field.name: field.type(getattr(best, field.name) * factor)})
            if (found := score(tried)) > most + MARGIN:
                best, most = tried, found
                print(f"{most:.1f} with {field.name} = {getattr(best, field.name)}", flush=True)
                break
    print(best)


if __name__ == "__main__":
    tune() if sys.argv[1:] == ["tune"] else report()
