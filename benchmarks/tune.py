"""Tune `themes.weights.Weights` on validation data, one weight at a time, and print the changes.

    python benchmarks/tune.py themes      # theme F1 and purity on the labelled groups
    python benchmarks/tune.py codebook    # F1 of a codebook of plain sentences
    python benchmarks/tune.py words       # ROUGE of reviews, under a ceiling on words
    python benchmarks/tune.py prose       # the same, of papers

A change must gain MARGIN to be kept, since these sets are small. It reads CENTROSUM_DATA.
"""

import argparse
import json
import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from centrosum.flow import Flow
from centrosum.models import open_models
from centrosum.themes.theme import Theme

from centrosum.corpora import load_benchmark
from centrosum.corpora.labelled import read_labelled
from centrosum.encoders import load_encoder
from centrosum.encoders.cached import CachedEncoder
from centrosum.options import Method
from centrosum.research.evaluation.rouge import rouge_n
from centrosum.research.evaluation.theme_scores import major_labels, overlap, score_themes
from centrosum.selection.problem import Budget
from centrosum.system.files import shipped
from centrosum.text.document import Document
from centrosum.text.sentences import Sentences
from centrosum.themes.weights import Weights

DATA = Path(os.environ.get("CENTROSUM_DATA", "."))
LABELLED = ("nhs", "banking77", "argkp")
CEILINGS = {"opinosis": 18, "amazon": 65, "cmplg80": 110, str(DATA / "space.jsonl"): 75}
REVIEWS = [name for name in CEILINGS if name != "cmplg80"]
MARGIN = 0.15
TUNED = {
    "themes": "wording opposition neighbour_share most_neighbours smoothing filler verdict linkage "
    "crowd crowded_linkage least_share least_point least_cosine story_cost same_point "
    "membership stray adoption",
    "codebook": "plain_membership plain_drift query_membership plainly_about plain_spread",
    "words": "personal opinion brevity centrality word_cost central_word_gain reach_gain "
    "flaw_cost personal_word_cost echo_cost most_echo written_gain",
    "prose": "announcing opening closing well_placed_word_gain prose_flaw_cost",
}


def flow_maker(writes, encoder=None, checkpoint=None):
    folder = checkpoint or shipped("checkpoints", "default")
    models = open_models(
        encoder or CachedEncoder(load_encoder("minilm")), folder, writes, True, None
    )
    encode = models.remembering(lambda done, total: None)
    return lambda weights: Flow(
        models, Method(writes, None), weights, 0, False, encode, lambda *_: None
    )


def as_records(texts):
    return Sentences.split([Document(text, row=row) for row, text in enumerate(texts)], "en", False)


def document_sets(coding):
    sentences = coding.sentences
    themes = coding.assignment.themes[sentences.rows]
    return [set(sentences.documents[themes == i].tolist()) for i in range(len(coding.themes))]


def labelled_groups(split):
    files = (read_labelled(DATA / "themes" / f"{name}.jsonl", split) for name in LABELLED)
    return [[(group, as_records(group.documents)) for group in groups] for groups in files]


def coded(flow, sentences):
    group = flow.cluster(sentences)
    return flow.ordered(group, flow.assign(group, flow.choose(group, Budget())[0])[0])


def themes_measure(make_flow):
    files = labelled_groups("validation")

    def measure(weights):
        flow = make_flow(weights)
        scores = [
            [score_themes(g.labels, document_sets(coded(flow, s))) for g, s in groups]
            for groups in files
        ]
        f1, purity, _ = 100 * np.mean([np.mean(file, axis=0) for file in scores], axis=0)
        return f1 + purity / 2, f"F1 {f1:.1f}, purity {purity:.1f}"

    return measure


def plain_codebook(group):
    """A sentence and the documents for each major label. Key points are sentences already."""
    sentences = json.loads(Path(__file__).with_name("label_sentences.json").read_bytes())
    return [(sentences.get(name, name), rows) for name, rows in major_labels(group.labels).items()]


def codebook_f1(flow, group, sentences):
    codebook = plain_codebook(group)
    coding = flow.assign(flow.cluster(sentences), [Theme(text) for text, _ in codebook])[0]
    return np.mean(
        [overlap(a, b) for (_, a), b in zip(codebook, document_sets(coding), strict=True)]
    )


def query_f1(flow, group, sentences):
    """Each sentence as a query, with no other theme to take what is not its own."""
    clustered = flow.cluster(sentences)
    found = ((flow.matching(clustered, text), rows) for text, rows in plain_codebook(group))
    return np.mean([overlap(rows, set(matching.documents.tolist())) for matching, rows in found])


def codebook_measure(make_flow):
    files = labelled_groups("validation")

    def measure(weights):
        flow = make_flow(weights)
        means = [100 * np.mean([codebook_f1(flow, *pair) for pair in groups]) for groups in files]
        alone = [100 * np.mean([query_f1(flow, *pair) for pair in groups]) for groups in files]
        return np.mean(means) + np.mean(
            alone
        ) / 2, f"F1 {np.round(means, 1)}, alone {np.round(alone, 1)}"

    return measure


def words_measure(make_flow, corpora=REVIEWS):
    """Both modes at once, since they share the weights."""

    def prepared(topic):
        flow, documents = make_flow(Weights()), [Document(t, topic.id) for t in topic.documents]
        group = flow.cluster(Sentences.split(documents, "en", topic.lines))
        written = cache(lambda clusters: flow.models.write(group.space, clusters))
        writing = SimpleNamespace(writer=True, write=lambda _, clusters: written(tuple(clusters)))
        return topic, group, (writing, SimpleNamespace(writer=None))

    corpora = {n: [prepared(topic) for topic in load_benchmark(n, "validation")] for n in corpora}

    def rouge(flow, topic, group, modes, ceiling):
        group.space.weights = flow.weights
        for models in modes:
            themes = replace(flow, models=models).choose(group, Budget(ceiling))[0]
            text = "\n".join(theme.text for theme in themes)
            yield [100 * rouge_n(text, topic.references, n).f for n in (1, 2)]

    def measure(weights):
        flow = make_flow(weights)
        means = np.array(
            [
                np.mean([[*rouge(flow, *each, CEILINGS[name])] for each in topics], axis=0)
                for name, topics in corpora.items()
            ]
        ).reshape(-1, 2)
        return means.sum(axis=1).mean(), "  ".join(f"{a:.1f} / {b:.1f}" for a, b in means)

    return measure


def prose_measure(make_flow):
    return words_measure(make_flow, ["cmplg80"])


def climb(measure, names, step):
    weights = Weights()
    best, said = measure(weights)
    print(f"as they are: {said}", flush=True)
    for name in names:
        start = getattr(weights, name)
        for value in (start * (1 - step), start * (1 + step)):
            tried = replace(
                weights, **{name: round(value, 3 if isinstance(start, float) else None)}
            )
            score, said = measure(tried)
            if score > best + MARGIN:
                weights, best = tried, score
                print(f"{name} = {getattr(tried, name)}: {said}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=TUNED)
    parser.add_argument("names", nargs="*", help="tune these weights alone")
    parser.add_argument("--mode", choices=("abstractive", "extractive"), default="abstractive")
    parser.add_argument("--step", type=float, default=0.2, help="the share by which a weight moves")
    flags = parser.parse_args()
    measure = globals()[f"{flags.what}_measure"](flow_maker(flags.mode == "abstractive"))
    climb(measure, flags.names or TUNED[flags.what].split(), flags.step)


if __name__ == "__main__":
    main()
