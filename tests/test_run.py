"""`./run`, with a shell script standing in for Python, so that nothing is installed."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON = """#!/bin/sh
case "$*" in
-c*) exit {too_old} ;;
"-m venv --clear "*) rm -rf "$4"; mkdir -p "$4/{layout}"; cp "$0" "$4/{layout}/python" ;;
"-m pip install "*)
    echo installed >&2
    printf '#!/bin/sh\\necho "centrosum $*"\\n' >"${{0%/*}}/centrosum"
    chmod +x "${{0%/*}}/centrosum" ;;
esac
"""


def stand_in(path, too_old=False, layout="bin"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PYTHON.format(too_old=int(too_old), layout=layout))
    path.chmod(0o755)
    return path


@pytest.fixture
def clone(tmp_path):
    (clone := tmp_path / "a clone").mkdir()
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, clone)
    return clone


def run(clone, python):
    command, environment = [clone / "run", "--help"], os.environ | {"PYTHON": str(python)}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("layout", ["bin", "Scripts"])
def test_it_installs_once_and_finds_the_command(clone, tmp_path, layout):
    python = stand_in(tmp_path / "python", layout=layout)
    first, second = run(clone, python), run(clone, python)
    assert first.stdout == second.stdout == "centrosum --help\n"
    assert "installed" in first.stderr and not second.stderr


def test_a_venv_of_too_old_a_python_is_replaced(clone, tmp_path):
    stand_in(clone / ".venv/bin/python", too_old=True)
    python = stand_in(tmp_path / "python")
    assert run(clone, python).stdout == "centrosum --help\n"
    assert (clone / ".venv/bin/python").read_text() == python.read_text()


def test_too_old_a_python_is_one_line_and_makes_nothing(clone, tmp_path):
    result = run(clone, stand_in(tmp_path / "python", too_old=True))
    (message,) = result.stderr.splitlines()
    assert result.returncode == 1 and "3.11" in message and "PYTHON" in message
    assert not (clone / ".venv").exists()
