"""Tune `themes.weights.Weights` on validation data, and print the changes.

    python benchmarks/tune.py themes      # theme F1 and purity on the labelled groups
    python benchmarks/tune.py codebook    # F1 of a codebook of plain sentences, and of queries
    python benchmarks/tune.py words       # ROUGE of reviews, under a ceiling on words
    python benchmarks/tune.py prose       # the same, of papers

A change must gain MARGIN to be kept, since these sets are small. It reads CENTROSUM_DATA.
"""

import argparse
import json
import os
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from centrosum.briefs.brief import brief
from centrosum.budget import Budget
from centrosum.corpora import load_benchmark
from centrosum.corpora.labelled import read_labelled
from centrosum.model.folder import open_models
from centrosum.research.evaluation.rouge import rouge_n
from centrosum.research.evaluation.theme_scores import major_labels, overlap, score_themes
from centrosum.text.document import Document
from centrosum.text.sentences import Sentences
from centrosum.themes import build, report
from centrosum.themes.choose import choose
from centrosum.themes.cluster import find_clusters
from centrosum.themes.codebook import Codebook, Theme
from centrosum.themes.coding import code
from centrosum.themes.query import is_about
from centrosum.themes.statements import state
from centrosum.themes.units import Units
from centrosum.themes.weights import Weights

DATA = Path(os.environ.get("CENTROSUM_DATA", "."))
LABELLED = ("nhs", "banking77", "argkp", "airline", "clinc", "oats")
STATED = LABELLED[:3]
"""Those whose labels have plain sentences."""
CEILINGS = {"opinosis": 18, "amazon": 65, "cmplg80": 110, str(DATA / "space.jsonl"): 75}
REVIEWS = [name for name in CEILINGS if name != "cmplg80"]
MARGIN = 0.2
ENOUGH_PURITY = 74
"""Beyond this, themes are tighter than readers need, and their counts are too low."""
TUNED = {
    "themes": "theme_wording theme_subject linkage membership centring opposition "
    "least_point verdict ridge theme_strays subject_strays subject_point subject_wording "
    "subject_linkage subject_membership subject_centring same_subject subject_gain least_pointed",
    "codebook": "plain_membership plain_opposition plain_story query_membership",
    "words": "personal opinion brevity centrality word_cost central_word_gain reach_gain "
    "common_ground unclear flaw_cost personal_word_cost echo_cost most_echo written_gain",
    "prose": "announcing opening closing well_placed_word_gain prose_flaw_cost",
}
UNWEIGHTED = ("meanings", "leanings", "writers", "occurrences", "is_whole", "record_count")


def read_units(reader, documents, lines=False, language="en"):
    """As a `Summarizer` reads them. A document that is a string is a table's row."""
    rows = [Document(d, row=at) if isinstance(d, str) else d for at, d in enumerate(documents, 1)]
    sentences = Sentences.split(rows, language, lines)
    sentences = sentences.take(sentences.by_content())
    return Units.read(sentences, len(sentences.texts), reader, Weights())


def reweighted(units, weights):
    """Without computing again what no weight changes."""
    found = replace(units, weights=weights)
    vars(found).update({name: getattr(units, name) for name in UNWEIGHTED})
    return found


def document_sets(units, pairs, order):
    documents = units.sentences.documents[np.searchsorted(units.sentences.records, pairs[0])]
    return [set(documents[pairs[1] == index].tolist()) for index in order]


def labelled_groups(reader, split, names=LABELLED):
    files = (read_labelled(DATA / "themes" / f"{name}.jsonl", split) for name in names)
    return [[(group, read_units(reader, group.documents)) for group in groups] for groups in files]


def theme_score(group, units):
    clusters = find_clusters(units)
    chosen = choose(units, clusters, partial(state, units, decoder=None), None, None)
    coding = code(units, build.build_codebook(units, chosen, clusters.subjects))
    themes = document_sets(units, coding.pairs, report.by_size(coding))
    subjects = document_sets(units, coding.subject_pairs, np.argsort(-coding.subject_documents))
    return score_themes(group.labels, themes, subjects)


def themes_measure(models):
    """Another encoder is slow, and is tuned on fewer files."""
    names = LABELLED if models.reader.other is None else ("oats", "banking77", "airline")
    files = labelled_groups(models.reader, "validation", names)
    build.subject_labels = lambda units, groups: [*map(str, range(len(groups)))]  # Slow, and idle.

    def measure(weights):
        scores = [[theme_score(g, reweighted(u, weights)) for g, u in groups] for groups in files]
        means = 100 * np.array([np.mean(file, axis=0) for file in scores])
        f1, purity, count, alone = means.mean(axis=0)
        each = " ".join(f"{file[0]:.0f}/{file[1]:.0f}" for file in means)
        said = f"F1 {f1:.1f} ({alone:.1f} alone), purity {purity:.1f}, {count / 100:.0f} themes"
        return f1 + min(purity, ENOUGH_PURITY) / 2, f"{said}; {each}"

    return measure


