"""How often the audit's 95% interval covers a label's true share, and how wide it is.

    python benchmarks/audit_coverage.py [validation]

Each group's sample of 100 rows is drawn 200 times, before any correction and after 100 offered
ones. The sample alone gets Wilson's interval, narrowed for the finite number of rows. It is told
the corrected rows too. A label is rare under 5% of its group. Groups under 300 rows are left out.
It reads CENTROSUM_DATA, and the test groups unless told otherwise.
"""

import sys

import numpy as np
from corrections import LEAST_ROWS, sittings
from played_user import mean_by_file, played_groups

from centrosum.figures.audit import audit
from centrosum.study.sample import theme_bands

CHECKED, DRAWS, RARE, Z = 100, 200, 0.05, 1.959964


def wilson(truth, is_sampled, is_left):
    size, share = is_left.sum(), truth[is_sampled].mean()
    count = CHECKED * (size - 1) / (size - CHECKED)
    middle = (share + Z**2 / (2 * count)) / (1 + Z**2 / count)
    half = Z * np.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2)) / (1 + Z**2 / count)
    return (truth[~is_left].sum() + size * np.array([middle - half, middle + half])) / len(truth)


def simulated(group, study, is_left):
    """For each label: its share, and the coverage and the width of each interval."""
    size, found = len(is_left), []
    banded, weights = theme_bands(study.automatic, size), np.ones(size)
    for seed in range(DRAWS):
        is_sampled = np.isin(study.rows.numbers, study.draw(CHECKED, seed))
        found.append([])
        for bands, truth in zip(banded, group.truth.T, strict=True):
            ours = audit(bands, weights, truth & (is_sampled | ~is_left), is_sampled, ~is_left)
            intervals = ((ours.low, ours.high), wilson(truth, is_sampled, is_left))
            covers = [low - 1e-9 <= truth.mean() <= high + 1e-9 for low, high in intervals]
            found[-1].append([truth.mean(), *covers, *(high - low for low, high in intervals)])
    return np.mean(found, axis=0)


def main(split):
    print(
        "| Codebook | Corrected | Labels | Covered, % | Sample alone | Width, points | Sample alone |"
    )
    print("|---|--:|---|--:|--:|--:|--:|")
    for start, groups in played_groups(split, LEAST_ROWS).items():
        for count in (0, 100):
            found = [simulated(g, *next(sittings(g, "offered", 0, [count]))) for g in groups]
            rows, labels = mean_by_file(groups, [f.mean(axis=0) for f in found]), np.vstack(found)
            rows["Rare"] = labels[labels[:, 0] < RARE].mean(axis=0)
            rows["Least covered"] = labels[labels[:, 1].argmin()]
            for name, figures in rows.items():
                cells = " | ".join(f"{100 * each:.1f}" for each in figures[1:])
                print(f"| {start} | {count} | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "test")
