"""Make `stored/second/`, by running the second release's own code on synthetic text.

    git worktree add ../second 01d3f19
    PYTHONPATH=../second/src:tests python tests/promises/record_second.py NEW_FOLDER

As with record.py, a failing test is never mended by making the folder again.
"""

import contextlib
import io
import json
import os
import re
import shutil
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import openpyxl
import pandas as pd
from promises import interface

import centrosum
from centrosum import Summarizer
from centrosum.cli.main import main

FIRST = Path(__file__).resolve().with_name("stored")
RELEASE = Path(centrosum.__file__).resolve().parents[2]
POINTS = {
    "broke": ["The {} broke within a week.", "My {} broke after two days.", "It broke at once."],
    "quick": ["The {} arrived quickly.", "My {} arrived the next day.", "Delivery was fast."],
    "loud": ["The {} is too loud.", "My {} is very noisy.", "It makes far too much noise."],
}
STARS = {"broke": 1, "quick": 5, "loud": 2}
# Breakages rise from one month to the next, so that a change is marked.
MONTHS = {"2026-01-15": (0, 11, 4), "2026-02-15": (11, 0, 4)}
TABLE = "--text-column review --rating-column stars --compare-by date:month"
# What docs/extending.md names in its text, besides what its examples import.
NAMED = (
    "encoders.ENCODERS selection.SELECTORS selection.CLUSTERERS corpora.BENCHMARKS "
    "selection.problem.Problem selection.problem.Budget encoders.base.WordPieces"
).split()


def run(command, status=0):
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(command.split()) == status, command


def write_json(name, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    Path(name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def text():
    rows, things = ["date,product,stars,review"], cycle(["kettle", "radio"])
    for date, counts in MONTHS.items():
        for (point, forms), count in zip(POINTS.items(), counts, strict=True):
            for form, thing in zip(islice(cycle(forms), count), things, strict=False):
                rows.append(f"{date},{thing},{STARS[point]},{form.format(thing)}")
    Path("dated.csv").write_text("\n".join([*rows, "2026-02-15,radio,3,"]) + "\n")
    Path("partial-themes.csv").write_text("id,text\nnoise,It is too loud.\n")


def programs():
    pages = [RELEASE / "README.md", *sorted(RELEASE.glob("docs/*.md"))]
    manual = "\n".join(page.read_text("utf-8") for page in pages)
    imports = re.findall(r"(?m)^from (centrosum\S*) import (.*)", manual)
    paths = [f"{module}.{name}" for module, names in imports for name in names.split(", ")]
    paths += [f"centrosum.{name}" for name in (*centrosum.__all__, *NAMED)]
    write_json("python.json", {p: interface.description(interface.imported(p)) for p in paths})
    write_json("flags.json", {command: interface.flags(command) for command in interface.COMMANDS})
    examples = re.findall(r"```python\n(.*?)```", (RELEASE / "docs/python.md").read_text(), re.S)
    Path("program.txt").write_text("\n".join(examples))


def decoders():
    Path("configs").mkdir()
    for name in ("default", "finetune", "pretrain", "shipped"):
        shutil.copy(RELEASE / "configs" / f"{name}.yaml", "configs")
    tiny = f"train --config {FIRST / 'tiny.yaml'} --corpus dated.csv --statement-share 1"
    length = "--max-steps 200 --validate-every 200 --learning-rate 0.02"
    run(f"{tiny} {length} --encoder sif --output restricted")
    sizes = "--hidden-size 4 --embedding-size 6 --softmax-samples 0"
    run(f"{tiny} {length} {sizes} --vocab open --output open")
    decoded = {}
    for name in ("restricted", "open"):
        summarizer = Summarizer(checkpoint=name, decoding="plain", clusters=1, beam=1)
        texts = [forms[0].format("radio") for forms in POINTS.values()]
        decoded[name] = {text: summarizer.summarize(text).text for text in texts}
    write_json("decoded.json", decoded)


def outputs():
    job = f"summarize dated.csv {TABLE}"
    run(f"{job} --output summaries.jsonl --coded coded.csv --save-themes themes.csv")
    run(f"{job} --themes partial-themes.csv --output new.jsonl --save-themes proposed.csv")
    run("summarize dated.csv --group-by product --output groups.jsonl --save-themes grouped.csv")
    run(f"{job} --output book.xlsx")
    sheets = {sheet.title: next(sheet.values) for sheet in openpyxl.load_workbook("book.xlsx")}
    Path("book.xlsx").unlink()
    summary = Summarizer().summarize(
        pd.read_csv("dated.csv"), rating_column="stars", compare_by="date:month"
    )
    frames = {"themes": list(summary.to_frame()), "coded": list(summary.coded_frame())}
    write_json("columns.json", {"sheets": sheets, "frames": frames})
    summarize = Summarizer.summarize

    def until_radio(self, documents, **options):
        if options["group"] == "radio":
            raise KeyboardInterrupt
        return summarize(self, documents, **options)

    Summarizer.summarize = until_radio
    run("summarize dated.csv --group-by product --output interrupted.jsonl", status=130)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    os.chdir(sys.argv[1])
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CENTROSUM_CACHE"] = cache
        shutil.copytree(FIRST / "encoders", Path(cache, "encoders"))
        text()
        programs()
        decoders()
        outputs()
    for logs in list(Path().rglob("logs")):
        shutil.rmtree(logs)
    for lock in list(Path().rglob("*.lock")):
        lock.unlink()
