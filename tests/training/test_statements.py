"""The statement objective. All text here is synthetic."""

import gzip
import json
import random
from collections import Counter

import numpy as np
import pytest
from training import toys

from centrosum.arrays import unit
from centrosum.corpora.written import WrittenTheme, read_themes, sentence_identity
from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.statements import StatementWriter
from centrosum.decoder.vocabulary import WordVocabulary
from centrosum.errors import InputError
from centrosum.text.tokens import words

QUALITIES = "loud small heavy cheap slow bright".split()
COMMENTS = ("my {} seems {} today", "sadly our {} was {} again", "what a {1} {0} they sent")
HELD_OUT = 0.2


def thing(domain, number):
    return f"{'bcdfghjklmnpqrtvwz'[domain]}{'aeiou'[number]}x"


@pytest.fixture
def written(tmp_path):
    """Config keys for themes in 18 domains, each of which has things of its own."""
    lines = []
    for domain in range(18):
        lines.append(f"# domain {domain}")
        for parts in ((thing(domain, n), quality) for n in range(5) for quality in QUALITIES[n:]):
            lines.append(" | ".join(t.format(*parts) for t in ("The {} is {}.", *COMMENTS)))
    (tmp_path / "themes.txt").write_text("\n".join(lines))
    corpora = [{"name": tmp_path / "themes.txt", "written": True}]
    keys = toys.settings(tmp_path, objective="statements", corpora=corpora, held_out=HELD_OUT)
    return {name: value for name, value in keys.items() if name not in ("corpus", "data")}


def held_out(keys):
    themes = [t for t in read_themes(keys["corpora"][0]["name"]) if t.is_held_out(HELD_OUT)]
    assert 1 < len({theme.domain for theme in themes}) < 9
    return themes


def test_it_states_themes_of_domains_that_it_never_saw(written):
    sizes = {"max_steps": 150, "validate_every": 150, "save_every": 150, "learning_rate": 0.02}
    checkpoint = load_checkpoint(toys.run(written | sizes | {"dropout": 0.0}))
    assert {"the", "is"} <= set(checkpoint.common_words)

    themes = held_out(written)
    centroids = unit([toys.BagOfWords().encode(theme.comments).sum(axis=0) for theme in themes])

    def share_right(weights):
        runtime, vocabulary = Runtime(checkpoint.shape, weights, None), checkpoint.words
        writer = StatementWriter(runtime, WordVocabulary(vocabulary), checkpoint.common_words)
        found = writer.write(centroids, [theme.comments for theme in themes])
        best = [list(drafts[0].words) if drafts else [] for drafts in found]
        return np.mean([said == words(t.statement) for said, t in zip(best, themes, strict=True)])

    shuffle = np.random.default_rng(0).permuted
    assert share_right(checkpoint.weights) >= 0.9
    assert share_right({name: shuffle(value) for name, value in checkpoint.weights.items()}) <= 0.05


def test_validation_is_the_held_out_domains_and_training_all_the_others(written):
    data = toys.prepared(written)
    text, themes = toys.text_of(data.texts), read_themes(written["corpora"][0]["name"])
    steps = range(data.order.steps_per_epoch)
    trained = Counter(text[row] for step in steps for row in data.part(step, 0).rows)
    validated = Counter(text[row] for row in data.held_out)
    assert validated == Counter(theme.statement for theme in held_out(written))
    assert trained + validated == Counter(theme.statement for theme in themes)


def cluster_members(data):
    text, draw = toys.text_of(data.texts), np.random.default_rng(0)
    targets = np.tile(data.pairs.pools[0].rows, 5)
    return {text[row] for target in targets for row in data.pairs.cluster(target, draw)}


def test_no_cluster_holds_a_statement(written):
    found = cluster_members(toys.prepared(written))
    assert found and not any(text.startswith("The ") for text in found)


def test_no_training_cluster_holds_a_comment_from_a_held_out_domain(written):
    barred = {comment for theme in held_out(written) for comment in theme.comments}
    assert not barred & cluster_members(toys.prepared(written))


def stated(tmp_path, clusters):
    """Config keys for statements whose members are lines of another corpus."""
    lines = (
        f"{statement} | {' '.join(f'{sentence_identity(text):x}' for text in members)}"
        for statement, members in clusters.items()
    )
    (tmp_path / "clusters.txt").write_text("\n".join(lines))
    return {"name": tmp_path / "clusters.txt", "clusters": True}


