"""Whether any text that the shipped models learn from is in a test group. It exits with 1 if so.

    python benchmarks/training_overlap.py

Sentences of five words or more are compared by their words, and motions by their content words.
It also counts the sentences that Opinosis's own validation and test topics share.
"""

import sys

from reading_inputs import DATA, INPUTS

from centrosum.corpora import load_benchmark, sentences_of
from centrosum.corpora.labelled import read_labelled
from centrosum.text.document import Document
from centrosum.text.splitting import split_sentences
from centrosum.text.tokens import content_stems, words
from centrosum.training.config import load_config
from centrosum.training.points.examples import gather_examples
from centrosum.training.sources import open_sources

FEWEST_WORDS = 5


def keys(texts):
    said = (words(s.cleaned) for text in texts for s in split_sentences(Document(text, row=1)))
    return {" ".join(each) for each in said if len(each) >= FEWEST_WORDS}


def test_texts():
    for file in sorted((DATA / "themes").glob("*.jsonl")):
        yield file.stem, [text for group in read_labelled(file, "test") for text in group.documents]
    for name in ("opinosis", "amazon", "cmplg80"):
        yield name, [text for topic in load_benchmark(name, "test") for text in sentences_of(topic)]
    yield from ((name, records()) for name, (_, records) in INPUTS["test"].items())


def main():
    examples = [
        each for corpus in gather_examples(load_config("points")) for each in corpus.training
    ]
    decoded = [text for source in open_sources(load_config("shipped")) for text in source.sentences]
    trained = keys({*(each.text for each in examples), *decoded})
    found = 0
    for name, texts in test_texts():
        own = keys(texts)
        print(
            f"{name}: {len(own & trained)} of {len(own):,}",
            *sorted(own & trained)[:5],
            sep="\n    ",
        )
        # People write "the staff were very friendly" without having seen each other do so.
        found += len(own & trained) > len(own) / 100
    domains = {each.source: {*content_stems(each.source)} for each in examples}
    for group in read_labelled(DATA / "themes" / "argkp.jsonl", "test"):
        motion = {*content_stems(group.id.partition("|")[0])}
        for domain in (
            name for name, stems in domains.items() if len(stems & motion) > len(stems) / 2 >= 1
        ):
            print(f"the domain '{domain}' is the motion '{group.id}'")
            found += 1
    parts = (
        [s for t in load_benchmark("opinosis", split) for s in sentences_of(t)]
        for split in ("validation", "test")
    )
    print(
        "Opinosis's validation and test topics share",
        len(set.intersection(*map(set, parts))),
        "sentences",
    )
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
