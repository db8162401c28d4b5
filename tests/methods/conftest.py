"""A toy language, and a data folder in it from which tiny stand-ins are built in seconds."""

import gzip
from pathlib import Path
from typing import NamedTuple

import needs
import numpy as np
import pytest

from centrosum.encoders import STORED_ENCODERS
from centrosum.research.stand_ins import ensure_built

TOPICS = [
    ("room bed pillow carpet lobby", "clean cosy spacious tidy"),
    ("battery charger cable plug adapter", "weak flat charged drained"),
    ("soup bread salad cheese dessert", "tasty fresh salty sweet"),
    ("engine brake wheel clutch gearbox", "noisy smooth powerful rusty"),
    ("teacher lesson pupil exam school", "strict clever boring hard"),
    ("river forest valley meadow hill", "green wide wild misty"),
    ("song guitar drum melody choir", "loud gentle lively sad"),
    ("shirt jacket boot scarf glove", "warm tight woollen striped"),
]
FILLERS = ["the", "was", "very", "but", "our"]


def toy_passage(random, topic, length):
    """Tagged sentences that keep to one topic."""
    nouns, adjectives = (words.split() for words in TOPICS[topic % len(TOPICS)])
    return [
        f"The/at {random.choice(nouns)}/nn was/bedz very/ql {random.choice(adjectives)}/jj but/cc "
        f"our/pp$ {random.choice(nouns)}/nn was/bedz {random.choice(adjectives)}/jj ./."
        for _ in range(length)
    ]


def untagged(sentence):
    return " ".join(token.split("/")[0] for token in sentence.split()).replace(" .", ".")


class Toy(NamedTuple):
    data: Path
    cache: Path
    vectors: dict
    passages: list
    topics: list

    @property
    def vector_file(self):
        return self.data / "word2vec-sample.txt.gz"

    def short_passages(self):
        """Enough of them that those held out cover several topics."""
        random = np.random.default_rng(1)
        return [list(map(untagged, toy_passage(random, n // 3, 4))) for n in range(400)]

    def enter(self, monkeypatch):
        monkeypatch.setenv("CENTROSUM_DATA", str(self.data))
        monkeypatch.setenv("CENTROSUM_CACHE", str(self.cache))


@pytest.fixture(scope="session")
def toy_world(tmp_path_factory):
    root, random = tmp_path_factory.mktemp("toy"), np.random.default_rng(0)
    tagged = [toy_passage(random, topic, 12) for topic in range(41)]
    files = {f"brown/ca{number:02}": "\n".join(text) for number, text in enumerate(tagged)}
    files["product_reviews_1/Toy.txt"] = "##The cable was flat."
    files["product_reviews_2/Toy.txt"] = "##The plug was weak."
    files["pros_cons/IntegratedPros.txt"] = "<Pros>very clean</Pros>"
    for name, text in files.items():
        path = root / "data/nltk_data/corpora" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    words = FILLERS + " ".join(map(" ".join, TOPICS)).split() + ["unseen", "Paris"]
    vectors = {word: (random.normal(size=32) / 6 + 0.05).round(4) for word in words}
    lines = [f"{word} {' '.join(map(str, vector))}\n" for word, vector in vectors.items()]
    passages = [[untagged(sentence) for sentence in text] for text in tagged]
    toy = Toy(root / "data", root / "cache", vectors, passages, TOPICS)
    toy.vector_file.write_bytes(gzip.compress("".join([f"{len(words)} 32\n", *lines]).encode()))
    return toy


@pytest.fixture
def toy(toy_world, monkeypatch):
    toy_world.enter(monkeypatch)
    return toy_world


@pytest.fixture(params=STORED_ENCODERS)
def stand_in(request, toy):
    """The name of a tiny stand-in, built on first use as a real one is."""
    if request.param == "paragram":
        request.getfixturevalue("minilm")
    if request.param == "paragraph-vectors":
        needs.module("gensim")
    ensure_built(request.param)
    return request.param


@pytest.fixture
def command(capsys):
    """Runs `centrosum ...`, and gives its status, standard output and last line of errors."""
    from centrosum.cli.main import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        output, errors = capsys.readouterr()
        assert "Traceback" not in errors
        return status, output, (errors.splitlines() or [""])[-1]

    return run
