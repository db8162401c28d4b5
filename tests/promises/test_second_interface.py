"""Programs and scripts written against the second release (see record_second.py)."""

import re
import shutil
from pathlib import Path

import needs
import pandas as pd
import pytest
from promises import interface
from promises.shapes import read_json

import centrosum as package
from centrosum.system.files import shipped

SECOND = Path(__file__).with_name("stored") / "second"
PYTHON, FLAGS = (read_json(SECOND / name) for name in ("python.json", "flags.json"))


def assert_takes_the_same_calls(new, old):
    """Old parameters keep their places and defaults, and new ones may be left out."""
    positional = [name for name, kind, _ in old if kind != "KEYWORD_ONLY"]
    assert [name for name, kind, _ in new if kind != "KEYWORD_ONLY"][
        : len(positional)
    ] == positional
    defaults, old_defaults = ({name: default for name, _, default in each} for each in (new, old))
    assert old_defaults.keys() <= defaults.keys()
    for name, default in old_defaults.items():
        assert default in (None, defaults[name]), name
    assert all(defaults[name] is not None for name in defaults.keys() - old_defaults.keys())


@pytest.mark.parametrize("path", PYTHON)
def test_a_public_or_documented_name_takes_the_same_calls(path):
    new, old = interface.description(interface.imported(path)), PYTHON[path]
    assert path.count(".") > 1 or path.partition(".")[2] in package.__all__
    for names in old.keys() & {"keys", "bases", "attributes"}:
        assert set(old[names]) <= set(new[names])
    assert set(new.get("abstract", ())) <= set(old.get("abstract", ()))
    assert_takes_the_same_calls(new.get("parameters", []), old.get("parameters", []))
    for name, parameters in old.get("methods", {}).items():
        assert_takes_the_same_calls(new["methods"][name], parameters)


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_keeps_its_default_and_choices(command):
    today = interface.flags(command)
    for flag, (takes_value, default, choices) in FLAGS[command].items():
        assert today[flag][:2] == [takes_value, default], flag
        assert set(choices) <= set(today[flag][2]), flag


@pytest.mark.parametrize("command", [command for command in FLAGS if command != "train"])
def test_a_new_flag_takes_no_abbreviation_from_an_old_one(centrosum, command):
    """`train` never took abbreviations."""
    today = interface.flags(command)
    for flag, (takes_value, _, _) in FLAGS[command].items():
        for short in (flag[:end] for end in range(3, len(flag))):
            old, new = (sum(f.startswith(short) for f in each) for each in (FLAGS[command], today))
            if old == 1 < new:
                # A misuse, whose message shows which flag was understood.
                misuse = short if takes_value else f"{short}=1"
                assert f"argument {flag}:" in centrosum(f"{command} {misuse}", status=2).err


def test_the_manual_s_program_runs(stored, capsys):
    shutil.copytree(shipped("examples"), "examples")
    program = {}
    exec((SECOND / "program.txt").read_text(), program)
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines[-3:]] == ["kettle", "headphones", "tent"]
    frame, coded = program["frame"], program["coded"]
    assert coded.index.equals(frame.index[frame.rating <= 3])
    assert pd.read_csv("coded.csv").review.tolist() == coded.review.tolist()
    assert pd.read_csv("themes.csv").text.tolist() == program["themes"].text.tolist()
    assert re.search("<title>.*Reviews", Path("report.html").read_text("utf-8"))


def test_frames_and_sheets_keep_their_columns_in_place(second, summarizers):
    old = read_json("columns.json")
    summary = summarizers["abstractive"].summarize(
        pd.read_csv("dated.csv"), rating_column="stars", compare_by="date:month"
    )
    for name, frame in (("themes", summary.to_frame()), ("coded", summary.coded_frame())):
        assert list(frame)[: len(old["frames"][name])] == old["frames"][name]
    openpyxl = needs.module("openpyxl")
    package.save(summary, "book.xlsx", title="dated.csv")
    book = openpyxl.load_workbook("book.xlsx")
    assert book.sheetnames[0] == next(iter(old["sheets"]))
    for name, header in old["sheets"].items():
        assert list(next(book[name].values))[: len(header)] == header
