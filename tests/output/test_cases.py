"""Small synthetic inputs, each with the cause of a fault that summarizers have had."""

import json
from pathlib import Path

import needs
import pytest

from centrosum.encoders.transformer import MULTILINGUAL
from centrosum.errors import CentrosumError

INPUTS = Path(__file__).parent.parent / "inputs"
CASES = [
    pytest.param(listing.parent / case["file"], case, id=case["file"])
    for listing in sorted(INPUTS.rglob("cases.json"))
    for case in json.loads(listing.read_text("utf-8"))
]
FLAGS = {"language": "--language", "text_column": "--text-column", "group_column": "--group-by"}
LIBRARIES = {".pdf": "pdfminer", ".docx": "docx", ".xlsx": "openpyxl", ".html": "trafilatura"}
NOTES = {
    "file",
    "kind",
    "cause",
    "expect",
    "request_sentences",
    "report",
    "args",
    "refusal_names",
    *FLAGS,
}


@pytest.fixture(scope="module")
def multilingual():
    from centrosum.encoders import load_encoder

    try:
        return load_encoder(MULTILINGUAL)
    except CentrosumError as error:
        needs.unavailable(str(error))


@pytest.mark.parametrize(("path", "case"), CASES)
def test_case(path, case, summarize, request):
    if path.suffix in LIBRARIES:
        needs.module(LIBRARIES[path.suffix])
    if "language" in case:
        request.getfixturevalue("multilingual")
    flags = ["--mode", "extractive", "--sentences", case.get("request_sentences", 999)]
    flags += [part for key, flag in FLAGS.items() if key in case for part in (flag, case[key])]
    status, out, err = summarize(path, "--format", "jsonl", *flags, *case.get("args", ()))
    if status and case["exit"] == "either":
        assert status == 2 and any(name in err for name in case["refusal_names"])
        return
    groups = [json.loads(line) for line in out.splitlines()]
    texts = [sentence["text"] for group in groups for sentence in group["sentences"]]
    # Evidence is the original, so what was cleaned out of a sentence may still stand there.
    shown = "\n".join([*texts, err])
    checks = {
        "exit": lambda wanted: status == {"ok": 0, "either": 0, "error": 2}[wanted],
        "input_documents": lambda count: sum(group["input_documents"] for group in groups) == count,
        "rating": lambda mean: round(groups[0]["rating"], 2) == mean,
        "values": lambda values: (
            values == sorted(each["value"] for each in groups[0]["comparison"]["values"])
        ),
        "sentences": lambda count: sum(group["input_sentences"] for group in groups) == count,
        "output_sentences": lambda count: len(texts) == count,
        "min_output_sentences": lambda count: len(texts) >= count,
        "groups": lambda count: len(groups) == count,
        "must_keep": lambda parts: all(any(part in text for text in texts) for part in parts),
        "must_not_contain": lambda parts: not any(part in shown for part in parts),
        "warns": lambda wanted: ("warning" in err) == wanted,
    }
    failed = {key: case[key] for key in case.keys() - NOTES if not checks[key](case[key])}
    assert not failed, f"{case['expect']}\n{shown}"
    if case["exit"] == "error":
        assert (out, err.count("\n")) == ("", 1)
        assert path.name in err
    else:
        assert texts


def test_every_input_has_a_case():
    files = {path for path in INPUTS.rglob("*.*") if not path.name.startswith((".", "cases."))}
    named = {case.values[0] for case in CASES}
    assert {next(iter(named & {*path.parents}), path) for path in files} == named
