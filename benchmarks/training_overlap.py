"""Whether any text that the shipped models learn from is in a test group. It exits with 1 if so.

    python benchmarks/training_overlap.py

Sentences of five words or more are compared by their words, and motions by their meaning.
It also counts the sentences that Opinosis's own validation and test topics share.
"""

import sys

from reading_inputs import DATA, INPUTS

from centrosum.corpora import load_benchmark, sentences_of
from centrosum.corpora.labelled import read_labelled
from centrosum.encoders import load_encoder
from centrosum.system.files import shipped
from centrosum.text.document import Document
from centrosum.text.splitting import split_sentences
from centrosum.text.tokens import words
from centrosum.training.config import load_config
from centrosum.training.points.examples import gather_examples
from centrosum.training.sources import open_sources

FEWEST_WORDS = 5
SAME_MOTION = 0.7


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
    lines = (
        line for f in shipped("data").rglob("*.t*") for line in f.read_text("utf-8").splitlines()
    )
    domains = sorted({line.strip("# ") for line in lines if line.startswith("#")})
    encode = load_encoder("minilm").encode
    vectors, groups = encode(domains), read_labelled(DATA / "themes" / "argkp.jsonl", "test")
    for motion in sorted({group.id.partition(" |")[0] for group in groups}):
        cosines = vectors @ encode([motion])[0]
        print(f"nearest to '{motion}': '{domains[cosines.argmax()]}', {cosines.max():.2f}")
        found += cosines.max() >= SAME_MOTION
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
