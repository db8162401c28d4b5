from typing import NamedTuple

import pytest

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
