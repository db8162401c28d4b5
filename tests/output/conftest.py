import io
from typing import NamedTuple

import pytest

from centrosum import output
from centrosum.cli.main import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def summarize(minilm, capsys, monkeypatch):
    """Run `centrosum summarize` in this process, with the real encoder loaded only once."""
    monkeypatch.setattr("centrosum.encoders.minilm.MiniLm", lambda **_: minilm)

    def summarize(*arguments):
        status = main(["summarize", *map(str, arguments)])
        return Result(status, *capsys.readouterr())

    return summarize


@pytest.fixture
def shops(tmp_path):
    """A table of six small groups."""
    things = ["kettle", "tent", "lamp", "radio", "chair", "clock"]
    remarks = ["The {} arrived quickly.", "My {} broke within a week.", "This {} is good value."]
    rows = [f"{thing},{remark.format(thing)}" for remark in remarks for thing in things]
    path = tmp_path / "shops.csv"
    path.write_text("\n".join(["product,review", *rows]))
    return path


class Screen(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture(scope="session")
def at_terminal():
    """What a terminal shows of these summaries, without colours."""

    def at_terminal(summaries, width=110, encoding="utf-8"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("COLUMNS", str(width))
            patch.setenv("LINES", "50")
            patch.setenv("TERM", "dumb")
            output.write(summaries, "text", screen := Screen(io.BytesIO(), encoding))
        screen.seek(0)
        return "\n".join(line.rstrip() for line in screen)

    return at_terminal
