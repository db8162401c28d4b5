"""The command as a whole process: what it imports, what it needs, and once it is installed."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import needs
import pytest

ROOT = Path(__file__).parents[2]
ARTICLE = str(ROOT / "examples" / "article.md")
HEAVY = {"torch", "sklearn", "nltk", "pytorch_lightning", "datasets", "transformers", "scipy"}
WATCHED = """
import sys
from centrosum.cli.main import main
connections = []
sys.addaudithook(lambda event, _: event.startswith(("socket.connect", "socket.getaddr"))
                 and connections.append(event))
try:
    main(sys.argv[1:])
finally:
    print(len(connections), *{name.split(".")[0] for name in sys.modules})
"""


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    "arguments",
    [
        ["summarize", ARTICLE],
        ["summarize", ARTICLE, "--mode", "extractive"],
        ["--help"],
        *([command, "--help"] for command in ("summarize", "train", "evaluate", "analyze")),
    ],
    ids=lambda arguments: " ".join(Path(argument).name for argument in arguments),
)
def test_nothing_heavy_is_imported_and_no_connection_is_made(minilm, arguments):
    result = run(sys.executable, "-c", WATCHED, *arguments, check=True)
    *output, last = result.stdout.splitlines()
    connections, *modules = last.split()
    assert output and "error" not in result.stderr
    assert connections == "0" and not HEAVY.intersection(modules)


def test_a_missing_model_without_a_network_is_one_line(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    result = run(sys.executable, ROOT / "summarize.py", ARTICLE, env=offline)
    assert result.returncode == 1 and not result.stdout
    assert len(result.stderr.splitlines()) == 1 and "centrosum prepare minilm" in result.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(minilm, tmp_path, source):
    needs.module("hatchling")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    alone = ["--no-deps", "--no-build-isolation", "--no-index"]
    if source == "wheel":
        run(*pip, "wheel", *alone, "--wheel-dir", tmp_path, ROOT, check=True)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        needs.unavailable("this copy is not a git checkout")
    home = tmp_path / "home"
    venv.create(home)
    # Borrowing this environment's libraries skips its .pth files, and so its editable centrosum.
    (site,) = home.glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python = home / "bin" / "python"
    run(python, *pip[1:], "install", *alone, "--ignore-installed", package, check=True)

    def centrosum(*arguments):
        return run(home / "bin" / "centrosum", *arguments, cwd=tmp_path, check=True).stdout

    reviews = site / "centrosum" / "shipped" / "examples" / "reviews.csv"
    summary = json.loads(centrosum("summarize", reviews, "--format", "jsonl", "--words", "40"))
    assert "decoded" in {sentence["kind"] for sentence in summary["sentences"]}
    assert "<html" in centrosum("summarize", ARTICLE, "--format", "html")
    centrosum("train", "--config", "smoke", "--max-steps", "10", "--output", "mine")
    assert centrosum("summarize", ARTICLE, "--checkpoint", "mine").strip()
