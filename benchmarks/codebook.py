"""A codebook of one plain sentence for each major label, beside nearest cosine, on the test groups.

    python benchmarks/codebook.py

Nearest cosine gives each record to the nearest sentence, by MiniLM. Its better form leaves a
record out below a cosine that is chosen on the validation groups. It reads CENTROSUM_DATA.
"""

import numpy as np
from tune import STATED, codebook_f1, labelled_groups, plain_codebook

from centrosum.arrays import unit
from centrosum.encoders import load_encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.model.folder import open_models
from centrosum.research.evaluation.theme_scores import overlap

FLOORS = np.arange(0, 0.65, 0.05)


def nearest_f1(encoder, group, floor):
    texts, wanted = zip(*plain_codebook(group), strict=True)
    cosines = unit(encoder.encode(group.documents)) @ unit(encoder.encode(texts)).T
    nearest = np.where(cosines.max(axis=1) >= floor, cosines.argmax(axis=1), -1)
    found = (set(np.flatnonzero(nearest == index).tolist()) for index in range(len(texts)))
    return np.mean([*map(overlap, wanted, found)])


def by_file(files, score):
    return [100 * np.mean([score(*pair) for pair in groups]) for groups in files]


def main():
    reader, minilm = (
        open_models(None, None, False, True, cache=True).reader,
        CachedEncoder(load_encoder("minilm")),
    )
    validation, test = (labelled_groups(reader, split, STATED) for split in ("validation", "test"))

    def nearest(files, floor):
        return by_file(files, lambda group, _: nearest_f1(minilm, group, floor))

    floor = max(FLOORS, key=lambda floor: np.mean(nearest(validation, floor)))
    rows = {
        "centrosum": by_file(test, codebook_f1),
        "Nearest cosine": nearest(test, -1),
        f"The same, from cosine {floor:.2f} up": nearest(test, floor),
    }
    print("| F1 |", " | ".join(STATED), "| Mean |\n|---|" + "--:|" * (len(STATED) + 1))
    for name, scores in rows.items():
        print(f"| {name} |", " | ".join(f"{f1:.1f}" for f1 in [*scores, np.mean(scores)]), "|")


if __name__ == "__main__":
    main()
