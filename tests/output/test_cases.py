"""Inputs whose causes broke other summarizers. They lie beside the data folder, not in git."""

import json

import needs
import pytest

from centrosum.encoders import load_encoder
from centrosum.encoders.transformer import MULTILINGUAL
from centrosum.errors import CentrosumError


@pytest.fixture(scope="module")
def folder(data_folder):
    folder = data_folder.parent / "inputs"
    if not (folder / "cases.json").is_file():
        needs.unavailable("there is no inputs/cases.json beside CENTROSUM_DATA")
    return folder


def check(case, folder, summarize):
    flags = ["--mode", "extractive", "--sentences", case.get("request_sentences", 999)]
    for key, flag in [
        ("language", "--language"),
        ("text_column", "--text-column"),
        ("group_column", "--group-by"),
    ]:
        flags += [flag, case[key]] if key in case else []
    status, out, err = summarize(folder / case["file"], "--format", "jsonl", *flags)
    assert not any(text in out + err for text in case.get("must_not_contain", []))
    if case["exit"] == "error":
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert case["file"] in err
        return
    assert status == 0, err
    groups = [json.loads(line) for line in out.splitlines()]
    texts = [sentence["text"] for group in groups for sentence in group["sentences"]]
    read = sum(group["input_sentences"] for group in groups)
    assert read == case.get("sentences", read)
    assert len(texts) == case.get("output_sentences", read) >= case.get("min_output_sentences", 1)
    for kept in case.get("must_keep", []):
        assert any(kept in text for text in texts)


def cases(folder, english):
    listed = json.loads((folder / "cases.json").read_text("utf-8"))
    chosen = [case for case in listed if ("language" not in case) == english]
    assert chosen
    return chosen


def test_english_cases(folder, summarize, subtests):
    for case in cases(folder, english=True):
        with subtests.test(case["file"]):
            check(case, folder, summarize)


def test_other_languages(folder, summarize, subtests, monkeypatch):
    try:
        loaded = {MULTILINGUAL: load_encoder(MULTILINGUAL)}
    except CentrosumError as error:
        needs.unavailable(str(error))
    monkeypatch.setattr("centrosum.models.load_encoder", lambda name, _: loaded[name])
    for case in cases(folder, english=False):
        with subtests.test(case["file"]):
            check(case, folder, summarize)
