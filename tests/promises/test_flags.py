"""Scripts written against the first release's commands."""

import json
import re
from pathlib import Path

import pytest
from promises.shapes import assert_extends, read_json, read_lines

SELECTORS = (
    "consensus near near-nonredundant lexrank greedy brute-force max-similarity "
    "near-then-redundancy pca random lead mead kmeans mean-shift cluster opinosis".split()
)


@pytest.mark.parametrize("command", ["summarize", "train", "evaluate", "analyze", "prepare"])
def test_every_flag_and_choice_is_still_offered(centrosum, command):
    usage = centrosum(f"{command} --help").out
    for flag, choices in read_json("flags.json")[command].items():
        offered = re.search(rf"(?<![\w-]){flag}(?![\w-])(?: \{{(.*?)\}})?", usage)
        assert offered, flag
        assert set(choices) <= set((offered[1] or "").split(",")), flag


@pytest.mark.parametrize("mode", ["abstractive", "extractive"])
def test_json_lines_keep_their_keys(centrosum, mode):
    job = f"summarize reviews.csv --text-column review --group-by product --mode {mode}"
    centrosum(f"{job} --sentences 2 --output new.jsonl")
    for new, old in zip(read_lines("new.jsonl"), read_lines("summaries.jsonl"), strict=True):
        assert_extends(new, old)
        for key in ("group", "input_sentences", "format_version"):
            assert new[key] == old[key]
        assert new["summary"] == " ".join(sentence["text"] for sentence in new["sentences"])


def test_piped_text_is_a_sentence_a_line_under_each_group(centrosum):
    blocks = centrosum("summarize reviews.csv --group-by product --sentences 2").out.split("\n\n")
    names = ["kettle:", "tent:", "lamp:", "radio:"]
    assert [(b.splitlines()[0], len(b.splitlines())) for b in blocks] == [(n, 3) for n in names]


def test_the_output_s_name_gives_its_format(centrosum):
    for name in ("out.html", "out.txt", "out.csv"):
        centrosum(f"summarize reviews.csv --sentences 2 --output {name}")
    assert "<html" in Path("out.html").read_text("utf-8")
    assert Path("out.csv").read_bytes() == Path("out.txt").read_bytes()


def test_the_other_flags_of_summarize(centrosum):
    reading = "--per-file --lines --language en --query kettle --words 30 --seed 3 --format jsonl"
    for method in (
        "--decoding plain --beam 2 --clusters 2",
        "--bandwidth 0.5 --decoding grounded",
        "--encoder sif --selector greedy --document-vector text --summary-vector text",
    ):
        summary = json.loads(centrosum(f"summarize reviews.csv {reading} {method}").out)
        assert summary["group"] == "reviews.csv" and len(summary["summary"].split()) <= 30


@pytest.mark.parametrize("selector", SELECTORS)
def test_every_selector_keeps_its_name(centrosum, selector, request):
    if selector in ("mead", "opinosis"):
        request.getfixturevalue("data_folder")  # They learn from Brown.
    assert centrosum(f"summarize reviews.csv --encoder sif --selector {selector} --words 12").out


def test_bad_input_has_status_2(centrosum):
    for command in ("summarize absent.txt", "summarize reviews.csv --words 0", "train --seed x"):
        assert not centrosum(command, status=2).out
