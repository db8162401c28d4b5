"""The command as a whole process: what it imports, what it needs, and what its wheel holds."""

import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import needs
import pytest
from packaging.requirements import Requirement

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
def test_nothing_heavy_is_imported_and_no_connection_is_made(arguments):
    result = run(sys.executable, "-c", WATCHED, *arguments, check=True)
    *output, last = result.stdout.splitlines()
    connections, *modules = last.split()
    assert output and "error" not in result.stderr
    assert connections == "0" and not HEAVY.intersection(modules)


@pytest.fixture
def offline(tmp_path):
    """A new machine's environment, with no network and nothing downloaded."""
    empty = dict.fromkeys(("HF_HOME", "HF_HUB_CACHE", "CENTROSUM_CACHE"), str(tmp_path))
    return os.environ | empty | {"HF_HUB_OFFLINE": "1"}


def test_english_needs_no_download(offline):
    result = run(sys.executable, ROOT / "summarize.py", ARTICLE, env=offline)
    assert result.returncode == 0 and "approved a plan" in result.stdout


def test_a_missing_model_without_a_network_is_one_line(offline):
    result = run(sys.executable, ROOT / "summarize.py", ARTICLE, "--encoder", "minilm", env=offline)
    assert result.returncode == 1 and not result.stdout
    assert len(result.stderr.splitlines()) == 1 and "centrosum prepare minilm" in result.stderr


def test_the_wheel_carries_the_weights_with_their_notices(tmp_path):
    """`.ci/install` goes on to install it, and to use it."""
    needs.module("hatchling")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        (notice,) = (archive.read(name).decode() for name in names if name.endswith("/NOTICE"))
    model = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("checkpoints/default/**/*.*")}
    assert "checkpoints/default/encoder/points.json" in model
    assert {f"centrosum/shipped/{name}" for name in model} <= set(names)
    assert "PRINCETON UNIVERSITY MAKES NO REPRESENTATIONS" in notice
    assert "creativecommons.org/licenses/by/4.0" in notice


def test_every_range_has_both_ends_and_a_tested_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for_users = [line for name in extras.keys() - {"test", "dev"} for line in extras[name]]
    lines = (ROOT / "constraints.txt").read_text().lower().splitlines()
    tested = dict(line.split("==") for line in lines if "==" in line)
    for requirement in map(Requirement, project["dependencies"] + for_users):
        if requirement.name != "centrosum":
            assert tested[requirement.name] in requirement.specifier
            is_a_date = tested[requirement.name].isdecimal()
            ends = {end.operator for end in requirement.specifier}
            assert ends == ({">="} if is_a_date else {">=", "<"}), requirement
