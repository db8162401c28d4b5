"""What the releases (be69693 and 01d3f19) promised: their interfaces work, and their files open.

These tests hold names, arguments, keys and types, never the wording of a summary.
"""

import shutil
from pathlib import Path

import pytest

from centrosum.cli.main import main


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """Work in a copy of `stored/`, with its encoders where a user's stand-ins are."""
    folder = shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "stored")
    shutil.copytree(folder / "encoders", tmp_path / "cache" / "encoders")
    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def centrosum(stored, capsys):
    """Run a command line, require its exit status, and give what it printed."""

    def centrosum(command, status=0):
        try:
            returned = main(command.split())
        except SystemExit as stop:
            returned = stop.code
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return centrosum


@pytest.fixture
def second(stored, monkeypatch):
    """Work among the second release's files."""
    monkeypatch.chdir(stored / "second")