def test_a_stated_cluster_is_drawn_from_the_members_that_it_names(written, tmp_path):
    clusters = {
        f"Every {name} is poor.": {c.format(name, q) for c in COMMENTS for q in ("slow", "bright")}
        for name in (thing(domain, 0) for domain in range(18))
    }
    data = toys.prepared(written | {"corpora": [*written["corpora"], stated(tmp_path, clusters)]})
    text, draw = toys.text_of(data.texts), np.random.default_rng(0)
    targets = [row for pool in data.pairs.pools for row in pool.rows if text[row] in clusters]
    assert len(targets) > 10
    for target in targets:
        drawn = {text[row] for row in data.pairs.cluster(target, draw)}
        assert len(drawn) > 1 and drawn <= clusters[text[target]]


def test_stated_clusters_without_their_members_are_refused(written, tmp_path):
    lost = stated(tmp_path, {"It is loud.": ["not in the text", "nor is this"]})
    with pytest.raises(InputError, match="members are in none of the other corpora"):
        toys.prepared(written | {"corpora": [*written["corpora"], lost]})


RAW = {
    "The battery life is excellent.": [
        "I get two full days of battery life, which I love.",
        "My battery lasts and lasts, excellent!",
        "We were really pleased with the long battery life.",
        "I think the battery life on mine is excellent.",
    ],
    "The battery life is terrible.": [
        "My battery dies by lunch, which I hate.",
        "I was let down by the terrible battery life.",
        "We found the battery life awful and had to charge it twice a day.",
        "My battery drains in 3 hours, terrible!",
    ],
    "The staff are rude.": [
        "I was shocked at how rude the staff were to me.",
        "We had rude staff at the desk, who ignored us.",
        "One of the staff was rude to my wife.",
        "I have never met such rude and unhelpful staff!",
    ],
    "Delivery is fast.": [
        "My order came the next day, such fast delivery!",
        "I was pleased with the fast delivery.",
        "We got quick delivery, 2 days early.",
        "Delivery to my door was really fast.",
    ],
}
FILLER = ["I bought it on a Tuesday.", "Thanks for reading!", "My sister has one.", "Oh well"]


def test_raw_text_gives_its_plain_statements_with_sentences_that_make_their_point(tmp_path, minilm):
    lines = [*RAW, *FILLER, *(comment for comments in RAW.values() for comment in comments)]
    (tmp_path / "corpus.txt").write_text("\n".join(random.Random(0).sample(lines, len(lines))))
    keys = {"objective": "statements", "statement_share": 0.16, "min_count": 1, "held_out": 0.0}
    data = toys.prepared(toys.settings(tmp_path, **keys), minilm)
    text, targets = toys.text_of(data.texts), data.pairs.pools[0].rows
    assert {text[row] for row in targets} == set(RAW)

    draw = np.random.default_rng(0)
    for target in targets:
        drawn = [text[row] for _ in range(100) for row in data.pairs.cluster(target, draw)]
        own = [text[target], *RAW[text[target]]]
        # The rest are strays, which are there on purpose.
        assert np.mean([member in own for member in drawn]) > 0.8
        assert drawn.count(text[target]) < 40


def test_written_themes_are_read_from_lines_and_from_json(tmp_path):
    (tmp_path / "a.txt").write_text(
        "It leaks. | a | b | c\r\n\r\n# tents\r\n- | zip | Zips jam. | d | e | f", "utf-8-sig"
    )
    assert read_themes(tmp_path) == [
        WrittenTheme("a", "It leaks.", ("a", "b", "c")),
        WrittenTheme("tents", "Zips jam.", ("d", "e", "f"), "-", "zip"),
    ]
    record = {"topic": "tents", "statement": "Zips jam", "comments": list("abcdefg")}
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    assert read_themes(tmp_path / "b.jsonl.gz") == [
        WrittenTheme("tents", "Zips jam.", tuple(comments)) for comments in ("abc", "def")
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"# tents\nZips jam. | a | b", "line 2 of a.txt has 3 fields"),
        ("a.txt", b"# tents", "holds no theme"),
        ("a.jsonl", b'{"topic": "tents", "statement": "Zips jam."}', "line 1: .*'comments'"),
        ("a.jsonl", b'{"topic": "t", "statement": "Zips jam.", "comments": "abc"}', "line 1: "),
        ("a.jsonl", b'{"topic": "t", "statement": 4, "comments": ["a", "b", "c"]}', "line 1: "),
        ("a.jsonl.gz", gzip.compress(b"{}" * 99, mtime=0)[:-9], "a.jsonl.gz"),
    ],
    ids=["fields", "empty", "key", "comments", "statement", "cut short"],
)
def test_a_bad_file_of_themes_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_themes(tmp_path / name)
