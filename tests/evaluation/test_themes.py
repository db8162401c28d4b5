"""Theme scores against answers worked by hand, and `centrosum evaluate` on labelled files."""

import csv
import json
import sys
from pathlib import Path

import pytest

from centrosum.research.evaluation.theme_peers import peer_themes
from centrosum.research.evaluation.theme_scores import major_labels, matched_f1, score_themes
from centrosum.research.evaluation.themes import read_table

SYNTHETIC = {
    "login": ("I cannot log in to my account", "My password is rejected at login"),
    "delivery": ("The parcel arrived very late", "Delivery of my parcel was late"),
    "price": ("The subscription is too expensive", "The subscription price is far too high"),
}
WHEN = ("", " again", " today", " this week", " as usual", " this month", " now", " once more")
ROWS = [(f"{text}{when}.", name) for when in WHEN for name in SYNTHETIC for text in SYNTHETIC[name]]


def labels_of(*rows):
    return [set(row) for row in rows]


def write(name, *groups):
    lines = (
        json.dumps({"id": at, "documents": [t for t, _ in rows], "labels": [n for _, n in rows]})
        for at, rows in enumerate(groups)
    )
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(lines))
    return name


def test_f1_and_purity_of_a_small_case():
    labels = labels_of("a", "a", "a", "ab", "b", "b", "c", "")
    score = score_themes(labels, [{0, 1, 2, 7}, {3, 4}])
    # a: 3 shared of 4 and 4. b: 2 shared of 3 and 2. c has no theme left.
    assert score.f1 == pytest.approx((6 / 8 + 4 / 5 + 0) / 3)
    assert score.purity == pytest.approx((3 + 2) / 6)
    assert score.themes == 2


def test_the_matching_is_the_best_in_all_and_uses_no_theme_twice():
    wanted, found = [{0, 1, 2, 3}, {0, 1}], [{0, 1, 2}, {2, 3}]
    # The best single pair, 6/7, would leave the other label 0.
    assert matched_f1(wanted, found) == pytest.approx((4 / 6 + 4 / 5) / 2)
    assert matched_f1(wanted, found[:1]) == pytest.approx(6 / 7 / 2)


def test_major_labels_are_the_ten_largest_of_three_percent():
    assert list(major_labels(labels_of(*"aaabb", *[""] * 95))) == ["a"]
    twelve = labels_of(*(name for size, name in enumerate("abcdefghijkl", 5) for _ in range(size)))
    assert set(major_labels(twelve)) == set("cdefghijkl")


def test_only_twenty_themes_and_ten_subjects_count_and_none_score_nothing():
    labels = labels_of("a", "")
    assert score_themes(labels, [{1}] * 20 + [{0}]) == (0, 0, 20, 0)
    assert score_themes(labels, [{1}] * 19 + [{0}]) == (1, 1 / 20, 20, 1)
    assert score_themes(labels, [], [{1}] * 10 + [{0}]).f1 == 0
    assert score_themes(labels, [], [{1}] * 9 + [{0}]).f1 == 1
    assert score_themes(labels, []) == (0, 0, 0, 0)


def test_a_label_may_match_a_subject_but_purity_is_of_themes_alone():
    score = score_themes(labels_of(*"aaaabb"), [{0, 1}, {2, 3}, {4, 5}], [{0, 1, 2, 3, 4}])
    assert score.f1 == pytest.approx((8 / 9 + 1) / 2)
    assert score.themes_f1 == pytest.approx((4 / 6 + 1) / 2)
    assert (score.purity, score.themes) == (1, 3)