def plain_codebook(group):
    """A sentence and the documents for each major label. Key points are sentences already."""
    sentences = json.loads(Path(__file__).with_name("label_sentences.json").read_bytes())
    return [(sentences.get(name, name), rows) for name, rows in major_labels(group.labels).items()]


def codebook_f1(group, units):
    texts, wanted = zip(*plain_codebook(group), strict=True)
    coding = code(units, Codebook(tuple(Theme(*each) for each in enumerate(texts, 1))))
    return np.mean([*map(overlap, wanted, document_sets(units, coding.pairs, range(len(texts))))])


def query_f1(group, units):
    """Each sentence as a query, with no other theme to take what is not its own."""
    scores = []
    for text, rows in plain_codebook(group):
        records = units.records_with(np.flatnonzero(is_about(units, text)))
        scores.append(overlap(rows, *document_sets(units, (records, records * 0), [0])))
    return np.mean(scores)


def codebook_measure(models):
    files = labelled_groups(models.reader, "validation", STATED)

    def measure(weights):
        means, alone = (
            [100 * np.mean([f1(g, reweighted(u, weights)) for g, u in groups]) for groups in files]
            for f1 in (codebook_f1, query_f1)
        )
        said = f"F1 {np.round(means, 1)}, alone {np.round(alone, 1)}"
        return np.mean(means) + np.mean(alone) / 2, said

    return measure


def words_measure(models, corpora=REVIEWS, prose=False):
    """Both modes at once where there is a decoder, since they share the weights."""

    def prepared(topic):
        documents = [Document(text, topic.id) for text in topic.documents]
        units = read_units(models.reader, documents, topic.lines)
        stated = cache(lambda clusters: state(units, clusters, models.decoder))
        modes = [None, lambda clusters: stated(tuple(clusters))][: 1 + bool(models.decoder)]
        return topic, units, find_clusters(units), modes

    corpora = {n: [prepared(topic) for topic in load_benchmark(n, "validation")] for n in corpora}

    def rouge(weights, topic, units, clusters, modes, ceiling):
        tried = reweighted(units, weights)
        vars(tried)["whole"] = reweighted(units.whole, weights)
        for stated in modes:
            text = "\n".join(s.text for s in brief(tried, clusters, stated, Budget(ceiling), prose))
            yield [100 * rouge_n(text, topic.references, n).f for n in (1, 2)]

    def measure(weights):
        means = [
            np.mean([[*rouge(weights, *each, CEILINGS[name])] for each in topics], axis=0)
            for name, topics in corpora.items()
        ]
        means = np.array(means).reshape(-1, 2)
        return means.sum(axis=1).mean(), "  ".join(f"{a:.1f} / {b:.1f}" for a, b in means)

    return measure


def prose_measure(models):
    return words_measure(models, ["cmplg80"], prose=True)


def climb(measure, names, step):
    """Each weight moves up or down, for as long as that pays."""
    weights = Weights()
    best, said = measure(weights)
    print(f"as they are: {said}", flush=True)
    for name in names:
        start = getattr(weights, name)
        for factor in (1 + step, 1 / (1 + step)):
            while True:
                tried = replace(weights, **{name: round(getattr(weights, name) * factor, 3)})
                score, said = measure(tried)
                if score <= best + MARGIN:
                    break
                weights, best = tried, score
                print(f"{name} = {getattr(tried, name)}: {said}", flush=True)
            if getattr(weights, name) != start:
                break


def wander(measure, names, step, trials):
    """Several weights move at once, at random, since thresholds pay only together."""
    random, weights = np.random.default_rng(0), Weights()
    best, said = measure(weights)
    for _ in range(trials):
        moved = random.choice(names, min(4, len(names)), replace=False)
        factors = (1 + step) ** random.normal(size=len(moved))
        changes = {
            str(n): round(float(getattr(weights, n) * f), 2)
            for n, f in zip(moved, factors, strict=True)
        }
        score, said = measure(tried := replace(weights, **changes))
        if score > best + MARGIN / 2:
            weights, best = tried, score
            print(f"{changes}: {said}", flush=True)
    print({name: getattr(weights, name) for name in names})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=TUNED)
    parser.add_argument("names", nargs="*", help="tune these weights alone")
    parser.add_argument("--mode", choices=("abstractive", "extractive"), default="extractive")
    parser.add_argument("--encoder", help="in place of the shipped point encoder")
    parser.add_argument("--step", type=float, default=0.2, help="the share by which a weight moves")
    parser.add_argument("--trials", type=int, help="move several weights at random, so many times")
    flags = parser.parse_args()
    models = open_models(flags.encoder, None, flags.mode == "abstractive", True, cache=True)
    measure = globals()[f"{flags.what}_measure"](models)
    search = partial(wander, trials=flags.trials) if flags.trials else climb
    search(measure, flags.names or TUNED[flags.what].split(), flags.step)


if __name__ == "__main__":
    main()
