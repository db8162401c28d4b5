import csv
import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from centrosum.cli.main import main
from centrosum.review.app import create_app
from centrosum.system.files import shipped

EXTRACTIVE = ("--mode", "extractive")
with shipped("examples", "reviews.csv").open(encoding="utf-8") as table:
    REVIEWS = [row["review"] for row in csv.DictReader(table)]


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(REVIEWS), min_size=1, max_size=5),
    st.sampled_from([" ", "\n", "  😀 "]),
    st.sampled_from(["--words", "--sentences"]),
    st.integers(1, 40),
    st.sampled_from(["extractive", "abstractive"]),
)
def test_evidence_slices_back_and_lengths_hold(summarize, tmp_path, reviews, gap, unit, n, mode):
    cells = [review.replace(". ", f".{gap}") for review in reviews]
    with (path := tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([["id", "review"], *enumerate(cells)])
    status, out, err = summarize(path, "--mode", mode, unit, n, "--format", "jsonl")
    assert status == 0, err
    group = json.loads(out)
    if unit == "--words":
        assert len(group["summary"].split()) <= n
    elif len(set(cells)) == len(cells):
        assert len(group["sentences"]) == min(n, group["input_sentences"])
    for sentence in group["sentences"]:
        for evidence in sentence["evidence"]:
            cell = cells[evidence["row"] - 1]
            assert cell[evidence["start"] : evidence["end"]] == evidence["text"]
            assert evidence["source"] == str(path)


def test_piped_text_is_plain(summarize, shops):
    status, out, err = summarize(shops, "--group-by", "product", "--sentences", 1, *EXTRACTIVE)
    lines = out.splitlines()
    assert (status, err, len(lines)) == (0, "", 17)
    assert lines[0::3] == ["kettle:", "tent:", "lamp:", "radio:", "chair:", "clock:"]
    assert f"kettle,{lines[1]}" in shops.read_text()


@pytest.mark.parametrize("form", ["text", "jsonl", "html"])
def test_escapes_in_the_input_are_inert(summarize, tmp_path, form):
    nasty = "The \x1b[2J\x1b]0;title\x07 lid \x9b31m is \u202eloose."
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"shop": nasty, "text": nasty}))
    status, out, _ = summarize(path, "--group-by", "shop", "--format", form, *EXTRACTIVE)
    assert status == 0
    assert "loose" in out
    assert not set(out) & set("\x1b\x07\x9b\u202e")


def test_a_terminal_shows_support_and_takes_no_orders(summarize, tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text("The [red]lid[/red] is \x1b[2Jloose.\n" * 3)
    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        patch.setenv("TERM", "dumb")
        summarize(path, *EXTRACTIVE)
        print("the end", flush=True)
        shown = ""
        while "the end" not in shown:
            shown += os.read(screen, 9999).decode(errors="replace")
    os.close(screen)
    assert "3 ━━━━━━━━━━ The [red]lid[/red] is " in shown and "\x1b" not in shown


def test_a_folder_with_a_bad_file(summarize, tmp_path):
    (tmp_path / "good.txt").write_text("The lid is loose.")
    (tmp_path / "bad.docx").write_bytes(b"PK\x03\x04")
    status, out, err = summarize(tmp_path, *EXTRACTIVE)
    assert (status, out, err.count("\n")) == (2, "The lid is loose.\n", 1)
    assert "bad.docx: damaged" in err


def test_one_foreign_group_does_not_cost_the_others(summarize, shops):
    with shops.open("a") as table:
        table.write("\nsofa,Das Sofa ist leider viel zu hart und die Lieferung kam zu spät.")
    status, out, err = summarize(shops, "--group-by", "product", "--format", "jsonl", *EXTRACTIVE)
    assert status == 2
    assert [bool(json.loads(line)["summary"]) for line in out.splitlines()] == [True] * 6 + [False]
    assert "sofa" in err
    assert "--language de" in err


def test_a_query_that_matches_nothing_is_told(summarize, shops):
    status, out, err = summarize(shops, "--query", "quantum chromodynamics", *EXTRACTIVE)
    assert (status, out) == (0, "")
    assert "quantum chromodynamics" in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["missing.txt"], "missing.txt: no such file"),
        (["--words", "0"], "from 1 up"),
        (["--words", "5", "--sentences", "2"], "not allowed with"),
        (["--group-by", "shop"], "'product', 'review'"),
        (["--selector", "best"], "unknown selector"),
        (["--mode", "abstractive", "--language", "de"], "English"),
        (["--language", "german"], "a code such as"),
        (["--group-by", "product", "--query", " "], "must not be empty"),
        (["--output", "."], "is a folder"),
    ],
)
def test_bad_usage_gets_one_line(summarize, shops, flags, cause):
    status, out, err = summarize(shops, *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_small_piped_run_is_light_and_ignores_the_locale(minilm):
    script = (
        "import sys; from centrosum.cli.main import main;"
        "main(['summarize', '-', '--mode', 'extractive']); print(*sys.modules, file=sys.stderr)"
    )
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [sys.executable, "-c", script],
        input="The café is open.".encode(),
        env=os.environ | ascii_locale,
        capture_output=True,
        check=True,
    )
    assert done.stdout.decode() == "The café is open.\n"
    heavy = {"rich", "jinja2", "pandas", "charset_normalizer", "py3langid", "markdown_it", "lxml"}
    assert not heavy & set(done.stderr.decode().split())


@pytest.fixture
def examples_in(tmp_path, monkeypatch):
    """A page's blocks of code in one language, to be run beside a copy of the examples."""
    shutil.copytree(shipped("examples"), tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def examples_in(page, language):
        manual = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
        return re.findall(rf"```{language}\n(.*?)```", manual, re.DOTALL)

    return examples_in


def test_the_examples_in_the_python_manual_run(minilm, examples_in, capsys):
    exec("\n".join(examples_in("python.md", "python")), {})
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines[-3:]] == ["kettle", "headphones", "tent"]
    assert {"report.html", "coded.csv", "themes.csv"} <= {path.name for path in Path().iterdir()}


def test_the_guide_s_commands_run(minilm, examples_in, monkeypatch):
    def download_the_codebook(studies, *_):
        reply = create_app(studies).test_client().get("/files/codebook.csv")
        Path(reply.headers["Content-Disposition"].partition("=")[2]).write_bytes(reply.data)

    monkeypatch.setattr("centrosum.review.server.serve", download_the_codebook)
    shutil.copy("examples/app-reviews.csv", "next-month.csv")
    for command in examples_in("guide.md", "sh"):
        assert main(shlex.split(command)[1:]) == 0
    assert {"report.html", "next-month.study"} <= {path.name for path in Path().iterdir()}