def test_our_score_is_that_of_the_coded_rows(command, minilm):
    rows = [("", None), *ROWS, (f"{ROWS[0][0]} {ROWS[2][0]}", ["login", "delivery"])]
    flags = ("--only", "centrosum", "--format", "json")
    record = json.loads(command("evaluate", "--corpus", write("labelled.jsonl", rows), *flags))

    with Path("rows.csv").open("w", newline="") as file:
        cells = [(t, "; ".join(n).upper() if isinstance(n, list) else n) for t, n in rows]
        csv.writer(file).writerows([("n", "text", "code"), *((n, *c) for n, c in enumerate(cells))])
    command("summarize", "rows.csv", "--coded", "coded.csv")
    levels = {"theme_ids": {}, "subject_ids": {}}
    with Path("coded.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            for column, found in levels.items():
                for code in filter(None, row[column].split(";")):
                    found.setdefault(code, set()).add(int(row["n"]))
    labels = [set(name) if isinstance(name, list) else {name} - {None} for _, name in rows]
    expected = score_themes(labels, *(list(found.values()) for found in levels.values()))
    assert expected.f1 > 0.8

    table = json.loads(
        command("evaluate", "--corpus", "rows.csv", "--label-column", "code", *flags)
    )
    for ours in (record["scores"]["centrosum"], table["scores"]["centrosum"]):
        assert {name: ours[name] for name in expected._fields} == pytest.approx(expected._asdict())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.csv", "text,code\nIt leaks and is loud.,1; 2\nIt leaks a lot.,1\nFine by me.,\n"),
        (
            "rows.jsonl",
            '{"text": "It leaks and is loud.", "code": ["1", "2"]}\n'
            '{"text": "It leaks a lot.", "code": [1]}\n{"text": "Fine by me.", "code": null}',
        ),
    ],
)
def test_a_row_may_have_several_labels_or_none(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_table(tmp_path / name, "code", None).labels == [{"1", "2"}, {"1"}, set()]


def test_files_count_alike_however_many_groups_they_have(command, minilm):
    # Two distinct texts make two clusters, which either are the labels or halve each of them.
    texts = [ROWS[0][0], ROWS[0][0], ROWS[2][0], ROWS[2][0]]
    right, halved = (list(zip(texts, names, strict=True)) for names in ("aabb", "abab"))
    write("sets/one.jsonl", right)
    write("sets/three.jsonl", right, halved, halved)
    command("evaluate", "--corpus", "sets", "--only", "kmeans", "--per-topic", "--output", "t.md")
    assert Path("t.md").read_text("utf-8").splitlines()[2:9] == [
        "| one | 100.0 / 100.0 (100.0; 2) |",
        "| … 0 | 100.0 / 100.0 (100.0; 2) |",
        "| three | 66.7 / 66.7 (66.7; 2) |",
        "| … 0 | 100.0 / 100.0 (100.0; 2) |",
        "| … 1 | 50.0 / 50.0 (50.0; 2) |",
        "| … 2 | 50.0 / 50.0 (50.0; 2) |",
        "| Mean of files | 83.3 / 83.3 (83.3; 2) |",
    ]


def test_k_means_puts_each_of_its_themes_under_one_subject(minilm):
    themes, subjects = peer_themes("kmeans", 0, ["", *(text for text, _ in ROWS)])
    assert (len(themes), len(subjects)) == (20, 10)
    assert sorted(row for theme in themes for row in theme) == list(range(1, len(ROWS) + 1))
    assert all(sum(theme <= subject for subject in subjects) == 1 for theme in themes)


def test_without_bertopic_the_others_are_scored_and_a_line_says_so(command, minilm, monkeypatch):
    monkeypatch.setitem(sys.modules, "bertopic", None)
    flags = ("evaluate", "--corpus", write("labelled.jsonl", ROWS), "--mode", "extractive")
    header = command(*flags).splitlines()[0]
    assert "| centrosum | k-means, 20 under 10" in header and "BERTopic" not in header
    assert "BERTopic is left out: it needs the 'peers' extra" in command.warned
    assert "needs the 'peers' extra" in command(*flags, "--only", "bertopic", status=2)


def test_bertopic_repeats_itself_and_survives_a_tiny_group(minilm, monkeypatch, caplog):
    pytest.importorskip("bertopic", reason="BERTopic is in the peers extra, and not in dev")
    monkeypatch.setenv("CENTROSUM_NO_CACHE", "1")
    texts = [text for text, _ in ROWS]
    levels = peer_themes("bertopic", 0, texts)
    assert score_themes([{name} for _, name in ROWS], *levels).purity > 0.6  # Chance: 0.4.
    assert peer_themes("bertopic", 0, texts) == levels
    assert peer_themes("bertopic", 0, texts[:3]) == ([], [])
    assert "BERTopic failed on 3 documents" in caplog.text


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("good.jsonl --jackknife", "--jackknife scores summaries"),
        ("good.jsonl --fresh", "--fresh needs --config"),
        ("good.jsonl --only lda", "unknown system 'lda'"),
        ("good.jsonl --split validation", "no groups in the validation split"),
        ("good.jsonl --output good.jsonl", "would overwrite an input"),
        ("good.jsonl --text-column text", "needs --label-column"),
        ("good.jsonl things.jsonl", "things.jsonl: no file that is labelled"),
        ("things.jsonl opinosis", "several files only where they are labelled"),
        ("things.jsonl --only kmeans", "--only needs --config, or"),
        ("short.jsonl", "line 1: 'labels' must have one entry for each document"),
        ("blank.jsonl", "line 1: 'documents' holds no text"),
        ("rare.jsonl", "no label holds 3% of the documents"),
        ("table.csv", "needs --label-column"),
        ("table.csv --label-column theme", "no column is named 'theme'"),
        ("table.csv --label-column text", "no text beside the labels"),
    ],
)
def test_bad_usage_gets_one_line(command, benchmark, flags, cause):
    write("good.jsonl", ROWS)
    write("blank.jsonl", [(" ", "a")])
    write("rare.jsonl", [(text, at) for at, (text, _) in enumerate(ROWS)])
    Path("short.jsonl").write_text('{"id": 1, "documents": ["a", "b"], "labels": [["a"]]}')
    Path("table.csv").write_text("text,code\nThe lid sticks badly.,lid\n")
    assert cause in command("evaluate", "--corpus", *flags.split(), status=2)
