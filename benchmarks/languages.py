"""Theme F1 and purity on the same restaurant sentences in five languages.

    python benchmarks/languages.py

It reads parallel.jsonl from CENTROSUM_DATA, and needs the `transformers` extra.
"""

import numpy as np
from reading_inputs import DATA

from centrosum import Summarizer
from centrosum.corpora.labelled import read_labelled
from centrosum.research.evaluation.theme_scores import coded_sets, score_themes

if __name__ == "__main__":
    for group in read_labelled(DATA / "parallel.jsonl"):
        summary = Summarizer(language=group.id).summarize(group.documents)
        f1, purity, *_ = 100 * np.array(score_themes(group.labels, *coded_sets(summary)))
        print(f"{group.id}: {f1:.1f} / {purity:.1f}", flush=True)
